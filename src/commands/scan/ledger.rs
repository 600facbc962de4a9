//! The distinct credentials, and where each was seen.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::detect::{Detection, Occurrence};

/// These bound the memory. Further credentials are still found, counted and fixed, but share a row
/// for each detector, and their unlabelled copies are not looked for.
const MAX_CREDENTIALS: usize = 50_000;
const MAX_BYTES: usize = 8 << 20;

/// A file's index and an offset in it.
pub(super) type Position = (usize, u64);

pub(super) struct Credential {
    pub(super) detector: String,
    pub(super) name: Option<String>,
    /// An occurrence that is sure enough to look for its copies.
    sample: Option<Occurrence>,
    pub(super) count: u64,
    pub(super) files: BTreeSet<usize>,
    /// Of the occurrence that named it. The best one wins, whichever thread comes first.
    rank: Option<(bool, Position)>,
}

#[derive(Default)]
pub(super) struct Ledger {
    pub(super) credentials: Vec<Credential>,
    indexes: HashMap<Vec<u8>, usize>,
    bytes: usize,
    pub(super) is_full: bool,
}

impl Ledger {
    /// Notes a credential that is in a log, without counting it.
    pub(super) fn gather(&mut self, occurrence: Occurrence, position: Position) {
        let Some(index) = self.index_of(&occurrence) else { return };
        let credential = &mut self.credentials[index];
        let rank = (occurrence.name.is_none(), position);
        if credential.rank.is_none_or(|best| rank < best) {
            (credential.detector, credential.name) =
                (occurrence.detector.clone(), occurrence.name.clone());
            credential.rank = Some(rank);
        }
        if occurrence.is_sure {
            credential.sample.get_or_insert(occurrence);
        }
    }

    /// Notes a credential from a client's configuration, whose name is the one to rotate it by.
    pub(super) fn configure(&mut self, occurrence: Occurrence) {
        let index =
            self.find(&occurrence).unwrap_or_else(|| self.add(spelling(&occurrence), &occurrence));
        let credential = &mut self.credentials[index];
        credential.name = occurrence.name.clone().or(credential.name.take());
        credential.sample = Some(occurrence);
        credential.rank = Some(Default::default());
    }

    pub(super) fn holds(&self, occurrence: &Occurrence) -> bool {
        self.find(occurrence).is_some()
    }

    /// Gives `detection` the credentials from index `start` on. Says whether it will look for any.
    pub(super) fn teach(&self, detection: &mut Detection, start: usize) -> bool {
        let new = &self.credentials[start..];
        new.iter().for_each(|it| detection.learn(&it.detector, it.sample.as_ref()));
        new.iter().any(|it| it.sample.is_some())
    }

    pub(super) fn count(&mut self, occurrence: &Occurrence, file: usize) {
        let index =
            self.find(occurrence).or(occurrence.copy_of).or_else(|| self.index_of(occurrence));
        let index = index.unwrap_or_else(|| {
            // No spelling has a backslash.
            let key = [b"\\", occurrence.detector.as_bytes()].concat();
            self.indexes.get(&key).copied().unwrap_or_else(|| self.add(key, occurrence))
        });
        self.credentials[index].count += 1;
        self.credentials[index].files.insert(file);
    }

    fn find(&self, occurrence: &Occurrence) -> Option<usize> {
        self.indexes.get(&spelling(occurrence)).copied()
    }

    /// Nothing if it is new and there is no room.
    fn index_of(&mut self, occurrence: &Occurrence) -> Option<usize> {
        self.find(occurrence).or_else(|| {
            self.is_full |= self.credentials.len() >= MAX_CREDENTIALS || self.bytes >= MAX_BYTES;
            (!self.is_full).then(|| self.add(spelling(occurrence), occurrence))
        })
    }

    fn add(&mut self, key: Vec<u8>, occurrence: &Occurrence) -> usize {
        self.bytes += key.len();
        self.indexes.insert(key, self.credentials.len());
        self.credentials.push(Credential {
            detector: occurrence.detector.clone(),
            name: occurrence.name.clone().filter(|_| !self.is_full),
            sample: None,
            count: 0,
            files: BTreeSet::new(),
            rank: None,
        });
        self.credentials.len() - 1
    }
}

/// What is the same however often the value was escaped for JSON or for a URL, or broken into lines.
fn spelling(Occurrence { value, .. }: &Occurrence) -> Vec<u8> {
    let (mut plain, mut is_escaped) = (Vec::with_capacity(value.len()), false);
    for byte in percent_encoding::percent_decode(value) {
        let is_break = byte.is_ascii_whitespace() || (is_escaped && matches!(byte, b'n' | b'r'));
        is_escaped = byte == b'\\';
        if !is_escaped && !is_break {
            plain.push(byte);
        }
    }
    plain
}
