//! How long known values are kept.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;

use super::forms::{Forms, Tag};

/// What a value counts as at the most against a set's capacity, for each one that it may hold.
const USUAL_BYTES: usize = 128;

/// How many values one request may hold in a set. Any more are kept only as recent ones.
const MOST_HELD: usize = 1024;

/// Where a value was learned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin<'a> {
    /// From the variable, the option or the file with this name. It is kept for good.
    Setting(&'a str),
    /// From the request with this number. It is kept at least until that is released.
    Request(u64),
    /// From the program itself, or from a message that is no request.
    Other,
    /// From output in which it was masked.
    Output,
}

#[derive(Clone)]
struct Value {
    tag: Tag,
    /// How many requests and settings hold it.
    holders: usize,
    /// When it was last learned.
    serial: u64,
}

#[derive(Clone, Default)]
pub(super) struct Store {
    values: HashMap<Arc<[u8]>, Value>,
    pub(super) forms: Forms,
    pub(super) sources: Vec<Box<str>>,
    held: HashMap<u64, Vec<Arc<[u8]>>>,
    /// How many of the values that nothing holds are sure to be kept.
    capacity: Option<usize>,
    /// The weight of those values, and of all.
    unheld: usize,
    total_weight: usize,
    serial: u64,
    pub(super) version: u64,
}

/// A long value counts as several.
fn weight(value: &[u8]) -> usize {
    value.len().div_ceil(USUAL_BYTES)
}

impl Store {
    pub(super) fn new(capacity: Option<usize>) -> Self {
        Self { capacity, ..Self::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    pub(super) fn has(&self, value: &[u8]) -> bool {
        self.values.contains_key(value)
    }

    pub(super) fn add(&mut self, value: &[u8], origin: Origin<'_>, is_person: bool) {
        self.serial += 1;
        let key = match self.values.get_key_value(value) {
            Some((key, _)) => key.clone(),
            None => self.insert(value.into(), origin, is_person),
        };
        let Some(known) = self.values.get_mut(value) else { return };
        known.serial = self.serial;
        let is_held = match origin {
            Origin::Setting(_) => true,
            Origin::Request(request) => {
                let held = self.held.entry(request).or_default();
                (held.len() < MOST_HELD).then(|| held.push(key)).is_some()
            }
            Origin::Other | Origin::Output => false,
        };
        self.unheld -= if is_held && known.holders == 0 { weight(value) } else { 0 };
        known.holders += usize::from(is_held);
        self.trim();
    }

    fn insert(&mut self, value: Arc<[u8]>, origin: Origin<'_>, is_person: bool) -> Arc<[u8]> {
        let mut tag = Tag { source: 0, is_person, is_seen: origin == Origin::Output };
        if let Origin::Setting(source) = origin {
            self.sources.push(source.into());
            tag.source = self.sources.len() as u32;
        }
        self.forms.add(&value, tag);
        self.values.insert(value.clone(), Value { tag, holders: 0, serial: 0 });
        (self.unheld, self.total_weight) =
            (self.unheld + weight(&value), self.total_weight + weight(&value));
        static VERSIONS: AtomicU64 = AtomicU64::new(1);
        self.version = VERSIONS.fetch_add(1, Ordering::Relaxed);
        value
    }

    pub(super) fn release(&mut self, request: u64) {
        for key in self.held.remove(&request).into_iter().flatten() {
            if let Some(known) = self.values.get_mut(&key) {
                known.holders -= 1;
                self.unheld += if known.holders == 0 { weight(&key) } else { 0 };
            }
        }
        self.trim();
    }

    /// Forgets the oldest values that nothing holds. It waits until they are half of all, so that
    /// indexing the others again costs no more than they did.
    fn trim(&mut self) {
        let Some(capacity) =
            self.capacity.filter(|it| 2 * self.unheld.saturating_sub(*it) > self.total_weight)
        else {
            return;
        };
        let mut values: Vec<_> = self.values.drain().collect();
        values.sort_unstable_by_key(|(_, known)| std::cmp::Reverse(known.serial));
        self.forms.clear();
        (self.unheld, self.total_weight) = (0, 0);
        for (value, known) in values {
            if known.holders > 0 || self.unheld < capacity {
                self.unheld += if known.holders == 0 { weight(&value) } else { 0 };
                self.total_weight += weight(&value);
                self.forms.add(&value, known.tag);
                self.values.insert(value, known);
            }
        }
    }

    pub(super) fn begins_with(&self, word: &[u8]) -> bool {
        self.values.iter().any(|(value, known)| {
            !known.tag.is_person && value.len() > word.len() && value.starts_with(word)
        })
    }
}
