use mcp_hush_core::{Level, Position};
use serde_json::{Value, json};

use crate::rig::*;

/// The least level that reaches the client.
fn least(link: &mut Link) -> Option<String> {
    let data = link.data(Level::ALL.map(|level| log_at(level.name(), level.name())));
    data.first().map(|level| level.as_str().unwrap().into())
}

fn set_level(id: u32, level: &str) -> Value {
    request(id, "logging/setLevel", json!({"level": level}))
}

fn not_found(id: u32) -> Value {
    error(id, json!({"code": -32601, "message": "Method not found"}))
}

#[test]
fn the_clients_level_holds_above_the_floor() {
    let mut link = Link::new("level: {initial: error, floor: info}");
    link.initialize(json!({"logging": {}}));
    assert_eq!(least(&mut link).unwrap(), "error");
    assert_eq!(link.stderr().matches("chose no log level").count(), 1);
    for (asked, applied) in [("alert", "alert"), ("debug", "info")] {
        assert_eq!(link.ask(set_level(1, asked)), None);
        assert_eq!(least(&mut link).unwrap(), applied);
    }
}

#[test]
fn the_lowest_level_in_flight_applies() {
    let mut link = Link::new("");
    link.ask(modern(0, "tools/call", None));
    link.ask(modern(2, "subscriptions/listen", Some("debug")));
    assert_eq!(least(&mut link), None);
    link.ask(modern(1, "tools/call", Some("error")));
    link.ask(modern("1", "tools/call", Some("debug")));
    assert_eq!(least(&mut link).unwrap(), "debug");
    link.emit([request("1", "roots/list", json!({}))]);
    assert_eq!(least(&mut link).unwrap(), "debug");
    link.emit([done("1")]);
    assert_eq!(least(&mut link).unwrap(), "error");
    link.ask(cancel(1.0));
    assert_eq!(least(&mut link), None);
}

#[test]
fn either_fallback_between_the_eras_works() {
    let mut link = Link::new("");
    link.ask(modern(0, "server/discover", None));
    link.emit([not_found(0)]);
    link.initialize(json!({}));
    assert_eq!(least(&mut link).unwrap(), "info");

    let mut link = Link::new("");
    link.ask(request(0, "initialize", json!({})));
    link.emit([not_found(0)]);
    link.ask(modern(1, "tools/call", Some("alert")));
    assert_eq!(least(&mut link).unwrap(), "alert");
}

#[test]
fn logging_is_declared() {
    for (sent, told) in [
        (json!({}), json!({"logging": {}})),
        (json!(null), json!({"logging": {}})),
        (json!({"logging": null, "tools": {}}), json!({"logging": {}, "tools": {}})),
        (json!({"tools": {"a": [1]}}), json!({"logging": {}, "tools": {"a": [1]}})),
        (json!({"logging": {"own": 1}}), json!({"logging": {"own": 1}})),
    ] {
        assert_eq!(Link::new("").initialize(sent), told);
    }
    let mut link = Link::new("");
    link.ask(modern(1, "server/discover", None));
    assert_eq!(
        link.emit([result(1, json!({}))]),
        [result(1, json!({"capabilities": {"logging": {}}}))]
    );
}

#[test]
fn set_level_succeeds_whatever_the_server_can_do() {
    let mut link = Link::new("");
    link.initialize(json!({}));
    assert_eq!(link.ask(set_level(1, "error")), Some(result(1, json!({}))));
    assert_eq!(link.ask(json!([set_level(2, "alert")])), None);
    assert_eq!(link.emit([json!([not_found(2)])]), [json!([result(2, json!({}))])]);
    assert_eq!(least(&mut link).unwrap(), "alert");

    let mut link = Link::new("");
    link.ask(modern(0, "tools/list", None));
    assert_eq!(link.ask(set_level(1, "loud")), None);
    assert_eq!(link.emit([not_found(1)]), [not_found(1)]);
}

#[test]
fn an_invalid_level_is_refused_at_once_or_in_the_reply() {
    for frame in [set_level(7, "INFO"), request(7, "logging/setLevel", json!({}))] {
        let answer = Link::new("").ask(frame.clone()).unwrap();
        assert_eq!([&answer["id"], &answer["error"]["code"]], [7, -32602]);
        let mut observing = Link::at(Position::Observing, "");
        assert_eq!(observing.ask(frame), None);
        assert_eq!(observing.emit([done(7)]), [answer]);
    }
}

#[test]
fn a_call_with_an_invalid_level_is_refused_unless_it_has_run() {
    let call = modern(7, "tools/call", Some("loud"));
    assert_eq!(Link::new("").ask(call.clone()).unwrap()["error"]["code"], -32602);
    let mut observing = Link::at(Position::Observing, "");
    assert_eq!(observing.ask(call), None);
    assert_eq!(observing.emit([done(7)]), [done(7)]);
}

#[test]
fn an_observed_client_that_is_refused_sets_no_level() {
    let mut link = Link::at(Position::Observing, "");
    link.ask(set_level(1, "debug"));
    link.emit([error(1, json!({"code": -32001, "message": "Unauthorized"}))]);
    assert_eq!(least(&mut link).unwrap(), "info");
    link.ask(set_level(2, "debug"));
    link.emit([result(2, json!({}))]);
    assert_eq!(least(&mut link).unwrap(), "debug");
}

#[test]
fn without_a_view_of_the_client_only_the_floor_applies() {
    let policy = "level: {initial: error, floor: info}";
    assert_eq!(least(&mut Link::at(Position::ServerSideOnly, policy)).unwrap(), "info");
    assert_eq!(least(&mut Link::at(Position::Capture, policy)).unwrap(), "debug");
}

#[test]
fn a_refused_second_initialize_leaves_the_first_in_force() {
    let mut link = Link::new("");
    link.ask(modern(1, "server/discover", None));
    link.initialize(json!({}));
    link.ask(request(2, "initialize", json!({})));
    link.emit([error(2, json!({"code": -32600, "message": "already initialized"}))]);
    assert_eq!(least(&mut link).as_deref(), Some("info"));
}

#[test]
fn after_initialize_a_newer_request_still_gets_its_level() {
    let mut link = Link::new("");
    link.initialize(json!({}));
    link.ask(modern(1, "tools/call", Some("debug")));
    assert_eq!(least(&mut link).as_deref(), Some("debug"));
}

#[test]
fn a_probe_does_not_hide_an_error_at_start_up() {
    let mut link = Link::new("");
    link.ask(modern(1, "server/discover", None));
    assert_eq!(link.data([log_at("error", "no database")]), ["no database"]);
}
