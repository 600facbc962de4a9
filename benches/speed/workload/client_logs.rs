//! Clients' log files with credentials planted in them, for `scan`.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use aho_corasick::AhoCorasick;
use anyhow::Result;
use serde_json::json;

use super::faker::Faker;

const FILES: usize = 8;
const FILE_BYTES: usize = 8_000_000;
/// One line in this many holds a credential.
const LINES_PER_LEAK: usize = 1000;

const CALL: &str = r#"Message from client: {"jsonrpc":"2.0","id":$big,"method":"tools/call","params":{"name":"$verb_$noun","arguments":{INSIDE}}}"#;
const RESULT: &str = r#"Message from server: {"jsonrpc":"2.0","id":$big,"result":{"content":[{"type":"text","text":"INSIDE"}]}}"#;
const PLAIN: &str = "INSIDE";

/// Each harmless line: what surrounds it, and what is inside.
const LINES: &[(&str, &str)] = &[
    (CALL, r#""path":"$path","query":"$word $noun~s","limit":$n"#),
    (RESULT, "$message. $message. $message. $message. $message. $message. $message. $message."),
    (RESULT, r#"{\"sha\":\"$commit\",\"url\":\"$url\",\"id\":\"$uuid\",\"title\":\"$message\"}"#),
    (PLAIN, "$message"),
];

/// A way for a credential to get into a log.
pub(crate) struct Leak {
    pub(crate) about: &'static str,
    line: (&'static str, &'static str),
    /// What may stand for `SECRET` in the line.
    secrets: &'static [&'static str],
}

pub(crate) const LEAKS: [Leak; 6] = [
    Leak {
        about: "a vendor's token in a sentence",
        line: (PLAIN, "request with SECRET was rejected"),
        // gitleaks 8.16 has a rule for each.
        secrets: &["$github", "$aws", "$stripe", "$google"],
    },
    Leak {
        about: "`API_KEY=…` on stderr",
        line: (PLAIN, "starting with FEED_API_KEY=SECRET on port 8080"),
        secrets: &["$apikey"],
    },
    Leak {
        about: "a password in a call's arguments",
        line: (CALL, r#""user":"$noun","password":"SECRET""#),
        secrets: &["$opaque"],
    },
    Leak {
        about: "a key in JSON inside a result's text",
        line: (RESULT, r#"{\"region\":\"eu\",\"api_key\":\"SECRET\"}"#),
        secrets: &["$apikey"],
    },
    Leak {
        about: "a bearer token in a header",
        line: (PLAIN, "sending Authorization: Bearer SECRET to the service"),
        secrets: &["$opaque"],
    },
    Leak {
        about: "a password in a URL",
        line: (PLAIN, "connecting to postgres://app:SECRET@$host/$noun~s"),
        secrets: &["$opaque"],
    },
];

/// What has been written.
pub(crate) struct ClientLogs {
    pub(crate) bytes: usize,
    /// For each planted credential, its index in [`LEAKS`].
    pub(crate) kinds: Vec<usize>,
    credentials: AhoCorasick,
}

impl ClientLogs {
    /// Half of the files are text, as Claude Desktop writes it, and half JSON Lines, as Claude Code does.
    pub(crate) fn write(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let (mut faker, mut bytes, mut planted) = (Faker::new(), 0, Vec::new());
        for index in 0..FILES {
            let (is_json, session, mut log) = (index % 2 == 1, faker.fill("$uuid"), String::new());
            while log.len() < FILE_BYTES {
                let (time, text) = (faker.fill("$time"), message(&mut faker, &mut planted));
                log += &match is_json {
                    true => {
                        json!({"debug": text, "timestamp": time, "sessionId": session}).to_string()
                    }
                    false => format!("{time} [files] [info] {text}"),
                };
                log.push('\n');
            }
            let name = format!("mcp-server-{index}.{}", if is_json { "jsonl" } else { "log" });
            bytes += log.len();
            fs::write(folder.join(name), log)?;
        }
        let (kinds, secrets): (_, Vec<_>) = planted.into_iter().unzip();
        Ok(Self { bytes, kinds, credentials: AhoCorasick::new(secrets)? })
    }

    /// The planted credentials that `text` holds, as indexes of `kinds`.
    pub(crate) fn credentials_in(&self, text: &[u8]) -> HashSet<usize> {
        self.credentials.find_iter(text).map(|found| found.pattern().as_usize()).collect()
    }
}

fn message(faker: &mut Faker, planted: &mut Vec<(usize, String)>) -> String {
    let fill = |faker: &mut Faker, (around, inside): (&str, &str)| {
        faker.fill(&around.replace("INSIDE", inside))
    };
    if faker.number(1..=LINES_PER_LEAK) > 1 {
        let line = *faker.pick(LINES);
        return fill(faker, line);
    }
    let kind = planted.len() % LEAKS.len();
    let secret = faker.one_of(LEAKS[kind].secrets);
    let line = fill(faker, LEAKS[kind].line).replace("SECRET", &secret);
    planted.push((kind, secret));
    line
}
