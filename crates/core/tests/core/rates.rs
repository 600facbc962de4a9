use std::time::Duration;

use mcp_hush_core::{Outlet, Position};
use serde_json::{Value, json};

use crate::rig::*;

const SLOW: &str = "rate: {logs: {per_second: 2, burst: 3}}";

fn notice(level: &str, count: u32) -> Value {
    let mut frame = log_at(
        level,
        json!({"event": "messages_suppressed", "count": count, "payload_omitted": true}),
    );
    frame["params"]["logger"] = "mcp-hush".into();
    frame
}

#[test]
fn each_level_has_its_own_budget_which_refills() {
    let mut link = Link::new(SLOW);
    assert_eq!(link.data((0..9).map(log)), [0, 1, 2]);
    assert_eq!(link.data((0..4).map(|n| log_at("error", n))), [0, 1, 2]);
    assert!(link.outlet.deadline().unwrap() <= link.now + Duration::from_secs(1));
    assert_eq!(link.wait(499), [] as [Value; 0]);
    assert_eq!(link.wait(501), [notice("error", 7)]);
    assert_eq!(link.outlet.deadline(), None);
    assert_eq!(link.data((0..9).map(log)), [0, 1]);
}

#[test]
fn the_notice_comes_before_a_response_and_at_the_end() {
    let mut link = Link::new(SLOW);
    assert_eq!(link.emit((0..5).map(log).chain([done(1)]))[3..], [notice("info", 2), done(1)]);
    link.emit([log(5)]);
    link.connection.flush(&link.engine, &mut link.outlet);
    assert_eq!(link.own_frames(), [notice("info", 1)]);
}

#[test]
fn where_no_log_may_be_sent_the_count_goes_to_stderr() {
    let mut link = Link::new(SLOW);
    link.ask(modern(1, "tools/call", Some("info")));
    link.emit((0..5).map(log));
    link.ask(cancel(1));
    assert_eq!(
        (link.wait(1000), link.stderr()),
        (vec![], "mcp-hush: 2 messages suppressed\n".into())
    );
}

#[test]
fn a_log_is_charged_to_the_oldest_request_that_admits_it() {
    let mut link = Link::new("rate: {logs: off, per_request: 2}");
    link.ask(modern(1, "tools/call", Some("warning")));
    link.ask(modern(2, "tools/call", Some("info")));
    assert_eq!(link.data([log_at("warning", 0)]), [0]);
    assert_eq!(link.data((0..4).map(log)), [0, 1]);
    assert_eq!(link.data((0..4).map(|n| log_at("warning", n))), [0]);
    assert_eq!(link.data((0..3).map(|n| log_at("error", n))), [0, 1, 2]);
    assert_eq!(link.emit([done(1)]), [notice("warning", 5), done(1)]);
}

#[test]
fn the_cap_per_request_holds_for_a_response_but_not_for_a_shared_stream() {
    let mut link = Link::new("rate: {logs: off, per_request: 2}");
    assert_eq!(link.data((0..4).map(log)).len(), 4);
    link.outlet = Outlet::for_request();
    assert_eq!(link.data((0..4).map(log)), [0, 1]);
}

#[test]
fn without_a_view_of_the_client_the_count_is_sent_with_the_next_log() {
    let mut link = Link::at(Position::ServerSideOnly, SLOW);
    link.emit((0..5).map(log));
    assert_eq!(link.emit([log_at("error", 9)]), [notice("info", 2), log_at("error", 9)]);
    assert_eq!(Link::at(Position::Capture, SLOW).data((0..9).map(log)).len(), 9);
}
