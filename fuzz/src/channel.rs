//! Sends a server's output down each channel of one connection, and returns what comes out.

use std::time::{Duration, Instant};

use mcp_hush_core::{Connection, Engine, Outlet, Position, TextFilter, Verdict};
use serde_json::{Value, json};

/// One conversation. What it learns from one call, it knows in the next.
pub struct Channels<'a> {
    engine: &'a Engine,
    connection: Connection,
    now: Instant,
}

impl<'a> Channels<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Self { engine, connection: Connection::new(Position::Intercepting), now: Instant::now() }
    }

    /// Writes each of `chunks` to stderr, with a `pause` after it.
    pub fn stderr<'b>(
        &mut self,
        chunks: impl IntoIterator<Item = &'b [u8]>,
        pause: Duration,
    ) -> Vec<u8> {
        let Self { engine, connection, now } = self;
        let (mut filter, mut out) = (TextFilter::default(), Vec::new());
        for chunk in chunks {
            filter.push(engine, connection, chunk, *now, &mut out);
            *now += pause;
            filter.tick(engine, connection, *now, &mut out);
        }
        filter.finish(engine, connection, *now, &mut out);
        out
    }

    /// Writes the lines of `text` to stdout. Nothing if one of them is a frame.
    pub fn stray(&mut self, text: &str) -> Option<Vec<u8>> {
        let Self { engine, connection, now } = self;
        let mut outlet = Outlet::default();
        for line in text.split_terminator('\n') {
            let verdict = connection.server_frame(engine, &mut outlet, line.as_bytes(), *now);
            if verdict != Verdict::Drop(mcp_hush_core::Reason::NotAFrame) {
                return None;
            }
        }
        connection.flush(engine, &mut outlet);
        Some(std::mem::take(outlet.stderr()))
    }

    /// Logs `data`, and returns the `data` that the client gets.
    pub fn log(&mut self, data: &Value) -> Value {
        let params = json!({"level": "info", "data": data});
        let frame = json!({"jsonrpc": "2.0", "method": "notifications/message", "params": params});
        let (frame, mut outlet) = (frame.to_string(), Outlet::default());
        match self.connection.server_frame(self.engine, &mut outlet, frame.as_bytes(), self.now) {
            Verdict::Forward => data.clone(),
            Verdict::Replace(frame) => {
                let mut frame: Value = serde_json::from_slice(&frame).expect("a log stays JSON");
                frame["params"]["data"].take()
            }
            Verdict::Drop(reason) => panic!("the log was dropped: {reason:?}"),
        }
    }
}

/// `text` with every mask as `[REDACTED]`. Which detector names a mask depends on whether the value
/// had been learned by then.
pub fn without_detectors(text: &str) -> String {
    let mut parts = text.split("[REDACTED:");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        plain += "[REDACTED";
        plain += part.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
    }
    plain
}

/// `text` with each mask widened to the white space around it.
pub fn widen_masks(text: &str) -> String {
    let widen = |word| if str::contains(word, "[REDACTED") { "[REDACTED]" } else { word };
    let mut words: Vec<_> = text.split(char::is_whitespace).map(widen).collect();
    words.dedup_by(|word, before| word == before && *word == "[REDACTED]");
    words.join(" ")
}
