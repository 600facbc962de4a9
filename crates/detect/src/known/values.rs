//! A set of values that have been learned: which are worth keeping, and finding them.

use std::fmt;

use super::forms::{self, Forms};
use super::index::END_PIECE;
use super::store::{Origin, Store};
use super::words::SHORTEST;
use crate::finding::Finding;
use crate::judge::placeholder::{is_location, is_placeholder};
use crate::lexicon::dictionary::VOCABULARY;
use crate::lexicon::prose::DEFAULT_PASSWORDS;
use crate::text::texture::Texture;

/// Only the start of a longer value is kept. Tokens have to fit in a header, so few are longer.
const LONGEST: usize = 8 << 10;

/// A set of secret values and of people's names. A secret is found whole, encoded, quoted, and in
/// pieces. The default set keeps what it learns for good.
#[derive(Clone, Default)]
pub struct KnownValues {
    /// Most sets never learn a value, and over HTTP each request has several.
    store: Option<Box<Store>>,
    capacity: Option<usize>,
}

impl KnownValues {
    /// A set that keeps the latest `capacity` values, beside those that a setting or a request holds.
    pub fn recent(capacity: usize) -> Self {
        Self { capacity: Some(capacity), ..Self::default() }
    }

    /// Whether it holds no value.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.store.is_none()
    }

    /// A number that changes whenever it learns a new value. Sets that share one have learned the
    /// same values.
    #[inline]
    pub fn version(&self) -> u64 {
        self.store.as_ref().map_or(0, |store| store.version)
    }

    /// The variable, option or file that the value of one of this set's findings came from.
    pub fn source(&self, finding: &Finding) -> Option<&str> {
        self.store
            .as_ref()?
            .sources
            .get((finding.source as usize).checked_sub(1)?)
            .map(|source| &**source)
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
            && (self.store.as_ref().is_some_and(|store| store.has(value)) || !is_ordinary())
            && self.add(value, origin, false)
    }

    /// Adds a person's name, unless it is only words of logs.
    pub(crate) fn learn_person(&mut self, name: &[u8], origin: Origin<'_>) -> bool {
        name.len() >= SHORTEST && !VOCABULARY.has_all(name) && self.add(name, origin, true)
    }

    fn add(&mut self, value: &[u8], origin: Origin<'_>, is_person: bool) -> bool {
        self.store
            .get_or_insert_with(|| Store::new(self.capacity).into())
            .add(value, origin, is_person);
        true
    }

    /// Lets go of what a request taught. It stays until later values take its place.
    pub fn release(&mut self, request: u64) {
        self.store.iter_mut().for_each(|store| store.release(request));
    }

    /// Appends each value in `text`, under any quoting, and each piece of one that counts.
    #[inline]
    pub fn find(&self, text: &[u8], out: &mut Vec<Finding>) {
        forms::find(self.forms().into_iter(), text, out);
    }

    #[inline]
    pub(crate) fn forms(&self) -> Option<&Forms> {
        self.store.as_ref().map(|store| &store.forms)
    }

    /// Whether `word` is the start of a secret.
    pub(crate) fn begins_with(&self, word: &[u8]) -> bool {
        self.store.as_ref().is_some_and(|store| store.begins_with(word))
    }
}

impl fmt::Debug for KnownValues {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("KnownValues")
            .field("len", &self.store.as_ref().map_or(0, |store| store.len()))
            .finish_non_exhaustive()
    }
}
