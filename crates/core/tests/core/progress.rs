use mcp_hush_core::Position;
use serde_json::{Value, json};

use crate::rig::*;

fn start(id: u32, token: impl Into<Value>) -> Value {
    request(id, "tools/call", json!({"_meta": {"progressToken": token.into()}}))
}

fn step(token: impl Into<Value>, value: u32) -> Value {
    notification(
        "notifications/progress",
        json!({"progressToken": token.into(), "progress": value, "total": 50}),
    )
}

fn passed(
    link: &mut Link,
    token: impl Into<Value> + Copy,
    values: impl IntoIterator<Item = u32>,
) -> Vec<u64> {
    let frames = link.emit(values.into_iter().map(|value| step(token, value)));
    frames.iter().map(|frame| frame["params"]["progress"].as_u64().unwrap()).collect()
}

#[test]
fn only_rising_progress_of_a_live_request_passes() {
    let mut link = Link::new("");
    link.ask(start(1, 7));
    link.ask(start(2, "b"));
    assert_eq!(passed(&mut link, 7, [2, 2, 1, 3]), [2, 3]);
    assert_eq!(passed(&mut link, "7", [4]).len(), 0);
    link.emit([done(1)]);
    link.ask(cancel(2));
    assert_eq!(link.emit([step(7, 9), step("b", 9)]).len(), 0);
}

#[test]
fn a_repeated_value_is_a_heartbeat_after_a_second() {
    let mut link = Link::new("");
    link.ask(start(1, 7));
    assert_eq!(passed(&mut link, 7, [0]), [0]);
    link.wait(999);
    assert_eq!(passed(&mut link, 7, [0]).len(), 0);
    link.wait(1);
    assert_eq!(passed(&mut link, 7, [0, 0]), [0]);
}

#[test]
fn each_token_is_throttled_but_its_last_step_arrives() {
    let mut link = Link::new("rate: {progress: {per_second: 1, burst: 2}}");
    link.ask(start(1, "a"));
    link.ask(start(2, "b"));
    assert_eq!(passed(&mut link, "a", 1..=50), [1, 2, 50]);
    assert_eq!(passed(&mut link, "b", 1..=3), [1, 2]);
}

#[test]
fn a_task_keeps_its_token_until_it_ends_in_any_way() {
    let task = |status: &str| json!({"taskId": "t", "status": status});
    let related = request(2, "tasks/result", json!({"taskId": "t"}));
    for (created, ending) in [
        (
            json!({"task": task("working")}),
            notification("notifications/tasks/status", task("failed")),
        ),
        (task("working"), notification("notifications/tasks", task("completed"))),
        (json!({"task": task("working")}), result(3, task("cancelled"))),
        (json!({"task": task("working")}), result(3, json!({"tasks": [task("completed")]}))),
        (json!({"task": task("working")}), done(2)),
    ] {
        let mut link = Link::new("");
        link.ask(start(1, "p"));
        link.emit([result(1, created)]);
        link.ask(related.clone());
        assert_eq!(passed(&mut link, "p", [1]), [1]);
        link.emit([ending]);
        assert_eq!(passed(&mut link, "p", [2]).len(), 0);
    }
}

#[test]
fn unknown_tokens_pass_once_a_request_has_been_forgotten_or_missed() {
    let mut link = Link::new("");
    for id in 0..10_000 {
        link.ask(start(id, id));
    }
    assert_eq!(passed(&mut link, "other", [1]).len(), 0);
    link.ask(start(10_000, "last"));
    assert_eq!(passed(&mut link, 0, [1]), [1]);
    assert_eq!(passed(&mut Link::at(Position::ServerSideOnly, ""), "any", [2, 1]), [2, 1]);
}

#[test]
fn messages_are_masked_and_cut() {
    let text = format!("ada@example.org {}", prose(100));
    for (method, key) in [
        ("notifications/progress", "message"),
        ("notifications/cancelled", "reason"),
        ("notifications/tasks/status", "statusMessage"),
    ] {
        let frame = |text: &str| {
            notification(method, json!({"progressToken": 1, "progress": 1, key: text}))
        };
        let mut link = Link::at(Position::ServerSideOnly, "limits: {string_bytes: 31}");
        assert_eq!(link.emit([frame(&text)]), [frame("[REDACTED:email] alder[OMITTED]")]);
    }
}
