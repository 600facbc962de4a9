//! The distinct credentials, and where each was seen.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::detect::Sighting;

/// These bound the memory. Further credentials are still found, counted and fixed, but share a row
/// for each detector, and their unlabelled copies are not looked for.
const MAX_CREDENTIALS: usize = 50_000;
const MAX_BYTES: usize = 8 << 20;

/// A file's index and an offset in it.
pub(super) type Position = (usize, u64);

pub(super) struct Credential {
    pub(super) detector: String,
    pub(super) name: Option<String>,
    /// A sighting that is sure enough to look for its copies.
    pub(super) sample: Option<Sighting>,
    pub(super) count: u64,
    pub(super) files: BTreeSet<usize>,
    /// Of the sighting that named it. The best one wins, whichever thread comes first.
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
    pub(super) fn gather(&mut self, sighting: Sighting, position: Position) {
        let Some(index) = self.index_of(&sighting) else { return };
        let credential = &mut self.credentials[index];
        let rank = (sighting.name.is_none(), position);
        if credential.rank.is_none_or(|best| rank < best) {
            (credential.detector, credential.name) =
                (sighting.detector.clone(), sighting.name.clone());
            credential.rank = Some(rank);
        }
        if sighting.is_sure {
            credential.sample.get_or_insert(sighting);
        }
    }

    /// Notes a credential from a client's configuration, whose name is the one to rotate it by.
    pub(super) fn configure(&mut self, sighting: Sighting) {
        let index =
            self.find(&sighting).unwrap_or_else(|| self.add(spelling(&sighting), &sighting));
        let credential = &mut self.credentials[index];
        credential.name = sighting.name.clone().or(credential.name.take());
        credential.sample = Some(sighting);
    }

    pub(super) fn count(&mut self, sighting: &Sighting, file: usize) {
        let index = self.find(sighting).or(sighting.copy_of).or_else(|| self.index_of(sighting));
        let index = index.unwrap_or_else(|| {
            // No spelling has a backslash.
            let key = [b"\\", sighting.detector.as_bytes()].concat();
            self.indexes.get(&key).copied().unwrap_or_else(|| self.add(key, sighting))
        });
        self.credentials[index].count += 1;
        self.credentials[index].files.insert(file);
    }

    fn find(&self, sighting: &Sighting) -> Option<usize> {
        self.indexes.get(&spelling(sighting)).copied()
    }

    /// Nothing if it is new and there is no room.
    fn index_of(&mut self, sighting: &Sighting) -> Option<usize> {
        self.find(sighting).or_else(|| {
            self.is_full |= self.credentials.len() >= MAX_CREDENTIALS || self.bytes >= MAX_BYTES;
            (!self.is_full).then(|| self.add(spelling(sighting), sighting))
        })
    }

    fn add(&mut self, key: Vec<u8>, sighting: &Sighting) -> usize {
        self.bytes += key.len();
        self.indexes.insert(key, self.credentials.len());
        self.credentials.push(Credential {
            detector: sighting.detector.clone(),
            name: sighting.name.clone().filter(|_| !self.is_full),
            sample: None,
            count: 0,
            files: BTreeSet::new(),
            rank: None,
        });
        self.credentials.len() - 1
    }
}

/// What is the same however often the value was escaped for JSON or for a URL, or broken into lines.
fn spelling(Sighting { value, .. }: &Sighting) -> Vec<u8> {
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
