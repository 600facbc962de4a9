use std::time::Duration;

use mcp_hush_core::TextFilter;
use proptest::prelude::*;
use serde_json::json;

use crate::rig::*;

pub(crate) struct Stderr {
    pub(crate) link: Link,
    filter: TextFilter,
}

impl Stderr {
    pub(crate) fn new(policy: &str) -> Self {
        Self { link: Link::new(policy), filter: TextFilter::throttled() }
    }

    pub(crate) fn write(&mut self, chunk: impl AsRef<[u8]>) -> String {
        let (link, mut out) = (&mut self.link, Vec::new());
        self.filter.push(&link.engine, &mut link.connection, chunk.as_ref(), link.now, &mut out);
        String::from_utf8_lossy(&out).into()
    }

    /// Waits for the deadline, which must come within a second.
    fn wait(&mut self) -> String {
        let (link, mut out) = (&mut self.link, Vec::new());
        let deadline = self.filter.deadline().unwrap();
        assert!(deadline <= link.now + Duration::from_secs(1));
        link.now = deadline;
        self.filter.tick(&link.engine, &mut link.connection, link.now, &mut out);
        String::from_utf8(out).unwrap()
    }

    pub(crate) fn finish(&mut self) -> String {
        let (link, mut out) = (&mut self.link, Vec::new());
        self.filter.finish(&link.engine, &mut link.connection, link.now, &mut out);
        String::from_utf8(out).unwrap()
    }
}

#[test]
fn each_scope() {
    let line = format!("{} ada@example.org\n", token());
    for (policy, expected) in [
        ("", "[REDACTED:github_token] [REDACTED:email]\n"),
        ("channels: {stderr: credentials}", "[REDACTED:github_token] ada@example.org\n"),
        ("channels: {stderr: off}", &line),
        ("mode: monitor", &line),
    ] {
        assert_eq!(Stderr::new(policy).write(&line), expected);
    }
}

#[test]
fn a_line_of_json_counts_as_data() {
    let policy = "fields: {allow: [{logger: db, keep: [logger, phone]}]}";
    assert_eq!(
        Stderr::new(policy).write("{\"logger\":\"db\",\"phone\":4155550132,\"row\":1}\n"),
        "{\"logger\":\"db\",\"phone\":\"[REDACTED:phone]\",\"payload_omitted\":true}\n"
    );
}

#[test]
fn of_a_request_the_method_the_id_and_the_tool_stay() {
    let sent = format!("handling {}\n", call(7, json!({"to": "Ada"})));
    assert_eq!(Stderr::new("").write(&sent), sent.replace(r#"{"to":"Ada"}"#, r#""[OMITTED]""#));
}

#[test]
fn a_prompt_appears_but_the_start_of_a_secret_waits() {
    let mut stderr = Stderr::new("");
    assert_eq!(stderr.write(format!("Continue? {}", &token()[..9])), "");
    assert_eq!(stderr.wait(), "Continue? ");
    assert!(stderr.filter.is_mid_line() && stderr.filter.deadline().is_none());
    assert_eq!(stderr.write(&token()[9..]) + &stderr.finish(), "[REDACTED:github_token]");
}

#[test]
fn a_progress_bar_that_keeps_moving_still_appears() {
    let mut stderr = Stderr::new("");
    let mut shown = String::new();
    for _ in 0..10 {
        shown += &stderr.write("step ");
        stderr.link.now += Duration::from_millis(100);
    }
    assert!(shown.starts_with("step step "), "{shown}");
}

#[test]
fn lines_past_the_rate_are_dropped_whole_and_counted() {
    let mut stderr = Stderr::new("rate: {stderr: {per_second: 1, burst: 2}}");
    assert_eq!(stderr.write("a\nb\nc\nd") + &stderr.write("e\n"), "a\nb\n");
    assert_eq!(stderr.wait(), "mcp-hush: 2 messages suppressed (lines past rate.stderr)\n");
    assert_eq!(
        stderr.write("f\n") + &stderr.finish(),
        "mcp-hush: 1 messages suppressed (lines past rate.stderr)\n"
    );
}

#[test]
fn a_line_that_ends_in_a_long_word_waits_a_moment_for_the_rest_of_it() {
    let (token, mut stderr) = (token(), Stderr::new(""));
    let (start, rest) = token.split_at(20);
    assert_eq!(stderr.write(format!("sent {start}\n")), "");
    assert_gone(start, stderr.write(format!("    {rest} away\n")));

    let (line, start) = ("reading /srv/orders/january.csv\n", stderr.link.now);
    assert_eq!(stderr.write(line) + &stderr.wait(), line);
    assert_eq!(stderr.link.now - start, Duration::from_millis(10));
}

#[test]
fn a_record_may_follow_a_byte_order_mark_in_any_line() {
    let text = "first\n\u{feff}{\"a\":1,\"b\":2}\n\u{feff}last";
    for size in 1..=text.len() {
        let mut stderr = Stderr::new("fields: {allow: [{keep: [a]}]}");
        let shown: String = text.as_bytes().chunks(size).map(|it| stderr.write(it)).collect();
        assert_eq!(shown + &stderr.finish(), text.replace("\"b\":2", "\"payload_omitted\":true"));
    }
}

#[test]
fn a_panic_withholds_the_text() {
    let mut stderr = Stderr::new("");
    stderr.link.engine.on_event(|_| panic!("a listener's fault"));
    assert_gone(&token(), stderr.write(format!("{0} {0} sent\n", token())));
    assert_eq!(stderr.write("next\n"), "next\n");
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn chunks_make_no_difference(size in 1..40_usize) {
        let text = format!("to ada@example.org\r\n 10%\r 90%\npassword: tulip-42\nusing {}", token());
        let (mut whole, mut split) = (Stderr::new(""), Stderr::new(""));
        let shown: String = text.as_bytes().chunks(size).map(|chunk| split.write(chunk)).collect();
        prop_assert_eq!(shown + &split.finish(), whole.write(&text) + &whole.finish());
    }
}

#[test]
fn a_zero_that_ends_its_line_is_masked_as_a_string() {
    let shown = Stderr::new("").write("got {\n  \"password\": 0\n}\n");
    assert_eq!(shown, "got {\n  \"password\": \"[REDACTED:secret]\"\n}\n");
}

#[test]
fn an_entity_in_a_key_leaves_the_json_around_it_whole() {
    for key in ["a:&quot;: 'b", r#"a\"&quot;;x: 'b\n"#] {
        let rest = r#""reply":{"type":"&gt;d"}}"#;
        let (line, mut stderr) =
            (format!("got {{\"arguments\":{{\"{key}\":1}},{rest}\n"), Stderr::new(""));
        let shown = stderr.write(line) + &stderr.finish();
        assert_eq!(shown, format!("got {{\"arguments\":\"[OMITTED]\",{rest}\n"));
    }
}

#[test]
fn a_key_with_web_escapes_names_its_value_in_text_and_in_data() {
    for key in ["user%5Bpass%5D", "contrase%C3%B1a", "user%5Bfirst_name%5D"] {
        for lead in ["", "got "] {
            let mut stderr = Stderr::new("");
            let shown =
                stderr.write(format!("{lead}{{\"{key}\":\"Marisol\"}}\n")) + &stderr.finish();
            assert!(shown.contains("[REDACTED:"), "{shown}");
        }
    }
}
