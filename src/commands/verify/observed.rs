//! Reads a server's output with every detector on, and keeps counts of what it finds.

use std::collections::BTreeMap;
use std::sync::mpsc;
use std::time::Instant;

use mcp_hush_core::{
    Change, Channel, Connection, Engine, Level, Outlet, Position, Reason, TextFilter, Verdict,
};
use serde_json::Value;

/// What one run of the server showed. It holds no text of the server's.
#[derive(Default)]
pub(super) struct Observed {
    pub(super) declares_logging: bool,
    pub(super) refused_a_level: bool,
    pub(super) invalid_level_error: Option<i64>,
    pub(super) lowest_level: Option<Level>,
    /// For each level, the logs below it that came while it was in force.
    pub(super) below_level: [u64; Level::ALL.len()],
    /// Whether the policy keeps some of its rules off standard error.
    pub(super) is_stderr_exempt: bool,
    pub(super) stray_lines: u64,
    pub(super) invalid_logs: u64,
    /// The bytes of the largest log's `data`.
    pub(super) largest_log: usize,
    /// Findings by channel and detector.
    pub(super) leaks: BTreeMap<(&'static str, String), u64>,
}

impl Observed {
    /// Any `data` is at least a byte of JSON.
    pub(super) fn has_logged(&self) -> bool {
        self.largest_log > 0
    }

    pub(super) fn leak_count(&self) -> u64 {
        self.leaks.values().sum()
    }
}

pub(super) struct Observer {
    pub(super) seen: Observed,
    /// The level that the client has asked for.
    pub(super) level: Option<Level>,
    engine: Engine,
    connection: Connection,
    outlet: Outlet,
    stderr: TextFilter,
    stray: TextFilter,
    notes: mpsc::Receiver<Note>,
}

enum Note {
    Finding(Channel, String),
    Repair,
}

impl Observer {
    /// The engine masks as the default policy does, and knows the server's secrets.
    pub(super) fn new(mut engine: Engine) -> Self {
        let (sender, notes) = mpsc::channel();
        engine.on_event(move |event| {
            let _ = sender.send(match event.change {
                Change::Masked(detector) => Note::Finding(event.channel, detector.to_owned()),
                Change::Repaired => Note::Repair,
                _ => return,
            });
        });
        let connection = Connection::new(Position::Capture);
        let (seen, outlet, stderr, stray) = Default::default();
        Self { seen, level: None, engine, connection, outlet, stderr, stray, notes }
    }

    /// Learns the secrets in a frame from the client.
    pub(super) fn sent(&mut self, frame: &[u8]) {
        self.connection.client_frame(&self.engine, &mut self.outlet, frame);
    }

    /// Gives the frames on the line.
    pub(super) fn stdout(&mut self, line: &[u8]) -> Vec<Value> {
        let (text, now) = (line.trim_ascii(), Instant::now());
        let verdict = self.connection.server_frame(&self.engine, &mut self.outlet, text, now);
        self.take_notes(Channel::Stderr);
        if verdict == Verdict::Drop(Reason::NotAFrame) {
            self.seen.stray_lines += 1;
            self.stray.push(&self.engine, &mut self.connection, line, now, &mut Vec::new());
            self.take_notes(Channel::Stray);
            return Vec::new();
        }
        let frames = match serde_json::from_str(&String::from_utf8_lossy(text)) {
            Ok(Value::Array(batch)) => batch,
            Ok(frame) => vec![frame],
            Err(_) => Vec::new(),
        };
        for frame in frames.iter().filter(|frame| frame["method"] == "notifications/message") {
            self.log(&frame["params"]);
        }
        frames
    }

    pub(super) fn stderr(&mut self, line: &[u8]) {
        self.stderr.push(&self.engine, &mut self.connection, line, Instant::now(), &mut Vec::new());
        self.take_notes(Channel::Stderr);
    }

    pub(super) fn finish(mut self) -> Observed {
        for channel in [Channel::Stderr, Channel::Stray] {
            let filter = if channel == Channel::Stray { &mut self.stray } else { &mut self.stderr };
            filter.finish(&self.engine, &mut self.connection, Instant::now(), &mut Vec::new());
            self.take_notes(channel);
        }
        self.seen
    }

    fn log(&mut self, params: &Value) {
        let seen = &mut self.seen;
        seen.largest_log = seen.largest_log.max(params["data"].to_string().len());
        let level = params["level"].as_str().and_then(|name| Level::from_name(name.as_bytes()));
        seen.lowest_level = seen.lowest_level.into_iter().chain(level).min();
        if let Some((level, asked)) = level.zip(self.level) {
            seen.below_level[asked as usize] += u64::from(level < asked);
        }
    }

    /// A text filter calls all of its text standard error, so the caller says what it really was.
    fn take_notes(&mut self, text_channel: Channel) {
        for note in self.notes.try_iter() {
            match note {
                Note::Repair => self.seen.invalid_logs += 1,
                Note::Finding(channel, detector) => {
                    let channel = if channel == Channel::Stderr { text_channel } else { channel };
                    *self.seen.leaks.entry((channel.name(), detector)).or_default() += 1;
                }
            }
        }
    }
}
