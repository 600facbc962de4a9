//! Finds values that are too short for the index, where they stand as words of their own.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use foldhash::HashMap;

use super::filter::Filter;
use crate::text::bytes::{before, byte_at};
use crate::text::vector::{WINDOW, bits, padded, within};

/// Shorter values turn up in ordinary text by chance.
pub(super) const SHORTEST: usize = 4;

type Tagged<T> = (Box<[u8]>, T);

#[derive(Clone)]
pub(super) struct ShortWords<T> {
    by_start: HashMap<[u8; SHORTEST], Vec<Tagged<T>>>,
    filter: Filter<SHORTEST>,
}

/// Enough that few places get past the filter even with hundreds of words.
const FILTER_GRAMS: usize = 1024;

/// Whether no letter or digit is glued to `text[range]`. The letter of `\n` doesn't count.
pub(super) fn stands_alone(text: &[u8], range: &Range<usize>) -> bool {
    (!is_glued(before(text, range.start), text[range.start])
        || before(text, range.start - 1) == b'\\')
        && !is_glued(byte_at(text, range.end), text[range.end - 1])
}

fn is_glued(outer: u8, inner: u8) -> bool {
    outer.is_ascii_alphanumeric() && inner.is_ascii_alphanumeric()
}

impl<T> Default for ShortWords<T> {
    fn default() -> Self {
        Self { by_start: HashMap::default(), filter: Filter::default() }
    }
}

impl<T: Copy> ShortWords<T> {
    pub(super) fn insert(&mut self, word: &[u8], tag: T) {
        if let Some(start) = word.first_chunk() {
            if self.by_start.is_empty() {
                self.filter = Filter::new(FILTER_GRAMS);
            }
            self.filter.insert(start);
            self.by_start.entry(*start).or_default().push((word.into(), tag));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_start.is_empty()
    }

    #[inline(never)]
    pub(super) fn find(&self, text: &[u8], mut report: impl FnMut(Range<usize>, T)) {
        let mut base = 0;
        while let Some((start, hits)) =
            dispatch!(Level::new(), simd => self.next_hits(simd, text, base))
        {
            for at in bits(hits).map(|bit| start + bit) {
                let words = text.get(at..).and_then(|rest| self.by_start.get(rest.first_chunk()?));
                for (word, tag) in words.into_iter().flatten() {
                    let range = at..at + word.len();
                    if text[at..].starts_with(word) && stands_alone(text, &range) {
                        report(range, *tag);
                    }
                }
            }
            base = start + WINDOW;
        }
    }

    /// The next window from `base` on in which a word may start, and a bit for each such place.
    #[inline(always)]
    fn next_hits<S: Simd>(&self, simd: S, text: &[u8], mut base: usize) -> Option<(usize, u64)> {
        let mut spare = None;
        while base + SHORTEST <= text.len() {
            let window: &[u8; WINDOW + SHORTEST] = padded(&text[base..], &mut spare);
            let bytes = u8x64::from_slice(simd, &window[..WINDOW]);
            let alnum = (within(bytes | 0x20, b'a', b'z') | within(bytes, b'0', b'9')).to_bitmask();
            // What stands before the window isn't known here, so its first two bytes count as starts.
            let after_escape = (bytes.simd_eq(b'\\').to_bitmask() << 2) | 0b11;
            let starts =
                (!(alnum & (alnum << 1)) | after_escape) & bytes.simd_gt(b' ').to_bitmask();
            let is_hit =
                |bit: usize| window[bit..].first_chunk().is_some_and(|it| self.filter.may_hold(it));
            let hits = bits(starts).fold(0, |hits, bit| hits | (u64::from(is_hit(bit)) << bit));
            if hits != 0 {
                return Some((base, hits));
            }
            base += WINDOW;
        }
        None
    }
}
