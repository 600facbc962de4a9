//! Suggests entries for `words.allow`, from the free text of cleaned logs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use mcp_hush_detect::Scanner;
use serde_json::Value;

/// A program's own words come again and again. A rarer one is more likely data.
const FEWEST_LOGS: u64 = 3;
/// As many as someone will review, and as many as are counted to find those.
const MAX_SUGGESTED: usize = 100;
const MAX_COUNTED: usize = 100_000;
const MAX_WORD_BYTES: usize = 32;

const HEADER: &str = "\
# To mask each word that isn't in the built-in vocabulary, uncomment this section. These words were
# frequent and would be masked. Keep only those that can't name a person or anything private.
# words:
#   otherwise: mask
#   allow:
";

/// For each word outside the vocabulary, in how many logs it stood.
#[derive(Default)]
pub(super) struct UnknownWords {
    scanner: Scanner,
    logs: BTreeMap<String, u64>,
}

impl UnknownWords {
    pub(super) fn add(&mut self, data: &Value) {
        let mut words = BTreeSet::new();
        for text in [data, &data["message"], &data["msg"]].into_iter().filter_map(Value::as_str) {
            let mut runs = Vec::new();
            self.scanner.unknown_words(text.as_bytes(), |_| false, &mut runs);
            let runs = runs.iter().filter_map(|run| text.get(run.range()));
            let parts = runs.flat_map(|run| run.split(|letter: char| !letter.is_alphanumeric()));
            words.extend(parts.filter(|part| is_word(part)).map(str::to_lowercase));
        }
        for word in words {
            if self.logs.len() < MAX_COUNTED || self.logs.contains_key(&word) {
                *self.logs.entry(word).or_default() += 1;
            }
        }
    }
}

/// With a digit it is an id or a password.
fn is_word(text: &str) -> bool {
    (2..=MAX_WORD_BYTES).contains(&text.len()) && text.chars().all(char::is_alphabetic)
}

impl fmt::Display for UnknownWords {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words: Vec<_> =
            self.logs.iter().filter(|(_, logs)| **logs >= FEWEST_LOGS).collect();
        words.sort_by_key(|(_, logs)| Reverse(**logs));
        if !words.is_empty() {
            f.write_str(HEADER)?;
        }
        let line = |(word, logs)| writeln!(f, "#     - \"{word}\" # {logs} logs");
        words.into_iter().take(MAX_SUGGESTED).try_for_each(line)
    }
}
