use mcp_hush_core::{Policy, Position, Verdict};
use serde_json::json;

use crate::rig::*;

#[test]
fn a_clean_log_is_forwarded_as_it_is() {
    let line = r#"{"params": {"data":{"z":1.50,"a":"caf\u00e9"},"level":"info"}, "method":"notifications/message","jsonrpc":"2.0"}"#;
    assert_eq!(Link::new("").verdict(line), Verdict::Forward);
}

#[test]
fn only_the_masked_places_change() {
    let params = r#"{"level":"info", "logger":"to ada@example.org","data":{"n":123456789012345678901234567890,"f":1.10,"same":[ 1, "\u00e9" ],"ada@example.org":1,"bo@example.org":4111111111111111},"_meta":{"traceparent":"ada@example.org","acme/who":"cy@example.org"}}"#;
    let mut link = Link::new("");
    insta::assert_snapshot!(link.text(raw_log(params)), @r##"{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info", "logger":"to [REDACTED:email]","data":{"n":123456789012345678901234567890,"f":1.10,"same":[ 1, "\u00e9" ],"[REDACTED:email]":1,"[REDACTED:email]#2":"[REDACTED:card]"},"_meta":{"traceparent":"ada@example.org","acme/who":"[REDACTED:email]"}}}"##);
    assert!(link.events().iter().all(|event| !event.contains("example")));
}

#[test]
fn names_reach_values_through_any_structure() {
    let secret = "q7Lm2Xv9Rt4Kd8Wz";
    for data in [
        json!({"db": {"Pass-Word": secret}}),
        json!({"api_keys": [[secret]]}),
        json!({"credentials": {"value": secret}}),
        json!(["--api-key", secret]),
        json!([["x-api-key", secret]]),
        json!({"value": secret, "name": "SMTP_PASSWORD"}),
        json!({"loc": ["body", "password"], "input": secret}),
        json!({"op": "replace", "path": "/password", "value": secret}),
        json!({"field": "apiKey", "rejectedValue": secret}),
        json!({"Key": "SMTP_PASSWORD", "Value": secret}),
    ] {
        assert_gone(secret, Link::new("").cleaned(data));
    }
    let harmless = json!({"fields": ["password", "email"], "name": "region", "value": "north"});
    assert_eq!(Link::new("").cleaned(harmless.clone()), harmless);
}

#[test]
fn each_action() {
    let mut link = Link::new(
        "mask:\n  hash_key: {env: KEY}\n  actions: {question: hash, card: partial, ssn: partial, internal: off}\n  \
         custom: [{id: question, pattern: 'what do ya want for nothing\\?'}]",
    );
    for (sent, expected) in [
        // The key, the text and the digest are those of RFC 4231's second case.
        ("what do ya want for nothing?", "[REDACTED:question:5bdcc146bf60754e]"),
        ("4111 1111 1111 1111", "[REDACTED:card:1111]"),
        ("ssn 487-61-2093", "ssn [REDACTED:ssn]"),
        ("ada@example.org at 203.0.113.9", "[REDACTED:email] at 203.0.113.9"),
    ] {
        assert_eq!(link.cleaned(sent), expected);
        assert_eq!(link.cleaned(expected), expected);
    }
}

#[test]
fn overlapping_findings_merge_under_the_strictest_action() {
    let mut link = Link::new(
        "mask:\n  actions: {left: partial}\n  custom: [{id: left, pattern: 'AAAAAAAAAAAABB'}, {id: right, pattern: 'BBCC'}]",
    );
    assert_eq!(link.cleaned("x AAAAAAAAAAAABBCC y"), "x [REDACTED:right] y");
    assert_eq!(link.cleaned("x AAAAAAAAAAAABB y"), "x [REDACTED:left:AABB] y");
}

#[test]
fn except_spares_neither_known_values_nor_url_passwords() {
    let mut link = Link::new("mask: {except: [example]}");
    link.engine.learn(b"example-door-word");
    let url = ["https://u:", "example42", "@h.test/"].concat();
    assert_eq!(
        link.cleaned(format!("ada@example.org example-door-word {url}")),
        "ada@example.org [REDACTED:known_value] https://u:[REDACTED:url_password]@h.test/"
    );
}

#[test]
fn a_key_that_was_harmless_is_judged_again_when_the_rules_change() {
    let mut link = Link::new("");
    let data = json!({"walnutlantern": 1, "harbourgannet": 2, "door": "mellon"});
    assert_eq!(link.cleaned(data.clone()), data);
    link.engine.learn(b"walnutlantern");
    assert_gone("walnutlantern", link.cleaned(data.clone()));
    link.ask(call(1, json!({"password": "harbourgannet"})));
    assert_gone("harbourgannet", link.cleaned(data.clone()));
    link.engine.set_policy(Policy::from_yaml("mask: {secret_names: [door]}", &()).unwrap());
    assert_gone("mellon", link.cleaned(data));
}

#[test]
fn secrets_are_learned_from_the_environment_requests_and_forms() {
    let mut link = Link::new("mask: {secret_env: ['acme_*']}");
    link.engine.learn_variable("ACME_DOOR", b"first-opaque-word");
    link.engine.learn_variable("EDITOR", b"ordinary-editor");
    link.ask(call(1, json!({"headers": [{"name": "X-Api-Key", "value": "s3cond0paqueW0rd"}]})));
    link.ask(result(
        9,
        json!({"action": "accept", "content": {"passphrase": "third-opaque-word"}}),
    ));
    link.emit([done(1)]);
    let mask = "[REDACTED:known_value]";
    assert_eq!(
        link.cleaned("first-opaque-word, s3cond0paqueW0rd, third-opaque-word, ordinary-editor"),
        format!("{mask}, {mask}, {mask}, ordinary-editor")
    );
}

#[test]
fn a_private_key_logged_line_by_line_is_masked() {
    let body = "Zx8Qm1Lr4Tv9Nb2Hs6Yc0Jf5Pg8Ua1Ew3Kd7Rt5Vn2Xq9Bc4Hm6Ls1Dy0Gk3Wp7A";
    let header = ["-----BEGIN ", "PRIVATE KEY-----"].concat();
    let data = Link::new("").data([log(header), log(body), log("loaded")]);
    assert_gone(body, &data[1]);
    assert_eq!(data[2], "loaded");
}

#[test]
fn events_name_the_place_and_never_a_value() {
    let mut link = Link::new("");
    link.cleaned(
        json!({"Ottoline Fenn": {"ip": "203.0.113.9"}, "rows": [{"owner": "ada@example.org"}]}),
    );
    assert_eq!(
        link.events(),
        [
            "log: masked (person) at data.*",
            "log: masked (ip) at data.*.ip",
            "log: masked (email) at data.rows[].owner"
        ]
    );
}

#[test]
fn monitor_mode_reports_and_changes_nothing() {
    let mut link = Link::new("mode: monitor\nrate: {logs: {per_second: 1, burst: 1}}");
    assert_eq!(link.initialize(json!({})), json!({}));
    assert_eq!(link.ask(request(1, "logging/setLevel", json!({"level": "info"}))), None);
    let frames =
        [log("ada@example.org"), log("again"), log_at("debug", "quiet"), json!("text"), done(2)];
    assert_eq!(link.emit(frames.clone()), frames);
    assert_eq!((link.wait(2000), link.stderr()), (vec![], String::new()));
    assert_eq!(
        link.events(),
        [
            "log: masked (email) at data",
            "log: dropped (rate)",
            "log: dropped (level)",
            "stdout: dropped (not_a_frame)"
        ]
    );
}

#[test]
fn a_panic_withholds_the_frame_and_still_answers_the_request() {
    let mut link = Link::at(Position::Intercepting, "");
    link.engine.on_event(|_| panic!("a listener's fault"));
    let failed = error(4, json!({"code": 1, "message": token()}));
    let frames =
        link.emit([log(token()), failed.clone(), json!([log(token()), failed]), log("fine")]);
    assert_gone(&token(), json!(frames));
    assert_eq!([&frames[0]["id"], &frames[0]["error"]["code"]], [4, -32603]);
    assert_eq!(frames[1..], [json!([frames[0]]), log("fine")]);
    assert!(link.stderr().contains("couldn't be examined"));
}

#[test]
fn a_first_row_names_the_cells_of_the_others() {
    let sheet = |cell| json!({"values": [["role", "password"], ["admin", cell], ["guest"]]});
    assert_eq!(Link::new("").cleaned(sheet("tulip")), sheet("[REDACTED:secret]"));
    let headers = |cell| json!({"sent": [["channel", "email"], ["x-api-key", cell]]});
    assert_eq!(Link::new("").cleaned(headers("Vq7mTz4Kp9")), headers("[REDACTED:secret]"));
}

#[test]
fn columns_name_the_cells_of_rows() {
    let table = |cell| json!({"columns": ["role", "password"], "rows": [["admin", cell]]});
    assert_eq!(Link::new("").cleaned(table("tulip")), table("[REDACTED:secret]"));
}
