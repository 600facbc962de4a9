//! A set of values that have been learned: which are kept, for how long, and how they are found.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use foldhash::HashMap;

use super::index::{END_PIECE, GRAM, Index, Match, PIECE};
use super::words::{SHORTEST, ShortWords, stands_alone};
use crate::finding::{Basis, Finding};
use crate::judge::placeholder::{is_location, is_placeholder};
use crate::lexicon::dictionary::VOCABULARY;
use crate::lexicon::prose::DEFAULT_PASSWORDS;
use crate::registry::DetectorId;
use crate::text::escapes;
use crate::text::texture::Texture;
use crate::view::escaped;

/// Only the start of a longer value is kept. Tokens have to fit in a header, so few are longer.
const LONGEST: usize = 8 << 10;

/// What a value counts as at the most against a set's capacity, for each one that it may hold.
const USUAL_BYTES: usize = 128;

/// How many values one request may hold in a set. Any more are kept only as recent ones.
const MOST_HELD: usize = 1024;

/// A piece of this length counts even if it is only words.
const WORDY_PIECE: usize = 16;

/// How far on each side of a quote or an escape a value is looked for.
const QUOTING_REACH: usize = 64;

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

/// What the finding for a value says.
#[derive(Clone, Copy)]
struct Tag {
    source: u32,
    is_person: bool,
    is_seen: bool,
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
    index: Index<Tag>,
    words: ShortWords<Tag>,
    /// Whether some value has a character that a shell or a string literal would escape.
    has_quotable: bool,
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
        self.index_forms(&value, tag);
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
        (self.index, self.words, self.has_quotable, self.loose, self.total) = Default::default();
        for (value, known) in values {
            if known.holders > 0 || self.loose < capacity {
                self.loose += if known.holders == 0 { weight(&value) } else { 0 };
                self.total += weight(&value);
                self.index_forms(&value, known.tag);
                self.values.insert(value, known);
            }
        }
    }

    /// Indexes a value, and the encodings of it that no decoding of a text would undo.
    fn index_forms(&mut self, value: &[u8], tag: Tag) {
        let mut add = |form: &[u8], has_pieces: bool| match form.len() {
            END_PIECE.. => self.index.insert(form, has_pieces && !tag.is_person, tag),
            _ => self.words.insert(form, tag),
        };
        add(value, true);
        if value.iter().any(|&byte| escaped::starts_quoting(byte)) {
            add(&escaped::unquoted(value, 0..value.len()).text, true);
        }
        if value.contains(&b' ') {
            add(
                &value
                    .iter()
                    .map(|&byte| if byte == b' ' { b'+' } else { byte })
                    .collect::<Vec<_>>(),
                false,
            );
        }
        // What is learned from output is learned often, and so has to be cheap.
        for alignment in
            (0..3).filter(|_| value.len() >= END_PIECE && !tag.is_person && !tag.is_seen)
        {
            // The characters at each end also depend on the bytes around the value.
            let aligned = [&[0; 2][..alignment], value].concat();
            let certain = (alignment * 4).div_ceil(3)..aligned.len() * 4 / 3;
            let [standard, url] = [STANDARD_NO_PAD, URL_SAFE_NO_PAD].map(|it| it.encode(&aligned));
            add(&standard.as_bytes()[certain.clone()], false);
            if url != standard {
                add(&url.as_bytes()[certain], false);
            }
        }
        self.has_quotable |=
            value.iter().any(|byte| !byte.is_ascii_alphanumeric() && !b"-_.+/=:@, ".contains(byte));
    }

    /// Appends each value in `text`, under any quoting, and each piece of one that counts.
    #[inline]
    pub fn find(&self, text: &[u8], out: &mut Vec<Finding>) {
        find(&[self], text, out);
    }

    #[inline(never)]
    fn find_at(&self, text: &[u8], at: usize, out: &mut Vec<Finding>) {
        self.index.matches(text, at).for_each(|piece| _ = report(text, &piece, GRAM, out));
    }

    /// Whether `word` is the start of a secret.
    pub(crate) fn begins_with(&self, word: &[u8]) -> bool {
        self.values.iter().any(|(value, known)| {
            !known.tag.is_person && value.len() > word.len() && value.starts_with(word)
        })
    }
}

/// Appends each value of `sets` in `text`, under any quoting, and each piece of one that counts.
#[inline]
pub(crate) fn find(sets: &[&KnownValues], text: &[u8], out: &mut Vec<Finding>) {
    if text.len() >= SHORTEST {
        find_as_it_stands(sets.iter().copied(), text, out);
        if sets.iter().any(|set| set.has_quotable) {
            find_quoted(sets, text, out);
        }
    }
}

#[inline]
fn find_as_it_stands<'a>(
    sets: impl Iterator<Item = &'a KnownValues> + Clone,
    text: &[u8],
    out: &mut Vec<Finding>,
) {
    for set in sets.clone().filter(|set| !set.words.is_empty()) {
        set.words.find(text, |range, tag| out.push(tag.finding(range)));
    }
    find_pieces(&mut sets.map(|set| &set.index).filter(|index| !index.is_empty()), text, out);
}

fn find_pieces(
    indexes: &mut dyn Iterator<Item = &Index<Tag>>,
    text: &[u8],
    out: &mut Vec<Finding>,
) {
    let mut accept = |piece: Match<'_, Tag>| {
        let is_at_end =
            piece.offset == 0 || piece.offset + piece.in_text.len() == piece.string.len();
        report(text, &piece, if is_at_end { END_PIECE } else { PIECE }, out)
    };
    while let Some(first) = indexes.next() {
        match indexes.next() {
            Some(second) => Index::find([first, second], text, &mut accept),
            None => Index::find([first], text, &mut accept),
        }
    }
}

/// Searches again, with quotes and escapes left out, wherever the text has a backslash or two
/// quotes in a row.
#[inline(never)]
fn find_quoted(sets: &[&KnownValues], text: &[u8], out: &mut Vec<Finding>) {
    let next = |from: usize| escapes::next_quoting(text, from);
    let mut sign = next(0);
    while let Some(first) = sign {
        let mut last = first;
        sign = next(first + 1);
        while let Some(near) = sign.filter(|near| *near < last + 2 * QUOTING_REACH) {
            (last, sign) = (near, next(near + 1));
        }
        let around = first.saturating_sub(QUOTING_REACH)..text.len().min(last + QUOTING_REACH);
        let (before, view) = (out.len(), escaped::unquoted(text, around));
        find_as_it_stands(sets.iter().copied().filter(|set| set.has_quotable), &view.text, out);
        view.restore(out, before);
    }
}

/// Appends a short piece at either end of `words`, which are those of a line of `text`. A logger may
/// have wrapped a value there.
#[inline(always)]
pub(crate) fn find_at_edges(
    sets: &[&KnownValues],
    text: &[u8],
    words: Range<usize>,
    out: &mut Vec<Finding>,
) {
    let line = text.get(words.clone()).unwrap_or_default();
    let (Some(first), Some(last)) = (line.first_chunk(), line.last_chunk()) else { return };
    for set in sets {
        if set.index.may_hold_any([first, last]) {
            set.find_at(text, words.start, out);
            set.find_at(text, words.end - GRAM, out);
        }
    }
}

impl Tag {
    fn finding(self, range: Range<usize>) -> Finding {
        let detector = if self.is_person { DetectorId::PERSON } else { DetectorId::KNOWN_VALUE };
        let mut found =
            Finding::new(range, detector, if self.is_seen { Basis::Seen } else { Basis::Known });
        found.source = self.source;
        found
    }
}

/// Appends a match if it is a whole value, or a piece of `least` bytes that ordinary text wouldn't have.
fn report(text: &[u8], piece: &Match<'_, Tag>, least: usize, out: &mut Vec<Finding>) -> bool {
    let (range, is_whole) = (piece.in_text.clone(), piece.in_text.len() == piece.string.len());
    let counts = match (piece.tag.is_person, range.len()) {
        (true, _) => is_whole && stands_alone(text, &range),
        _ if is_whole => true,
        (_, WORDY_PIECE..) => true,
        (_, length) => length >= least && !is_ordinary_piece(text, piece),
    };
    out.extend(counts.then(|| piece.tag.finding(range).in_characters(text)));
    counts
}

/// The `database` of `my-database-42` stands in many lines that have nothing to do with it, and so
/// does the `sk_live_` of a key, or a date.
fn is_ordinary_piece(text: &[u8], piece: &Match<'_, Tag>) -> bool {
    let (shown, rest) = (&text[piece.in_text.clone()], &text[piece.in_text.end..]);
    let texture = Texture::of(shown);
    let is_cut_short = rest.starts_with(b"...") || rest.starts_with("…".as_bytes());
    let is_prefix = || matches!(shown, [.., b'_' | b'-']) || VOCABULARY.has_all(shown);
    let is_first_word = || piece.offset == 0 && stands_alone(text, &piece.in_text) && !is_prefix();
    let is_vendors = matches!(shown, [b'a'..=b'z', .., b'_' | b'-'])
        && texture.symbols == 0
        && texture.digits <= 2
        && !shown.iter().any(u8::is_ascii_uppercase);
    match texture.letters() {
        _ if piece.offset == 0 && is_vendors => true,
        _ if is_cut_short => false,
        0 => shown.len() < PIECE || texture.is_words(),
        _ => texture.is_words() && !is_first_word(),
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
