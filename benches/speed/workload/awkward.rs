//! Text that makes a detector start again and again, and the ordinary text to compare it with.

use super::catalogue::{WORDS_ONLY, repeat};
use super::script::Channel;
use super::{Expect, Workload};

pub(crate) const PROSE: &str =
    "The $word $noun was ready before the others, so we chose to $verb it again. ";

/// Templates, each of which is repeated.
#[rustfmt::skip]
pub(crate) const TEXTS: &[&str] = &[
    // Punctuation and white space.
    "@", ",", "\t", " ", ":", "=", "-", ".", "/", "\\", "\"", "'", "\"'\\\"", "[{(", "[]", "{}", "<", "|", "%",
    // Names with and without values.
    "token ", "key ", "password ", "password=", "password:", "password=a ", "password='", "token=$hex ",
    "api_key=$apikey ", "Bearer ", "--token ", "-p ", "a=", "a=b ", "a=b&", "a:", "a: b, ", "a_", "aB",
    "\"a\":", "\"a\":1,", "{\"a\":", "\\\"a\\\":", "'a',", "a(", "<a>", "<password>", "name=a value=b ",
    "Cookie: ", "Cookie: a=b; ", "the password is ", "user ", "VALUES (", "(a)=(b) ",
    "key:", "sig:", "pin:", "phone:", "pwd=$hex\n", "{\"pwd\":\"$hex\"}\n", "login(\"a\",", "curl -u ",
    "sn=a,", "dob=a ", "oauth ", "cookie=$hex&", "authorization=$hex ", "密码=$hex ", "Key (\"a\",",
    r#"[["password","a"],[""#, "PID|1|", "token/", "Private-Lines: a ", ":@",
    r#"{"jsonrpc":"2.0","#, r#""arguments":{"#,
    // The starts of shapes.
    "a@", "a@b.", "a@b.io ", "a.", "://", "a://b:c@", "http://a/?b=c&", "/home/", "eyJ", "eyJa.", "sk-",
    "ghp_", "AKIA", "-----BEGIN ", "$hex", "$random", "$random ", "[REDACTED:",
    // Digits.
    "$d", "$d ", "$d-", "$d.", "$d,", "$d:", "+$d ", "$d$d$d$d ", "$d$d$d-$d$d-", "f$d:", "::", "$ip ",
    // People and places.
    "Anna ", "Anna $title ", "Dr. ", "A ", "$d Main Street ",
    // Escapes and other scripts.
    "%41", "%2541", "%3D", "\\n", "\\u0041", "\\x41", "&amp;", "\u{1b}[31m", "\u{1b}[1ma", "é", "密码：",
    // Short lines, indents and tables.
    "\n", "\r", "a\n", "a:\n", " a:\n  b:\n", "- a\n", "{\n", "{}\n", "{\"a\":1}\n", "[a]\n", "password:\n",
    "password: a\n", "a,b\n", "name,password\n", "a\tb\n", "| a ", "| a | b |\n", "$random$random\n",
    "00 41 42\n",
];

/// Where the text goes, and in what pieces.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    name: &'static str,
    channel: Channel,
    piece_bytes: usize,
    policy: &'static str,
}

impl Layout {
    /// Pieces of half the default `limits.string_bytes`, so that they are examined and not cut.
    const LOG: Self = Self { name: "Logs", channel: Channel::Log, piece_bytes: 2048, policy: "" };
    const STDERR: Self = Self { name: "stderr", channel: Channel::Stderr, ..Self::LOG };

    pub(crate) const ALL: [Self; 5] = [
        Self::LOG,
        Self { name: "Errors", channel: Channel::Error, ..Self::LOG },
        Self::STDERR,
        Self { name: "stderr, lines of 100 KB", piece_bytes: 100_000, ..Self::STDERR },
        Self { name: "stderr, `words`", policy: WORDS_ONLY, ..Self::STDERR },
    ];

    pub(crate) fn name(self) -> &'static str {
        self.name
    }

    /// About `bytes` of `template` over and over.
    pub(crate) fn generate(self, template: &str, bytes: usize) -> Workload {
        let work = repeat(self.policy, bytes, |script| {
            // No two pieces are alike, so that no cache can answer for one.
            let mut text = script.faker.fill("$word $big ");
            while text.len() < self.piece_bytes {
                text += &script.faker.fill(template);
            }
            if script.work.input().is_empty() {
                text += &script.faker.fill(" $github");
            }
            // No request has this id, and the turn's must stay unanswered.
            script.send(self.channel, 0, &text);
        });
        Workload { expect: Expect::Delivered, ..work }
    }
}
