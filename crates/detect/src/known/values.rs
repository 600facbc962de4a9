//! A set of values that have been learned: which are kept, and for how long.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;

use super::forms::{self, Forms, Tag};
use super::index::END_PIECE;
use super::words::SHORTEST;
use crate::finding::Finding;
use crate::judge::placeholder::{is_location, is_placeholder};
use crate::lexicon::dictionary::VOCABULARY;
use crate::lexicon::prose::DEFAULT_PASSWORDS;
use crate::text::texture::Texture;

/// Only the start of a longer value is kept. Tokens have to fit in a header, so few are longer.
const LONGEST: usize = 8 << 10;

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

/// A set of secret values and of people's names. A secret is found whole, encoded, quoted, and in
/// pieces. The default set keeps what it learns for good.
#[derive(Clone, Default)]
pub struct KnownValues {
    values: HashMap<Arc<[u8]>, Value>,
    forms: Forms,
    sources: Vec<Box<str>>,
    held: HashMap<u64, Vec<Arc<[u8]>>>,
    /// How many of the values that nothing holds are sure to be kept.
    capacity: Option<usize>,
    /// The weight of those values, and of all.
    loose: usize,
    total: usize,
    serial: u64,
    version: u64,
}

/// A long value counts as several.
fn weight(value: &[u8]) -> usize {
    value.len().div_ceil(USUAL_BYTES)
}

impl KnownValues {
    /// A set that keeps the latest `capacity` values, beside those that a setting or a request holds.
    pub fn recent(capacity: usize) -> Self {
        Self { capacity: Some(capacity), ..Self::default() }
    }

    /// Whether it holds no value.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// A number that changes whenever it learns a new value. Sets that share one have learned the
    /// same values.
    #[inline]
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The variable, option or file that the value of one of this set's findings came from.
    pub fn source(&self, finding: &Finding) -> Option<&str> {
        self.sources.get((finding.source as usize).checked_sub(1)?).map(|source| &**source)
    }

    /// [`learn_from`](Self::learn_from) with [`Origin::Other`].
    pub fn learn(&mut self, value: &[u8]) -> bool {
        self.learn_from(value, Origin::Other)
    }

    /// Adds a secret, unless ordinary text has it too: it is a word of logs, a short word or number,
    /// a path or a placeholder. Says whether it is known now.
    pub fn learn_from(&mut self, value: &[u8], origin: Origin<'_>) -> bool {
        let value = value.trim_ascii();
        let value = &value[..value.len().min(LONGEST)];
        let is_ordinary = || {
            let texture = Texture::of(value);
            let is_path = is_location(value)
                && (texture.symbols == 0 || value.get(1) == Some(&b':'))
                && !value.windows(3).any(|it| it == b"://");
            let is_short = value.len() < END_PIECE
                && (texture.letters() == 0
                    || texture.digits + texture.symbols == 0 && !texture.is_mixed()
                    || VOCABULARY.has(value.strip_suffix(b"2").unwrap_or(value)));
            is_short
                || is_path
                || is_placeholder(value)
                || VOCABULARY.has(value)
                || DEFAULT_PASSWORDS.has(value)
        };
        value.len() >= SHORTEST
            && (self.values.contains_key(value) || !is_ordinary())
            && self.add(value, origin, false)
    }

    /// Adds a person's name, unless it is only words of logs.
    pub(crate) fn learn_person(&mut self, name: &[u8], origin: Origin<'_>) -> bool {
        name.len() >= SHORTEST && !VOCABULARY.has_all(name) && self.add(name, origin, true)
    }

    fn add(&mut self, value: &[u8], origin: Origin<'_>, is_person: bool) -> bool {
        self.serial += 1;
        let key = match self.values.get_key_value(value) {
            Some((key, _)) => key.clone(),
            None => self.insert(value.into(), origin, is_person),
        };
        let Some(known) = self.values.get_mut(value) else { return false };
        known.serial = self.serial;
        let is_held = match origin {
            Origin::Setting(_) => true,
            Origin::Request(request) => {
                let held = self.held.entry(request).or_default();
                (held.len() < MOST_HELD).then(|| held.push(key)).is_some()
            }
            Origin::Other | Origin::Output => false,
        };
        self.loose -= if is_held && known.holders == 0 { weight(value) } else { 0 };
        known.holders += usize::from(is_held);
        self.trim();
        true
    }

    fn insert(&mut self, value: Arc<[u8]>, origin: Origin<'_>, is_person: bool) -> Arc<[u8]> {
        let mut tag = Tag { source: 0, is_person, is_seen: origin == Origin::Output };
        if let Origin::Setting(source) = origin {
            self.sources.push(source.into());
            tag.source = self.sources.len() as u32;
        }
        self.forms.add(&value, tag);
        self.values.insert(value.clone(), Value { tag, holders: 0, serial: 0 });
        (self.loose, self.total) = (self.loose + weight(&value), self.total + weight(&value));
        static VERSIONS: AtomicU64 = AtomicU64::new(1);
        self.version = VERSIONS.fetch_add(1, Ordering::Relaxed);
        value
    }

    /// Lets go of what a request taught. It stays until later values take its place.
    pub fn release(&mut self, request: u64) {
        for key in self.held.remove(&request).into_iter().flatten() {
            if let Some(known) = self.values.get_mut(&key) {
                known.holders -= 1;
                self.loose += if known.holders == 0 { weight(&key) } else { 0 };
            }
        }
        self.trim();
    }

    /// Forgets the oldest values that nothing holds. It waits until they are half of all, so that
    /// indexing the others again costs no more than they did.
    fn trim(&mut self) {
        let Some(capacity) =
            self.capacity.filter(|it| 2 * self.loose.saturating_sub(*it) > self.total)
        else {
            return;
        };
        let mut values: Vec<_> = self.values.drain().collect();
        values.sort_unstable_by_key(|(_, known)| std::cmp::Reverse(known.serial));
        (self.forms, self.loose, self.total) = Default::default();
        for (value, known) in values {
            if known.holders > 0 || self.loose < capacity {
                self.loose += if known.holders == 0 { weight(&value) } else { 0 };
                self.total += weight(&value);
                self.forms.add(&value, known.tag);
                self.values.insert(value, known);
            }
        }
    }

    /// Appends each value in `text`, under any quoting, and each piece of one that counts.
    #[inline]
    pub fn find(&self, text: &[u8], out: &mut Vec<Finding>) {
        forms::find([&self.forms].into_iter(), text, out);
    }

    #[inline]
    pub(crate) fn forms(&self) -> &Forms {
        &self.forms
    }

    /// Whether `word` is the start of a secret.
    pub(crate) fn begins_with(&self, word: &[u8]) -> bool {
        self.values.iter().any(|(value, known)| {
            !known.tag.is_person && value.len() > word.len() && value.starts_with(word)
        })
    }
}

impl fmt::Debug for KnownValues {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("KnownValues")
            .field("len", &self.values.len())
            .finish_non_exhaustive()
    }
}
