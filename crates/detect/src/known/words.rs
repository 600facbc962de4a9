//! Finds values that are too short for the index, where they stand as words of their own.

use std::ops::Range;

use foldhash::HashMap;

use super::filter::{self, Filter};
use crate::text::bytes::{before, byte_at};

/// Shorter values turn up in ordinary text by chance.
pub(super) const SHORTEST: usize = 4;

type Tagged<T> = (Box<[u8]>, T);

#[derive(Clone)]
pub(super) struct ShortWords<T> {
    by_start: HashMap<[u8; SHORTEST], Vec<Tagged<T>>>,
    /// Has the first two grams of each word, so that a text is tested at every second byte.
    filter: Filter<{ SHORTEST - 1 }>,
}

/// Enough that few places get past the filter even with hundreds of words.
const FILTER_GRAMS: usize = 1024;

/// Whether no letter or digit is glued to `text[range]`. The letter of `\n` doesn't count.
pub(super) fn stands_alone(text: &[u8], range: &Range<usize>) -> bool {
    starts_word(text, range.start) && !is_glued(byte_at(text, range.end), text[range.end - 1])
}

fn starts_word(text: &[u8], at: usize) -> bool {
    !is_glued(before(text, at), text[at]) || before(text, at - 1) == b'\\'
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
            word.array_windows().take(2).for_each(|gram| self.filter.insert(gram));
            self.by_start.entry(*start).or_default().push((word.into(), tag));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_start.is_empty()
    }

    #[inline(never)]
    pub(super) fn find(&self, text: &[u8], mut report: impl FnMut(Range<usize>, T)) {
        let mut from = 0;
        while let Some(sample) = filter::next::<_, 2, 1>([&self.filter], text, from) {
            for at in (sample.saturating_sub(1)..sample + 1).filter(|&at| starts_word(text, at)) {
                let words = text[at..].first_chunk().and_then(|start| self.by_start.get(start));
                for (word, tag) in words.into_iter().flatten() {
                    let range = at..at + word.len();
                    if text[at..].starts_with(word) && stands_alone(text, &range) {
                        report(range, *tag);
                    }
                }
            }
            from = sample + 2;
        }
    }
}
