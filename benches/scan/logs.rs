//! Made-up client logs with credentials planted in them. The same size gives the same bytes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use fastrand::Rng;
use serde_json::json;

const FILE_BYTES: u64 = 16 << 20;
/// One line in this many holds a credential.
const LINES_PER_SECRET: u32 = 2000;

const ALPHANUMERIC: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const BASE32: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const HEX: &str = "0123456789abcdef";
const WORDS: &str = "the request was sent to a worker and its result cached for later calls file \
    read from disk query returned rows page of issues listed branch merged token count key order \
    session opened connection closed retry after timeout schema loaded index updated user api";

/// Vendors' formats that gitleaks 8.16 has a rule for: the prefix, the alphabet and the length.
const VENDORS: [(&str, &str, usize); 8] = [
    ("ghp_", ALPHANUMERIC, 36),
    ("glpat-", ALPHANUMERIC, 20),
    ("AKIA", BASE32, 16),
    ("sk_live_", ALPHANUMERIC, 24),
    ("npm_", ALPHANUMERIC, 36),
    ("AIza", ALPHANUMERIC, 35),
    ("shpat_", HEX, 32),
    ("dop_v1_", HEX, 64),
];

/// How a credential got into the log.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    VendorToken,
    Assignment,
    Argument,
    InResult,
    Bearer,
    InUrl,
}

impl Kind {
    pub(crate) const ALL: [Self; 6] = [
        Self::VendorToken,
        Self::Assignment,
        Self::Argument,
        Self::InResult,
        Self::Bearer,
        Self::InUrl,
    ];

    pub(crate) fn about(self) -> &'static str {
        match self {
            Self::VendorToken => "a vendor's token in a sentence",
            Self::Assignment => "`API_KEY=…` on stderr",
            Self::Argument => "a password in a call's arguments",
            Self::InResult => "a key in JSON inside a result's text",
            Self::Bearer => "a bearer token in a header",
            Self::InUrl => "a password in a URL",
        }
    }
}

/// Writes about `bytes` of logs into `folder`, and gives what was planted.
pub(crate) fn write(folder: &Path, bytes: u64) -> io::Result<Vec<(Kind, String)>> {
    fs::create_dir_all(folder)?;
    let words = WORDS.split(' ').collect();
    let mut writer = Writer { rng: Rng::with_seed(1), words, planted: Vec::new() };
    for index in 0..bytes.div_ceil(FILE_BYTES) {
        // Claude Desktop writes text, and Claude Code JSON Lines.
        let is_json = index % 2 == 1;
        let name = format!("mcp-server-{index}.{}", if is_json { "jsonl" } else { "log" });
        let mut file = BufWriter::new(File::create(folder.join(name))?);
        let (session, mut written) = (writer.uuid(), 0);
        while written < FILE_BYTES.min(bytes - index * FILE_BYTES) {
            let (time, text) = (writer.time(), writer.message());
            let line = match is_json {
                true => json!({"debug": text, "timestamp": time, "sessionId": session}).to_string(),
                false => format!("{time} [files] [info] {text}"),
            };
            writeln!(file, "{line}")?;
            written += line.len() as u64 + 1;
        }
        file.flush()?;
    }
    Ok(writer.planted)
}

struct Writer {
    rng: Rng,
    words: Vec<&'static str>,
    planted: Vec<(Kind, String)>,
}

impl Writer {
    fn message(&mut self) -> String {
        if self.rng.u32(..LINES_PER_SECRET) == 0 {
            return self.leak();
        }
        match self.rng.u8(..10) {
            0..3 => {
                let path = format!("src/{}.rs", self.prose(1));
                let arguments = json!({"path": path, "query": self.prose(4), "limit": 20});
                self.call(&arguments)
            }
            3..5 => {
                let words = self.rng.usize(10..200);
                let text = self.prose(words);
                self.result(&text)
            }
            5 => {
                let url = format!("https://api.example.org/v2/items/{}?page=2", self.uuid());
                let item = json!({"sha": self.random(HEX, 40), "url": url, "title": self.prose(6)});
                self.result(&item.to_string())
            }
            _ => format!("{} in {} ms", self.prose(8), self.rng.u16(..2000)),
        }
    }

    fn leak(&mut self) -> String {
        let kind = Kind::ALL[self.planted.len() % Kind::ALL.len()];
        let (prefix, alphabet, length) = match kind {
            Kind::VendorToken => VENDORS[self.rng.usize(..VENDORS.len())],
            Kind::Argument | Kind::InUrl => ("", ALPHANUMERIC, 16),
            _ => ("", ALPHANUMERIC, 32),
        };
        let secret = prefix.to_owned() + &self.random(alphabet, length);
        self.planted.push((kind, secret.clone()));
        match kind {
            Kind::VendorToken => format!("request with {secret} was rejected"),
            Kind::Assignment => format!("starting with FEED_API_KEY={secret} on port 8080"),
            Kind::Argument => self.call(&json!({"user": "sync", "password": secret})),
            Kind::InResult => self.result(&json!({"region": "eu", "api_key": secret}).to_string()),
            Kind::Bearer => format!("sending Authorization: Bearer {secret} to the service"),
            Kind::InUrl => format!("connecting to postgres://app:{secret}@db.internal:5432/shop"),
        }
    }

    fn call(&mut self, arguments: &serde_json::Value) -> String {
        let params = json!({"name": "search", "arguments": arguments});
        let frame = json!({"jsonrpc": "2.0", "id": self.rng.u16(..), "method": "tools/call", "params": params});
        format!("Message from client: {frame}")
    }

    fn result(&mut self, text: &str) -> String {
        let result = json!({"content": [{"type": "text", "text": text}]});
        let frame = json!({"jsonrpc": "2.0", "id": self.rng.u16(..), "result": result});
        format!("Message from server: {frame}")
    }

    fn prose(&mut self, count: usize) -> String {
        let words = (0..count).map(|_| self.words[self.rng.usize(..self.words.len())]);
        words.collect::<Vec<_>>().join(" ")
    }

    fn random(&mut self, alphabet: &str, length: usize) -> String {
        (0..length)
            .map(|_| char::from(alphabet.as_bytes()[self.rng.usize(..alphabet.len())]))
            .collect()
    }

    fn uuid(&mut self) -> String {
        [8, 4, 4, 4, 12].map(|length| self.random(HEX, length)).join("-")
    }

    fn time(&mut self) -> String {
        let [hour, minute, second, milli] = [24, 60, 60, 1000].map(|end| self.rng.u16(..end));
        format!("2027-01-02T{hour:02}:{minute:02}:{second:02}.{milli:03}Z")
    }
}
