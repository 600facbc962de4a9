//! Finds pieces of a set of byte strings in a text, at a cost that doesn't depend on their number.
//!
//! A gram is [`GRAM`] bytes in a row. The text is sampled at every third byte, and a string is
//! indexed at every second and at its ends, so every piece that counts has a gram in both.

use std::ops::Range;

use super::filter::{Filter, hash};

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
const CROWD: usize = 4;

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

/// A stretch of text that is also in one of the strings.
pub(super) struct Match<'a, T> {
    pub(super) in_text: Range<usize>,
    pub(super) string: &'a [u8],
    /// Where in the string it starts.
    pub(super) offset: usize,
    pub(super) tag: T,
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

    /// Adds a string of [`END_PIECE`] bytes or more. Without `has_pieces`, only its ends are found.
    pub(super) fn insert(&mut self, string: &[u8], has_pieces: bool, tag: T) {
        let (start, last) = (self.bytes.len(), string.len() - GRAM);
        self.bytes.extend_from_slice(string);
        self.strings.push((start as u32..self.bytes.len() as u32, tag));
        let is_indexed = |at: &usize| {
            *at < TEXT_STRIDE
                || at + TEXT_STRIDE > last
                || has_pieces && at.is_multiple_of(STRING_STRIDE)
        };
        for at in (0..=last).filter(is_indexed) {
            if self.grams.len() >= self.heads.len() {
                self.grow();
            }
            if self.places(&string[at..]).nth(CROWD - 1).is_none() {
                self.grams.push(Gram {
                    at: (start + at) as u32,
                    string: self.strings.len() as u32 - 1,
                    next: 0,
                });
                self.link(self.grams.len() - 1);
            }
        }
    }

    fn grow(&mut self) {
        let slots = (2 * self.heads.len()).max(FIRST_SLOTS);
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
        (hash(gram) >> 4) & (self.heads.len() - 1)
    }

    /// False for nearly every text that starts with no gram of a string.
    #[inline(always)]
    pub(super) fn may_start(&self, text: &[u8]) -> bool {
        text.first_chunk().is_some_and(|gram| self.filter.may_hold(gram))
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

    /// Offers `accept` each match that covers a sample. What it accepts isn't searched again.
    #[inline]
    pub(super) fn find(&self, text: &[u8], mut accept: impl FnMut(Match<'_, T>) -> bool) {
        let mut at = TEXT_STRIDE - 1;
        while let Some(sample) = self.filter.next::<TEXT_STRIDE>(text, at) {
            at = self.look(text, sample, &mut accept);
        }
    }

    /// Offers what covers the gram at `at`, and returns the place of the next sample.
    #[inline(never)]
    fn look(&self, text: &[u8], at: usize, accept: &mut impl FnMut(Match<'_, T>) -> bool) -> usize {
        if self.places(&text[at..]).next().is_none() {
            return at + TEXT_STRIDE;
        }
        let (mut reached, mut seen) = (0, 0);
        for found in self.matches(text, at) {
            seen += 1;
            let end = found.in_text.end;
            if accept(found) {
                reached = reached.max(end);
            }
        }
        let step = if seen >= CROWD { 1 } else { TEXT_STRIDE };
        (at + step).max((reached + 1).saturating_sub(GRAM))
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
            let on = after.iter().zip(&text[at..]).take_while(is_same).count();
            Match { in_text: at - back..at + on, string, offset: before.len() - back, tag }
        })
    }
}
