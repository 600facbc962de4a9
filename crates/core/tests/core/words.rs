//! The allowlist of words.

use serde_json::json;

use crate::rig::*;
use crate::text::Stderr;

const POLICY: &str = "words: {otherwise: mask, allow: [acme, 'feed*']}";

#[test]
fn only_the_words_of_logs_stay() {
    for (line, expected) in [
        ("database pool exhausted after 250ms, 3 retries", None),
        ("2027-01-02T10:00:00Z INFO ACME feedzorp connectionTimeout", None),
        ("test result for room 12 is positive", None),
        ("ottoline fenn chemotherapy failed", Some("[REDACTED:word] failed")),
        ("sent to ada@example.org in leith", Some("sent to [REDACTED:email] in [REDACTED:word]")),
    ] {
        let expected = expected.unwrap_or(line);
        assert_eq!(Stderr::new(POLICY).write(format!("{line}\n")), format!("{expected}\n"));
        assert_eq!(Link::new(POLICY).cleaned(line), expected);
    }
}

#[test]
fn a_field_that_is_kept_by_name_keeps_its_words_unless_it_is_the_message() {
    let mut link = Link::new(&format!("{POLICY}\nfields: {{allow: [{{keep: [event, msg]}}]}}"));
    let cleaned = link.cleaned(json!({"event": "zorp", "msg": "saw zorp"}));
    assert_eq!(cleaned, json!({"event": "zorp", "msg": "saw [REDACTED:word]"}));
}

#[test]
fn errors_keep_their_words() {
    let mut link = Link::new(&format!("{POLICY}\nchannels: {{errors: all}}"));
    let refusal = error(1, json!({"code": 1, "message": "no ward is called oncology"}));
    assert_eq!(link.emit([refusal.clone()]), [refusal]);
}
