//! Places where a leak is easily overlooked: between logs, beside a message, and deep in escapes.

use std::path::Path;

use serde_json::{Value, json};

use crate::rig::*;
use crate::text::Stderr;

const PASSWORD: &str = "Vq7mTz4Kp9xW";

/// The lines of a made-up key.
fn key_lines() -> Vec<String> {
    let mut rng = fastrand::Rng::with_seed(3);
    let frame = |word: &str| format!("-----{word} {} KEY-----", "PRIVATE");
    let body = (0..3).map(|_| (0..64).map(|_| rng.alphanumeric()).collect());
    [frame("BEGIN")].into_iter().chain(body).chain([frame("END"), "ready".into()]).collect()
}

#[test]
fn a_private_key_is_followed_from_a_member_of_one_log_to_that_of_the_next() {
    let (mut link, mut stderr, lines) = (Link::new(""), Stderr::new(""), key_lines());
    let id = "0a1B2c3D4e5F6g7H8i9J0k1L";
    let record = |line: &str| json!({"span": id, "fields": {"line": line}, "pid": 7});
    for (index, line) in lines.iter().enumerate() {
        let expected =
            record(if (1..4).contains(&index) { "[REDACTED:private_key]" } else { line });
        assert_eq!(link.cleaned(record(line)), expected);
        assert_eq!(stderr.write(format!("{}\n", record(line))), format!("{expected}\n"));
        assert_eq!(link.cleaned(json!({"other": id})), json!({"other": id}));
    }
}

#[test]
fn a_key_that_was_cut_short_is_forgotten() {
    let (mut link, lines) = (Link::new(""), key_lines());
    link.cleaned(json!({"line": lines[0]}));
    (0..5).for_each(|count| _ = link.cleaned(json!({"count": count})));
    assert_eq!(link.cleaned(json!({"line": lines[1]})), json!({"line": lines[1]}));
}

#[test]
fn a_value_that_one_member_gives_away_is_masked_in_the_members_after_it() {
    let data = json!({"password": PASSWORD, "note": format!("tried {PASSWORD}"), PASSWORD: 1});
    assert_gone(PASSWORD, Link::new("").cleaned(data));
}

#[test]
fn what_stands_beside_a_message_or_an_error_loses_credentials() {
    let leak = format!("password={PASSWORD}");
    let with = |mut frame: Value| {
        frame["detail"] = leak.clone().into();
        frame
    };
    for frame in [
        notification("notifications/cancelled", with(json!({"requestId": 1}))),
        notification("notifications/cancelled", json!([leak])),
        with(notification("notifications/cancelled", json!({"requestId": 1}))),
        notification(
            "notifications/tasks/status",
            with(json!({"taskId": "a", "status": "working"})),
        ),
        with(error(1, json!({"code": 1, "message": "no"}))),
    ] {
        let expected = frame.to_string().replace(PASSWORD, "[REDACTED:secret]");
        assert_eq!(Link::new("").text(frame.to_string()), expected);
    }
}

#[test]
fn params_that_later_ones_shadow_lose_credentials() {
    let frame = notification("notifications/cancelled", json!({"requestId": 1})).to_string();
    let shadowed = format!(r#""params":{{"reason":"password={PASSWORD}"}},"params""#);
    assert_gone(PASSWORD, Link::new("").text(frame.replace(r#""params""#, &shadowed)));
}

#[test]
fn no_depth_of_escaping_hides_a_password() {
    let mut text = json!({"password": PASSWORD}).to_string();
    for _ in 0..9 {
        text = json!({"m": text}).to_string();
        assert_gone(PASSWORD, Stderr::new("").write(format!("got {text}\n")));
    }
}

#[test]
fn a_record_after_a_byte_order_mark_is_a_record() {
    let shown = Stderr::new("fields: {omit: [note]}").write("\u{feff}{\"a\":1,\"note\":\"b\"}\n");
    assert_eq!(shown, "\u{feff}{\"a\":1,\"payload_omitted\":true}\n");
}

#[test]
fn the_files_that_frameworks_load_unasked_teach_their_secrets() {
    let mut link = Link::new("");
    let read =
        |path: &Path| path.ends_with(".env.local").then(|| format!("API_KEY={PASSWORD}").into());
    link.engine.learn_files(&[], &[], read);
    assert_eq!(link.cleaned(format!("got {PASSWORD}")), "got [REDACTED:known_value]");
}

#[test]
fn a_piece_of_a_known_value_takes_no_punctuation_with_it() {
    let mut link = Link::new("");
    link.engine.learn(format!(";:{PASSWORD}").as_bytes());
    assert_eq!(link.cleaned(format!("next:{PASSWORD}")), "next:[REDACTED:known_value]");
}

#[test]
fn each_usual_envelope_gives_what_an_unusual_one_gives() {
    let params = format!(r#"{{"data":{{"password":"{PASSWORD}"}},"level":"info"}}"#);
    for frame in [
        r#"{"jsonrpc":"2.0","method":"notifications/message","params":P}"#,
        r#"{"method":"notifications/message","params":P,"jsonrpc":"2.0"}"#,
        r#"{"jsonrpc": "2.0", "method": "notifications/message", "params": P}"#,
        r#"{"params":P,"method":"notifications/message","jsonrpc":"2.0"}"#,
    ] {
        let frame = frame.replace('P', &params);
        assert_eq!(Link::new("").text(&frame), frame.replace(PASSWORD, "[REDACTED:secret]"));
    }
    // What only starts and ends like one has more members.
    let twice = raw_log(format!(r#"{{"level":"info","data":1}},"params":{params}"#));
    assert_gone(PASSWORD, Link::new("").text(twice));
}
