//! A conversation, one frame on each line. The first byte of a line says who sends it, and how.
//!
//! JSON stays JSON, logs are repaired and cut, and no log, error or stray line keeps a known secret.

#![no_main]

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use mcp_hush_core::{Connection, Engine, Outlet, Position, Verdict};
use mcp_hush_fuzz::log::assert_clean_if_log;
use mcp_hush_fuzz::secret::{assert_gone, plant};
use mcp_hush_fuzz::{TIGHT_POLICY, engine_with_secret};
use serde::de::IgnoredAny;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| engine_with_secret(TIGHT_POLICY));

fn is_json(text: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(text).is_ok()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(input) = plant(input) else { return };
    let (mut connection, mut outlet) = (Connection::new(Position::Intercepting), Outlet::default());
    let mut now = Instant::now();
    for (kind, body) in input.split(|byte| *byte == b'\n').filter_map(<[u8]>::split_first) {
        let (head, tail): (&str, &str) = match kind {
            b'c' => (r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":"#, "}"),
            b'l' => (
                r#"{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"#,
                "}}",
            ),
            b's' => (
                r#"{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"error","data":""#,
                "\"}}",
            ),
            b'e' => (r#"{"jsonrpc":"2.0","id":1,"error":{"code":1,"data":"#, "}}"),
            b'r' => (r#"{"jsonrpc":"2.0","id":1,"result":"#, "}"),
            b'p' => (r#"{"jsonrpc":"2.0","method":"notifications/progress","params":"#, "}"),
            _ => ("", ""),
        };
        let line = [head.as_bytes(), body, tail.as_bytes()].concat();
        if kind.eq_ignore_ascii_case(&b'c') {
            connection.client_frame(&ENGINE, &mut outlet, &line);
            continue;
        }
        now += Duration::from_millis(200);
        let sent = match connection.server_frame(&ENGINE, &mut outlet, &line, now) {
            Verdict::Forward => line.clone(),
            Verdict::Replace(new) => new,
            Verdict::Drop(_) => continue,
        };
        let is_log = matches!(kind, b'l' | b's') && is_json(body);
        assert!(is_json(&sent) || !(is_log || is_json(&line)), "{}", sent.escape_ascii());
        assert_clean_if_log(&sent);
        // The base64 of an image or a sound is never touched.
        if *kind == b'e' && is_json(body) && memchr::memmem::find(body, b"mimeType").is_none() {
            assert_gone(&sent);
        }
    }
    connection.flush(&ENGINE, &mut outlet);
    assert_gone(outlet.stderr());
});
