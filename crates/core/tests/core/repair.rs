use mcp_hush_core::{Reason, Verdict};
use serde_json::{Value, json};

use crate::rig::*;

#[test]
fn sloppy_params_become_valid() {
    let table: [(&[u8], &str); 13] = [
        (br#"{"level":"WARN","data":1}"#, r#"{"level":"warning","data":1}"#),
        (br#"{"level":"Fatal","data":1}"#, r#"{"level":"critical","data":1}"#),
        (br#"{"level":30,"data":1,"logger":null}"#, r#"{"level":"info","data":1}"#),
        (br#"{"level":"info","message":"hi"}"#, r#"{"level":"info","data":"hi"}"#),
        (br#"{"level":"info","data":1,"message":"hi","_meta":3}"#, r#"{"level":"info","data":1}"#),
        (br#"{"level":"info"}"#, r#"{"level":"info","data":null}"#),
        (br#"["hi"]"#, r#"{"level":"info","data":null}"#),
        (br#"{"level":"info","data":"old","data":"new"}"#, r#"{"level":"info","data":"new"}"#),
        (
            br#"{"level":"info","data":[{"a":1,"b":2,"\u0061":3}]}"#,
            r#"{"level":"info","data":[{"b":2,"a":3}]}"#,
        ),
        (
            br#"{"level":"info","data":[NaN,-Infinity,1e999]}"#,
            r#"{"level":"info","data":[null,null,1e999]}"#,
        ),
        (
            br#"{"level":"info","data":"\ud83d \ud83d\ude00"}"#,
            "{\"level\":\"info\",\"data\":\"\u{fffd} 😀\"}",
        ),
        (
            b"{\"level\":\"info\",\"data\":{\"\xff\":1,\"\xfe\":2}}",
            "{\"level\":\"info\",\"data\":{\"\u{fffd}\":2}}",
        ),
        (b"{\"level\":\"info\",\"data\":\"a\tb\x01\"}", r#"{"level":"info","data":"a\tb\u0001"}"#),
    ];
    for (sent, expected) in table {
        assert_eq!(Link::new("").text(raw_log(sent)).as_bytes(), raw_log(expected), "{expected}");
    }
}

#[test]
fn no_odd_envelope_hides_a_log() {
    let params = r#""params":{"level":"info","data":"ada\u0040example.org"}"#;
    for head in [
        r#"{"jsonrpc":"2.0","method":"notifications\/message""#,
        r#"{"jsonrp\u0063":"2.0","\u006dethod":"notifications/message""#,
        r#"{"jsonrpc":"2.0","method":"ping","method":"notifications/message""#,
        r#"{"jsonrpc":"2.0","method":"notifications/message","id":5,"result":{}"#,
        r#"{"jsonrpc":1,"method":"notifications/message","params":"bo@example.org""#,
        "\u{feff} {\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\"",
    ] {
        let received = Link::new("").text(format!("{head},{params}}}\r"));
        assert_eq!(
            serde_json::from_str::<Value>(&received).unwrap(),
            log("[REDACTED:email]"),
            "{head}"
        );
    }
}

#[test]
fn nesting_of_any_depth_is_cut() {
    let data = format!("{}\"{}\",NaN{}", "[".repeat(100_000), token(), "]".repeat(100_000));
    let received = Link::new("limits: {depth: 3}")
        .text(raw_log(format!(r#"{{"level":"info","data":{data}}}"#)));
    let expected = log(json!({"items": [["[OMITTED]"]], "payload_omitted": true}));
    assert_eq!(serde_json::from_str::<Value>(&received).unwrap(), expected);
}

#[test]
fn what_is_no_frame_moves_to_stderr() {
    let quoted = result(1, json!({"text": "merger plan"}));
    let omitted = r#"{"jsonrpc":"2.0","id":1,"result":"[OMITTED]"}"#;
    for (line, shown, hint) in [
        ("hello ada@example.org".into(), "hello [REDACTED:email]\n", None),
        (r#"{"level":30,"msg":"up"}"#.into(), "{\"level\":30,\"msg\":\"up\"}\n", None),
        ("[1,2]".into(), "[1,2]\n", None),
        (" \r".into(), "", None),
        (format!("ready{quoted}"), &format!("ready{omitted}\n"), Some("in front of a frame")),
        (
            format!("{quoted}{quoted}"),
            &format!("{omitted}{omitted}\n"),
            Some("one line of its own"),
        ),
    ] {
        let mut link = Link::new("");
        assert_eq!(link.verdict(&line), Verdict::Drop(Reason::NotAFrame));
        let stderr = link.stderr();
        let advice = stderr.strip_prefix(shown).unwrap_or_else(|| panic!("{stderr}"));
        assert!(hint.map_or(advice.is_empty(), |hint| advice.contains(hint)), "{stderr}");
    }
}

#[test]
fn half_a_frame_shows_nothing_of_its_result() {
    let mut link = Link::new("");
    link.verdict(result(1, json!({"text": "merger plan"})).to_string().replace("}}", ""));
    link.wait(1000);
    let stderr = link.stderr();
    assert!(stderr.contains("[OMITTED]") && stderr.contains("one line of its own"), "{stderr}");
    assert_gone("merger plan", stderr);
}

#[test]
fn limits_do_not_apply_to_stray_text() {
    let mut link = Link::new("limits: {string_bytes: 20}");
    link.verdict(prose(100));
    assert_eq!(link.stderr(), prose(100) + "\n");
}

#[test]
fn a_batch_is_treated_element_by_element() {
    let mut link = Link::new("");
    let sent = json!([log("ada@example.org"), log_at("debug", 1), "stray", done(1)]);
    assert_eq!(
        link.emit([sent, json!([log_at("debug", 1)])]),
        [json!([log("[REDACTED:email]"), done(1)])]
    );
    assert_eq!(link.verdict(format!("[ {} , {} ]", log(1), done(1))), Verdict::Forward);
}

#[test]
fn the_deepest_walk_fits_a_small_stack() {
    let deep = format!("{}NaN{}", r#"{"a":"#.repeat(200), "}".repeat(200));
    let walk = move || {
        let mut link =
            Link::new("limits: {depth: 1000, data_bytes: 500}\nfields: {omit: ['**.b']}");
        assert!(link.text(raw_log(format!(r#"{{"data":{deep}}}"#))).contains("payload_omitted"));
        assert_eq!(
            link.verdict(format!(r#"{{"jsonrpc":"2.0","error":{deep}}}"#)),
            Verdict::Forward
        );
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(walk).unwrap().join().unwrap();
}
