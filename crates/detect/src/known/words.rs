//! Finds values that are too short for the index, where they stand as words of their own.

use std::ops::Range;

use foldhash::HashMap;

use crate::text::bytes::{before, byte_at};

/// Shorter values turn up in ordinary text by chance.
pub(super) const SHORTEST: usize = 4;

type Tagged<T> = (Box<[u8]>, T);

#[derive(Clone)]
pub(super) struct ShortWords<T> {
    by_start: HashMap<[u8; SHORTEST], Vec<Tagged<T>>>,
    /// One bit for the hash of each start. Empty while there are no words.
    filter: Vec<u64>,
}

/// Enough that few places get past the filter even with a thousand words.
const FILTER_WORDS: usize = 256;

#[inline(always)]
fn bit(start: &[u8; SHORTEST]) -> (usize, u64) {
    let hash = (u32::from_le_bytes(*start).wrapping_mul(0x9e37_79b1) >> 18) as usize;
    ((hash >> 6) % FILTER_WORDS, 1 << (hash & 63))
}

/// Whether no letter or digit is glued to `text[range]`. The letter of `\n` doesn't count.
pub(super) fn stands_alone(text: &[u8], range: &Range<usize>) -> bool {
    let is_glued =
        |outer: u8, inner: u8| outer.is_ascii_alphanumeric() && inner.is_ascii_alphanumeric();
    (!is_glued(before(text, range.start), text[range.start])
        || before(text, range.start - 1) == b'\\')
        && !is_glued(byte_at(text, range.end), text[range.end - 1])
}

impl<T> Default for ShortWords<T> {
    fn default() -> Self {
        Self { by_start: HashMap::default(), filter: Vec::new() }
    }
}

impl<T: Copy> ShortWords<T> {
    pub(super) fn insert(&mut self, word: &[u8], tag: T) {
        if let Some(start) = word.first_chunk() {
            self.filter.resize(FILTER_WORDS, 0);
            self.filter[bit(start).0] |= bit(start).1;
            self.by_start.entry(*start).or_default().push((word.into(), tag));
        }
    }

    #[inline]
    pub(super) fn find(&self, text: &[u8], mut report: impl FnMut(Range<usize>, T)) {
        let Some(filter) = self.filter.first_chunk::<FILTER_WORDS>() else { return };
        for (at, start) in text.array_windows().enumerate() {
            if filter[bit(start).0] & bit(start).1 != 0 {
                for (word, tag) in self.by_start.get(start).into_iter().flatten() {
                    let range = at..at + word.len();
                    if text[at..].starts_with(word) && stands_alone(text, &range) {
                        report(range, *tag);
                    }
                }
            }
        }
    }
}
