//! The workloads that stand for real traffic.

use std::ops::RangeInclusive;

use clap::ValueEnum;

use super::libraries::{ALLOWLIST, DEBUG_OUTPUT};
use super::phrases::{FIELDS, IDS, MESSAGES, NON_ASCII, NOUNS, WORDS};
use super::planted::Planted;
use super::script::{Script, TYPICAL_LEAK_PERCENT, quoted};
use super::{Expect, Workload};

pub(super) const WORDS_ONLY: &str = "words: { otherwise: mask }\n";

/// After this much, debug output starts again: a server leaks the same credentials over and over.
const DEBUG_CYCLE_BYTES: usize = 500_000;

/// The workloads of the throughput table.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Kind {
    /// Frames of about 300 bytes, 10% with a secret
    Typical,
    /// Frames full of UUIDs and hashes
    Ids,
    /// Frames with the output of builds, web servers and databases, and stack traces
    Text,
    /// Frames with 3 KiB of text in several scripts
    NonAscii,
    /// Typical frames, each with a secret
    Dirty,
    /// The lines of `text` on stderr
    Stderr,
    /// Lines of JSON on stderr, 10% with a secret and 20% with a payload
    Json,
    /// The same under an allowlist of fields
    Allowlist,
    /// Libraries' debug output on stderr, full of leaks
    Debug,
    /// The text of `--log-file` on stderr
    File,
    /// Its lines in frames
    FileFrames,
    /// `text` under an allowlist of words
    Words,
    /// `stderr` under an allowlist of words
    WordsStderr,
    /// Tool results of 4 to 512 KiB, which pass through
    Results,
    /// Logs of 10 MiB, which get cut
    Huge,
    /// Typical frames under the default rate limits, which drop most
    Flood,
    /// Typical frames under 100 custom rules
    Rules,
    /// Typical frames with 100 known values and 100 requests in flight
    Known,
}

impl Kind {
    /// About `bytes` of this workload. `file` is the text of `--log-file`.
    pub(crate) fn generate(self, bytes: usize, file: &str) -> Workload {
        match self {
            Self::Typical => typical(bytes),
            Self::Ids => repeat("", bytes, id_log),
            Self::Text => repeat("", bytes, text_log),
            Self::NonAscii => repeat("", bytes, non_ascii_log),
            Self::Dirty => repeat("", bytes, |script| script.typical_log(100)),
            Self::Stderr => repeat("", bytes, print_text),
            Self::Json => repeat("", bytes, Script::print_json),
            Self::Allowlist => repeat(ALLOWLIST, bytes, Script::print_json),
            Self::Debug => debug_output(bytes),
            Self::File => Workload {
                expect: Expect::Shortened,
                ..repeat("", bytes, |script| script.print(file.trim_end()))
            },
            Self::FileFrames => {
                let mut lines = file.lines().cycle();
                repeat("", bytes, |script| script.log(&quoted(lines.next().unwrap_or_default())))
            }
            Self::Words => repeat(WORDS_ONLY, bytes, text_log),
            Self::WordsStderr => repeat(WORDS_ONLY, bytes, print_text),
            Self::Results => results(bytes, 12..=19),
            Self::Huge => Workload { expect: Expect::Cut, ..repeat("", bytes, huge_log) },
            Self::Flood => {
                Workload { policy: String::new(), expect: Expect::Counted, ..typical(bytes) }
            }
            Self::Rules => custom_rules(bytes, 100),
            Self::Known => known_values(bytes, 100),
        }
    }

    /// Whether it goes to stderr, not into frames.
    pub(crate) fn is_text(self) -> bool {
        use Kind::{Allowlist, Debug, File, Json, Stderr, WordsStderr};
        matches!(self, Stderr | Json | Allowlist | Debug | File | WordsStderr)
    }

    /// Whether it is made from `--log-file`.
    pub(crate) fn needs_file(self) -> bool {
        matches!(self, Self::File | Self::FileFrames)
    }
}

/// Takes `step` again and again, under more `policy`, until the server has written `bytes`.
pub(super) fn repeat(policy: &str, bytes: usize, step: impl FnMut(&mut Script)) -> Workload {
    let mut script = Script::new();
    script.work.policy += policy;
    script.fill(bytes, step);
    script.finish(Expect::Masked)
}

pub(crate) fn typical(bytes: usize) -> Workload {
    typical_with(Script::new(), bytes, &[])
}

/// Typical frames, among which one in a hundred mentions one of `secrets` with no label.
fn typical_with(mut script: Script, bytes: usize, secrets: &[String]) -> Workload {
    script.fill(bytes, |script| {
        if !secrets.is_empty() && script.faker.percent(1) {
            let message =
                format!("{} for {}", script.faker.one_of(MESSAGES), script.faker.pick(secrets));
            script.structured_log(&message, FIELDS, 4);
        } else {
            script.typical_log(TYPICAL_LEAK_PERCENT);
        }
    });
    script.finish(Expect::Masked)
}

fn id_log(script: &mut Script) {
    let message = script.faker.fill("Stored $noun $uuid at revision $hex");
    let message = script.maybe_leak(message, TYPICAL_LEAK_PERCENT);
    script.structured_log(&message, IDS, 4);
}

fn text_log(script: &mut Script) {
    let text = script.leaky_log_text();
    script.log(&quoted(&text));
}

fn print_text(script: &mut Script) {
    let text = script.leaky_log_text();
    script.print(&text);
}

fn huge_log(script: &mut Script) {
    let text = script.long_text(10 << 20);
    script.structured_log(&text, FIELDS, 3);
}

fn debug_output(bytes: usize) -> Workload {
    let mut work = repeat("", DEBUG_CYCLE_BYTES, |script| {
        let record = script.faker.one_of(DEBUG_OUTPUT);
        script.print(&record);
    });
    work.stderr = work.stderr.repeat(bytes.div_ceil(DEBUG_CYCLE_BYTES));
    work
}

fn non_ascii_log(script: &mut Script) {
    let mut text = String::new();
    while text.len() < 3 << 10 {
        text += &script.faker.one_of(NON_ASCII);
    }
    let text = script.maybe_leak(text, TYPICAL_LEAK_PERCENT);
    script.structured_log(&text, FIELDS, 2);
}

/// Tool results, each with 2 to the power of one of `exponents` bytes of text.
pub(crate) fn results(bytes: usize, exponents: RangeInclusive<usize>) -> Workload {
    let mut script = Script::new();
    script.fill(bytes, |script| {
        let arguments = script.faker.fill(r#""path":"$path""#);
        let (id, size) = (script.request(&arguments), 1 << script.faker.number(exponents.clone()));
        let text = script.long_text(size);
        script.result(id, &text);
    });
    // Results are not logs: their secrets must arrive.
    script.faker.planted = Planted::default();
    script.finish(Expect::Identical)
}

/// Rules in four styles, the last of which has no literal at its start.
pub(crate) fn custom_rules(bytes: usize, count: usize) -> Workload {
    let mut script = Script::new();
    script.work.policy += "mask:\n  custom:\n";
    let mut secrets = Vec::new();
    for rule in 0..count {
        let (noun, word) = (NOUNS[rule % NOUNS.len()], WORDS[rule / NOUNS.len() % WORDS.len()]);
        let code = format!("{}{rule}", noun[..3].to_uppercase());
        let (pattern, example) = match rule % 4 {
            0 => (format!(r"{code}-\d{{6}}"), format!("{code}-$d$d$d$d$d$d")),
            1 => (format!(r"\b{word}_{noun}_[0-9a-f]{{16}}\b"), format!("{word}_{noun}_$span")),
            2 => (format!(r"(?i){word} {noun} no\. ?\d+"), format!("{word} {noun} No. $big")),
            _ => (format!(r"\b[A-Z]{{2}}\d{{4}}/{code}\b"), format!("KX$d$d$d$d/{code}")),
        };
        script.work.policy += &format!("    - {{ id: rule_{rule}, pattern: '{pattern}' }}\n");
        secrets.push(script.faker.fill(&example));
    }
    secrets.iter().for_each(|secret| script.faker.planted.shaped.add(secret));
    typical_with(script, bytes, &secrets)
}

/// `count` secrets in the environment, and as many requests whose arguments a log might echo.
pub(crate) fn known_values(bytes: usize, count: usize) -> Workload {
    let mut script = Script::new();
    let mut secrets = Vec::new();
    for number in 0..count {
        secrets.push(script.secret_variable(format!("TENANT_{number}_API_KEY")));
        long_request(&mut script);
    }
    typical_with(script, bytes, &secrets)
}

/// A request with an argument that is long enough to be looked for in logs.
pub(super) fn long_request(script: &mut Script) -> usize {
    let sentence = "Please $verb the $word $noun $big and then $verb each $word $noun. ";
    let prompt = script.faker.fill(&sentence.repeat(4));
    script.request(&format!(r#""prompt":"{prompt}""#))
}
