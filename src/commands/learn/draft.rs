//! Collects the fields of cleaned logs, and writes them as an allowlist.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

use mcp_hush_detect::{MASK_OPENING, OMITTED};
use serde_json::Value;

use crate::table::counted;

/// Past these, names are data (an id as a key, a sentence as an event), and nobody could review
/// the draft.
const MAX_ENTRIES: usize = 500;
const MAX_PATHS: usize = 200;
const MAX_NAME_BYTES: usize = 64;

const HEADER: &str = "\
# Drafted by `mcp-hush learn`. Remove every field that you don't need or that can hold free text:
# a kept field is still masked, but no detector finds everything in prose.
version: 1
fields:
  otherwise: omit
  allow:
";

pub(super) struct Draft {
    /// The detectors whose masks mean that a field held a credential.
    credential_ids: BTreeSet<String>,
    entries: BTreeMap<Selector, Entry>,
    /// Whether a field was left out for its name or for lack of room.
    pub(super) is_incomplete: bool,
    /// Logs that got no entry, for their logger or event or for lack of room.
    pub(super) skipped_logs: u64,
}

/// An absent glob would match every log, so a log without a logger or an event gets an empty one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Selector {
    logger: String,
    event: String,
}

#[derive(Default)]
struct Entry {
    logs: u64,
    paths: BTreeMap<String, Held>,
}

/// The worst that a field was seen to hold.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Held {
    Plain,
    Masked,
    /// Keeping it would keep members that haven't been seen yet.
    Members,
    Payload,
    Credential,
}

impl Draft {
    pub(super) fn new(credential_detectors: impl Iterator<Item = String>) -> Self {
        let credential_ids = credential_detectors.collect();
        Self { credential_ids, entries: BTreeMap::new(), is_incomplete: false, skipped_logs: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.skipped_logs == 0
    }

    /// Takes a log after cleaning, so that no name in the draft can be a secret.
    pub(super) fn add(&mut self, logger: Option<&str>, data: &Value) {
        let (logger, event) = (logger.unwrap_or(""), data["event"].as_str().unwrap_or(""));
        let selector = Selector { logger: logger.into(), event: event.into() };
        let has_room = self.entries.len() < MAX_ENTRIES || self.entries.contains_key(&selector);
        if !(has_room && is_label(logger) && is_label(event)) {
            self.skipped_logs += 1;
            return;
        }
        let mut entry = self.entries.remove(&selector).unwrap_or_default();
        entry.logs += 1;
        let root = match data {
            Value::Object(_) => "",
            Value::Array(_) => "items",
            _ => "message",
        };
        self.walk(data, root, &mut entry);
        self.entries.insert(selector, entry);
    }

    fn walk(&mut self, value: &Value, path: &str, entry: &mut Entry) {
        let held = match value {
            Value::Object(_) | Value::Array(_) => Held::Members,
            Value::String(text) => self.held_in(text),
            _ => Held::Plain,
        };
        if entry.paths.len() >= MAX_PATHS && !entry.paths.contains_key(path) {
            self.is_incomplete = true;
            return;
        }
        entry.note(path, held);

        for item in value.as_array().into_iter().flatten() {
            self.walk(item, &format!("{path}[]"), entry);
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            if !key.split('.').all(is_name) || key.len() > MAX_NAME_BYTES {
                self.is_incomplete = true;
            } else if !path.is_empty() {
                self.walk(member, &format!("{path}.{key}"), entry);
            } else if key != "payload_omitted" {
                self.walk(member, key, entry);
            }
        }
    }

    fn held_in(&self, text: &str) -> Held {
        let masks = text.split(MASK_OPENING).skip(1).map(|rest| {
            let detector = rest.split([':', ']']).next().unwrap_or(rest);
            if self.credential_ids.contains(detector) { Held::Credential } else { Held::Masked }
        });
        let payload = text.contains(OMITTED).then_some(Held::Payload);
        masks.chain(payload).max().unwrap_or(Held::Plain)
    }
}

impl Entry {
    fn note(&mut self, path: &str, held: Held) {
        let worst = self.paths.entry(path.to_owned()).or_insert(held);
        *worst = held.max(*worst);
        // A policy reads the key `a.b` as `b` inside `a`, so keeping `a` would keep it.
        if let Some((parent, _)) = path.rsplit_once('.') {
            self.note(parent, Held::Members);
        }
    }
}

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HEADER)?;
        for (selector, entry) in &self.entries {
            writeln!(f, "    # {}", counted(entry.logs, "log"))?;
            writeln!(f, "    - logger: {}", quoted(&selector.logger))?;
            writeln!(f, "      event: {}", quoted(&selector.event))?;
            let keeps_any = entry.paths.values().any(|&held| held <= Held::Masked);
            writeln!(f, "      keep:{}", if keeps_any { "" } else { " []" })?;
            for (path, held) in &entry.paths {
                let path = quoted(path);
                match held {
                    Held::Plain => write!(f, "        - {path}")?,
                    Held::Masked => write!(f, "        - {path} # held personal or internal data")?,
                    Held::Members => continue,
                    Held::Payload => write!(f, "        # not {path}: it held a payload")?,
                    Held::Credential => write!(f, "        # not {path}: it held a credential")?,
                }
                f.write_char('\n')?;
            }
        }
        Ok(())
    }
}

/// Whether a glob can stand for this logger or event and for nothing else.
fn is_label(text: &str) -> bool {
    let is_odd = |c: char| c.is_control() || "*?\u{2028}\u{2029}\u{fffe}\u{ffff}".contains(c);
    let is_cleaned = [MASK_OPENING, OMITTED].iter().any(|marker| text.contains(marker));
    text.len() <= MAX_NAME_BYTES && !text.contains(is_odd) && !is_cleaned
}

/// Whether text reads as a field's name, with nothing that has a meaning in a glob.
fn is_name(text: &str) -> bool {
    let fits = |c: char| c.is_alphanumeric() || "_-@$./:".contains(c);
    (1..=MAX_NAME_BYTES).contains(&text.len()) && text.chars().all(fits)
}

/// Quotes whatever any YAML reader could take for something other than this text.
fn quoted(name: &str) -> String {
    const WORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
    let is_plain = name.starts_with(char::is_alphabetic)
        && is_name(name)
        && !name.contains(':')
        && !WORDS.contains(&name.to_lowercase().as_str());
    if is_plain { name.to_owned() } else { Value::from(name).to_string() }
}
