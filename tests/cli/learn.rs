use serde_json::{Value, json};

use crate::rig::{Home, Outcome, log, token, utf16};

fn learn(capture: impl AsRef<[u8]>) -> Outcome {
    Outcome::of(&mut Home::new().command(&["learn"]), capture)
}

fn log_of(logger: &str, data: Value) -> String {
    let params = json!({"level": "debug", "logger": logger, "data": data});
    format!("{}\n", json!({"jsonrpc": "2.0", "method": "notifications/message", "params": params}))
}

/// The data that a draft lets through.
fn under(draft: &str, frame: &str) -> Value {
    let home = Home::new();
    home.write("draft.yaml", format!("{draft}level: {{initial: debug}}"));
    let outcome = Outcome::of(&mut home.command(&["--policy", "draft.yaml", "--", "cat"]), frame);
    serde_json::from_str::<Value>(&outcome.exits(0).stdout).unwrap()["params"]["data"].take()
}

#[test]
fn the_draft_keeps_what_was_seen_and_nothing_else() {
    let seen = [
        log_of("db", json!({"event": "sync", "rows": [{"id": 1}], "http.method": "GET", "no": 1})),
        log_of("db", json!({"event": "Opened a file", "tags": ["a"], "@t": 5})),
        log_of("1.0", json!("plain text")),
        log(json!([1, 2])),
    ];
    let draft = learn(seen.concat()).exits(0).stdout;
    for frame in &seen {
        let sent: Value = serde_json::from_str(frame).unwrap();
        assert_eq!(under(&draft, frame), sent["params"]["data"], "{draft}");
    }
    let more = json!({"event": "sync", "rows": [{"id": 2, "name": "Fenn"}], "tags": ["a"]});
    let kept = json!({"event": "sync", "rows": [{"id": 2}], "payload_omitted": true});
    assert_eq!(under(&draft, &log_of("db", more)), kept);
}

#[test]
fn a_field_that_ever_held_a_credential_is_left_out_by_every_route() {
    let secret = token();
    let capture = [
        log(json!({"note": "fine", "owner": "ada@example.org", "db": null, "url": "x"})),
        log(json!({"note": secret, "db": {"password": "tulip-42"}, "url.auth": secret})),
        log_of(&secret, json!({"event": secret, &secret: 1, "bo@example.org": 2})),
    ];
    let outcome = learn(capture.concat()).exits(0).says("not note: it held a credential");
    let draft =
        outcome.never_says(&secret[4..14]).never_says("tulip").never_says("example.org").stdout;
    let data = json!({"note": "a", "owner": "b", "db": {"password": "c"}, "url.auth": "d"});
    assert_eq!(under(&draft, &log(data)), json!({"owner": "b", "payload_omitted": true}));
}

#[test]
fn an_entry_never_covers_a_logger_or_an_event_that_was_not_seen() {
    let seen = [
        log_of("Weather Server", json!("started")),
        log_of("say \"hi\" #1", json!({"event": "User Login", "note": "a"})),
        log(json!({"note": "a"})),
    ];
    let odd = [log_of("*", json!("started")), log_of(&token(), json!("started"))];
    let draft = learn(seen.concat() + &odd.concat()).exits(0).says("no entry for 2 logs").stdout;
    for frame in &seen {
        assert_eq!(under(&draft, frame).get("payload_omitted"), None, "{draft}");
    }
    for unseen in [
        log_of("patients", json!("has diabetes")),
        log_of("patients", json!({"note": "has diabetes"})),
        log_of("say \"hi\" #1", json!({"event": "visit", "note": "has diabetes"})),
    ] {
        assert_eq!(under(&draft, &unseen), json!({"payload_omitted": true}), "{draft}");
    }
}

#[test]
fn frequent_unknown_words_are_suggested_and_not_allowed() {
    let usual = log(json!("zorblat started for ada@example.org")).repeat(3);
    let draft = learn(usual + &log(json!("quuxified started"))).exits(0);
    let draft = draft.never_says("quuxified").never_says("example").never_says("redacted").stdout;
    let frame = log(json!("zorblat started quuxified"));
    assert_eq!(under(&draft, &frame), "zorblat started quuxified");
    let reviewed = draft.replace("# words:", "words:").replace("\n#   ", "\n  ");
    assert_eq!(under(&reviewed, &frame), "zorblat started [REDACTED:word]");
}

#[test]
fn captures_are_read_as_people_save_them() {
    let frame = log(json!({"event": "sync", "rows": 3}));
    let (plain, line) = (learn(&frame).exits(0).stdout, frame.trim_end());
    for capture in [
        format!("\u{feff}\r\n{line}\r\n\r\n"),
        format!("starting\n[{line}]"),
        format!("event: message\ndata: {line}\n\n"),
        format!("2027-01-02T10:00:00Z [files] [info] Message from server: {line} {{ more: 1 }}\n"),
    ] {
        assert_eq!(learn(&capture).exits(0).stdout, plain, "{capture}");
    }
    assert_eq!(learn(utf16(&frame)).exits(0).stdout, plain);
    assert_eq!(learn(format!("{line}\r{line}")).stdout, learn(frame.repeat(2)).stdout);
    let cut = learn(format!("{frame}{}", &line[..60])).exits(0).says("skipped 1 line").says("-:2");
    assert_eq!(cut.stdout, plain);
}

#[test]
fn a_capture_without_logs_gives_no_draft() {
    assert_eq!(learn("just text\n").exits(2).says("found no").stdout, "");
}
