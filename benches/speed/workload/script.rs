//! Writes a conversation frame by frame.

use serde_json::Value;

use super::faker::Faker;
use super::libraries::{JSON_LINES, PAYLOADS};
use super::phrases::{FIELDS, LEVELS, LOG_LINES, LOGGERS, MESSAGES, TRACES};
use super::{ANSWERED, ASKED, Expect, Workload};

/// With rate limits on, most frames would be dropped without being examined.
const NO_RATE_LIMITS: &str = "rate: { logs: off, progress: off, per_request: off }\n";

/// The share of frames with a secret in typical traffic.
pub(super) const TYPICAL_LEAK_PERCENT: u8 = 10;

/// Output of ordinary programs leaks less often than an application's own messages.
const TEXT_LEAK_PERCENT: u8 = 2;

/// The share of JSON lines that carry a payload.
const PAYLOAD_PERCENT: u8 = 20;

/// The ways in which a server's text reaches a client.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Channel {
    Log,
    Stderr,
    Stray,
    Progress,
    Error,
}

impl Channel {
    pub(crate) const ALL: [Self; 5] =
        [Self::Log, Self::Stderr, Self::Stray, Self::Progress, Self::Error];
}

/// A workload under construction.
pub(super) struct Script {
    pub(super) faker: Faker,
    pub(super) work: Workload,
    requests: usize,
}

impl Script {
    /// Starts with the default policy, rate limits off, and two secrets in the environment.
    pub(super) fn new() -> Self {
        let work = Workload { policy: NO_RATE_LIMITS.into(), ..Workload::default() };
        let mut script = Self { faker: Faker::new(), work, requests: 0 };
        script.secret_variable("SERVICE_API_KEY".into());
        script.secret_variable("DB_PASSWORD".into());
        script
    }

    /// Puts a new secret into the environment, and returns it.
    pub(super) fn secret_variable(&mut self, name: String) -> String {
        let secret = self.faker.fill("$opaque");
        self.work.env.push((name, secret.clone()));
        secret
    }

    /// Repeats `step` until the server has written `bytes`.
    pub(super) fn fill(&mut self, bytes: usize, mut step: impl FnMut(&mut Self)) {
        while self.work.input().len() < bytes {
            step(self);
        }
    }

    /// The client calls a tool. The returned id is also the progress token.
    pub(super) fn request(&mut self, arguments: &str) -> usize {
        let id = self.begin_request();
        self.work.client += &format!(
            r#""params":{{"name":"work","arguments":{{{arguments}}},"_meta":{{"progressToken":{id}}}}}}}"#
        );
        self.work.client.push('\n');
        id
    }

    fn begin_request(&mut self) -> usize {
        self.requests += 1;
        let id = self.requests;
        self.work.client += &format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","#);
        id
    }

    /// The server sends a frame with these members.
    fn frame(&mut self, members: &str) {
        self.work.server.extend([r#"{"jsonrpc":"2.0","#, members, "}\n"]);
    }

    pub(super) fn result(&mut self, id: usize, text: &str) {
        let block = format!(r#"{{"type":"text","text":{}}}"#, quoted(text));
        self.frame(&format!(r#""id":{id},"result":{{"content":[{block}]}}"#));
    }

    pub(super) fn progress(&mut self, id: usize, message: &str) {
        let params = format!(r#""progressToken":{id},"progress":1,"message":{}"#, quoted(message));
        self.frame(&format!(r#""method":"notifications/progress","params":{{{params}}}"#));
    }

    /// The server logs `data`, which is JSON.
    pub(super) fn log(&mut self, data: &str) {
        let (level, logger) = (self.faker.pick(LEVELS), self.faker.one_of(LOGGERS));
        let params = format!(r#""level":"{level}","logger":"{logger}","data":{data}"#);
        self.frame(&format!(r#""method":"notifications/message","params":{{{params}}}"#));
    }

    /// The server logs `message` with `count` different members from `fields`.
    pub(super) fn structured_log(&mut self, message: &str, fields: &[&str], count: usize) {
        let mut data = format!(r#"{{"message":{}"#, quoted(message));
        let mut unused = fields.to_vec();
        for _ in 0..count {
            let field = unused.swap_remove(self.faker.number(0..=unused.len() - 1));
            data.extend([",", &self.faker.fill(field)]);
        }
        self.log(&(data + "}"));
    }

    /// The server logs a frame of about 300 bytes, which leaks with a chance of `leak_percent`.
    pub(super) fn typical_log(&mut self, leak_percent: u8) {
        let message = self.faker.one_of(MESSAGES);
        let message = self.maybe_leak(message, leak_percent);
        if self.faker.percent(20) {
            self.log(&quoted(&message));
        } else {
            let count = self.faker.number(3..=8);
            self.structured_log(&message, FIELDS, count);
        }
    }

    /// The server says `text` about the request `id`.
    pub(super) fn send(&mut self, channel: Channel, id: usize, text: &str) {
        match channel {
            Channel::Log => self.log(&quoted(text)),
            Channel::Stderr => self.print(text),
            Channel::Stray => self.work.server.extend([text, "\n"]),
            Channel::Progress => self.progress(id, text),
            Channel::Error => {
                let error = format!(r#"{{"code":-32000,"message":{}}}"#, quoted(text));
                self.frame(&format!(r#""id":{id},"error":{error}"#));
            }
        }
    }

    /// The server writes `text` and a newline to stderr.
    pub(super) fn print(&mut self, text: &str) {
        self.work.stderr.extend([text, "\n"]);
    }

    /// The server prints a line of JSON, as a logging library does.
    pub(super) fn print_json(&mut self) {
        let message = self.faker.one_of(MESSAGES);
        let message = self.maybe_leak(message, TYPICAL_LEAK_PERCENT);
        let mut more = String::new();
        if self.faker.percent(PAYLOAD_PERCENT) {
            more = format!(",{}", self.faker.one_of(PAYLOADS));
        }
        let line = self.faker.one_of(JSON_LINES);
        self.print(&line.replace("MESSAGE", &quoted(&message)).replace("MORE", &more));
    }

    /// Adds a secret to `text` with a chance of `leak_percent`.
    pub(super) fn maybe_leak(&mut self, text: String, leak_percent: u8) -> String {
        if self.faker.percent(leak_percent) { text + &self.faker.fill(", $leak") } else { text }
    }

    /// A line of a program's output, or now and then a whole stack trace.
    fn log_text(&mut self) -> String {
        if !self.faker.percent(4) {
            return self.faker.one_of(LOG_LINES);
        }
        let (heading, frame) = self.faker.pick(TRACES);
        let depth = self.faker.number(3..=12);
        self.faker.fill(&format!("{heading}{}", format!("\n{frame}").repeat(depth)))
    }

    /// The same, now and then with a secret.
    pub(super) fn leaky_log_text(&mut self) -> String {
        let text = self.log_text();
        self.maybe_leak(text, TEXT_LEAK_PERCENT)
    }

    /// At least `bytes` of a program's output.
    pub(super) fn long_text(&mut self, bytes: usize) -> String {
        let mut text = String::new();
        while text.len() < bytes {
            text.extend([&self.leaky_log_text(), "\n"]);
        }
        text
    }

    /// The client waits for what the server has been given to say so far.
    pub(super) fn end_turn(&mut self) {
        let id = self.begin_request();
        self.work.client += ASKED;
        self.work.server +=
            &format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{{"content":[],{ANSWERED}"#);
    }

    pub(super) fn finish(mut self, expect: Expect) -> Workload {
        self.end_turn();
        Workload { planted: self.faker.planted, expect, ..self.work }
    }
}

/// `text` as a JSON string.
pub(super) fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
