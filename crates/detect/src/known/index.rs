//! Finds pieces of a set of byte strings in a text, at a cost that doesn't depend on their number.
//!
//! A gram is [`GRAM`] bytes in a row. The text is sampled at every third byte, and a string is
//! indexed at every second and at its ends, so every piece that counts has a gram in both.

use std::ops::Range;

use super::filter::{self, Filter, Hash};

/// The bytes that are hashed together, and the shortest piece that can be found.
pub(super) const GRAM: usize = 6;

/// A piece of this length is found at the start or the end of its string.
pub(super) const END_PIECE: usize = 8;

/// A piece of this length is found anywhere in its string.
pub(super) const PIECE: usize = 12;

const TEXT_STRIDE: usize = END_PIECE - GRAM + 1;
const STRING_STRIDE: usize = 2;

/// How many places are kept for one gram. Strings that share a prefix have more, and are told
/// apart by their other grams.
const MOST_PLACES: usize = 4;

/// No chain is this long, unless its strings were made to collide.
const CHAIN: usize = 64;

/// How far a match is followed backwards. An earlier sample has found what lies beyond.
const BACK: usize = 64;

/// Small enough to clear quickly, and large enough for a first few values.
const FIRST_SLOTS: usize = 128;

#[derive(Clone)]
pub(super) struct Index<T> {
    /// The strings, one after another.
    bytes: Vec<u8>,
    strings: Vec<(Range<u32>, T)>,
    grams: Vec<Gram>,
    filter: Filter<GRAM>,
    /// For each slot its latest gram, plus one.
    heads: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Gram {
    /// Its place in `bytes`.
    at: u32,
    string: u32,
    /// The gram before it in its slot, plus one.
    next: u32,
}

/// Which pieces of a string are found, beside the whole of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pieces {
    None,
    AtEnds,
    All,
}

/// A stretch of text that is also in one of the strings.
pub(super) struct Match<'a, T> {
    pub(super) in_text: Range<usize>,
    pub(super) string: &'a [u8],
    /// Where in the string it starts.
    pub(super) offset: usize,
    pub(super) tag: T,
}

/// What has come of one sample.
struct Probe {
    /// The end of what was accepted.
    reached: usize,
    /// Whether more strings may have the gram than are listed, so that the next byte must tell.
    is_crowded: bool,
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        let (bytes, strings, grams, filter, heads) = Default::default();
        Self { bytes, strings, grams, filter, heads }
    }
}

impl<T: Copy> Index<T> {
    pub(super) fn is_empty(&self) -> bool {
        self.grams.is_empty()
    }

    /// Forgets all strings, and keeps room for as many.
    pub(super) fn clear(&mut self) {
        let grams = self.grams.len();
        *self = Self::default();
        self.reserve(grams);
    }

    /// Adds a string of [`END_PIECE`] bytes or more.
    pub(super) fn insert(&mut self, string: &[u8], pieces: Pieces, tag: T) {
        let (start, last) = (self.bytes.len(), string.len() - GRAM);
        self.bytes.extend_from_slice(string);
        self.strings.push((start as u32..self.bytes.len() as u32, tag));
        let ends = TEXT_STRIDE.max(last + 1 - TEXT_STRIDE);
        let inner_end = if pieces == Pieces::All { ends } else { 0 };
        let inner = (TEXT_STRIDE.next_multiple_of(STRING_STRIDE)..inner_end).step_by(STRING_STRIDE);
        let ends = ends..if pieces == Pieces::None { 0 } else { last + 1 };
        self.reserve(2 * TEXT_STRIDE + inner.len());
        for at in (0..TEXT_STRIDE).chain(inner).chain(ends) {
            if self.places(&string[at..]).nth(MOST_PLACES - 1).is_none() {
                self.grams.push(Gram {
                    at: (start + at) as u32,
                    string: self.strings.len() as u32 - 1,
                    next: 0,
                });
                self.link(self.grams.len() - 1);
            }
        }
    }

    /// Makes room for this many more grams.
    fn reserve(&mut self, more: usize) {
        self.grams.reserve(more);
        if self.grams.len() + more <= self.heads.len() {
            return;
        }
        let slots = (self.grams.len() + more).next_power_of_two().max(FIRST_SLOTS);
        (self.filter, self.heads) = (Filter::new(slots), vec![0; slots]);
        (0..self.grams.len()).for_each(|gram| self.link(gram));
    }

    fn link(&mut self, gram: usize) {
        let Some(bytes) = self.bytes[self.grams[gram].at as usize..].first_chunk() else { return };
        self.filter.insert(bytes);
        let slot = self.slot(bytes);
        let head = &mut self.heads[slot];
        self.grams[gram].next = std::mem::replace(head, gram as u32 + 1);
    }

    fn slot(&self, gram: &[u8; GRAM]) -> usize {
        Hash::of(gram).place(self.heads.len())
    }

    /// False for nearly every gram that no string has.
    #[inline(always)]
    pub(super) fn may_hold(&self, gram: &[u8; GRAM]) -> bool {
        self.filter.may_hold(gram)
    }

    /// The places of the gram that `text` starts with.
    fn places(&self, text: &[u8]) -> impl Iterator<Item = Gram> {
        let gram = text.first_chunk().filter(|gram| self.filter.may_hold(gram));
        let follow = |link: u32| self.grams.get((link as usize).wrapping_sub(1)).copied();
        let first = gram.and_then(|gram| follow(self.heads[self.slot(gram)]));
        std::iter::successors(first, move |place| follow(place.next))
            .take(CHAIN)
            .filter(move |place| self.bytes[place.at as usize..].first_chunk() == gram)
    }

    /// Offers `accept` each match in one of `indexes` that covers a sample. None of them is empty.
    /// What is accepted isn't searched again.
    #[inline(never)]
    pub(super) fn find<const COUNT: usize>(
        indexes: [&Self; COUNT],
        text: &[u8],
        accept: &mut impl FnMut(Match<'_, T>) -> bool,
    ) {
        let (filters, mut at) = (indexes.map(|index| &index.filter), TEXT_STRIDE - 1);
        while let Some(sample) = filter::next::<GRAM, TEXT_STRIDE, COUNT>(filters, text, at) {
            let probes = indexes.map(|index| index.probe(text, sample, accept));
            let step = if probes.iter().any(|probe| probe.is_crowded) { 1 } else { TEXT_STRIDE };
            let reached = probes.iter().fold(0, |reached, probe| probe.reached.max(reached));
            at = (sample + step).max((reached + 1).saturating_sub(GRAM));
        }
    }

    /// Offers what covers the gram at `at`.
    #[inline(never)]
    fn probe(
        &self,
        text: &[u8],
        at: usize,
        accept: &mut impl FnMut(Match<'_, T>) -> bool,
    ) -> Probe {
        let (mut reached, mut seen) = (0, 0);
        for found in self.matches(text, at) {
            seen += 1;
            let end = found.in_text.end;
            if accept(found) {
                reached = reached.max(end);
            }
        }
        Probe { reached, is_crowded: seen >= MOST_PLACES }
    }

    /// The longest matches around the gram at `at`.
    pub(super) fn matches(&self, text: &[u8], at: usize) -> impl Iterator<Item = Match<'_, T>> {
        self.places(&text[at..]).map(move |place| {
            let (range, tag) = self.strings[place.string as usize].clone();
            let string = &self.bytes[range.start as usize..range.end as usize];
            let (before, after) = string.split_at((place.at - range.start) as usize);
            let is_same = |(a, b): &(&u8, &u8)| a == b;
            let back = before
                .iter()
                .rev()
                .zip(text[..at].iter().rev().take(BACK))
                .take_while(is_same)
                .count();
            let on = common_start(after, &text[at..]);
            Match { in_text: at - back..at + on, string, offset: before.len() - back, tag }
        })
    }
}

/// How many bytes two texts start with alike.
fn common_start(one: &[u8], other: &[u8]) -> usize {
    let words = one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0);
    let start = 8 * words.take_while(|(a, b)| a == b).count();
    start + one[start..].iter().zip(&other[start..]).take_while(|(a, b)| a == b).count()
}
