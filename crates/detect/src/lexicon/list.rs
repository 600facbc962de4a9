//! Short lists of words, matched in any letter case.

/// Enough for the longest list, with room to spare.
const SLOTS: usize = 256;

/// A list, with an index that is built while compiling.
pub(crate) struct Words {
    list: &'static [u8],
    /// By the five low bits of a last byte, one bit for each length that ends with it.
    lengths: [u32; 32],
    /// The start and the length of each word, in the first free slot from its own on.
    slots: [(u16, u8); SLOTS],
}

const fn slot(first: u8, last: u8, length: usize) -> usize {
    ((first & 31) as usize * 37 + (last & 31) as usize * 11 + length * 71) % SLOTS
}

impl Words {
    /// Takes words of up to 31 bytes, with spaces between them.
    pub(crate) const fn new(list: &'static str) -> Self {
        let list = list.as_bytes();
        let mut words = Self { list, lengths: [0; 32], slots: [(0, 0); SLOTS] };
        let (mut start, mut end, mut count) = (0, 0, 0);
        while end <= list.len() {
            if end == list.len() || list[end] == b' ' {
                count += 1;
                assert!(count < SLOTS);
                words.lengths[(list[end - 1] & 31) as usize] |= 1 << (end - start);
                let mut at = slot(list[start], list[end - 1], end - start);
                while words.slots[at].1 != 0 {
                    at = (at + 1) % SLOTS;
                }
                words.slots[at] = (start as u16, (end - start) as u8);
                start = end + 1;
            }
            end += 1;
        }
        words
    }

    /// One bit for the length of each word that could end `text`.
    fn endings(&self, text: &[u8]) -> u32 {
        text.last().map_or(0, |last| self.lengths[usize::from(last & 31)])
    }

    /// Whether `word` is in the list.
    #[inline]
    pub(crate) fn has(&self, word: &[u8]) -> bool {
        word.len() < 32 && (self.endings(word) >> word.len()) & 1 == 1 && self.is_indexed(word)
    }

    fn is_indexed(&self, word: &[u8]) -> bool {
        let slots =
            (slot(word[0], word[word.len() - 1], word.len())..).map(|at| self.slots[at % SLOTS]);
        let mut known = slots.take_while(|slot| slot.1 != 0);
        known.any(|(start, length)| {
            word.eq_ignore_ascii_case(&self.list[start.into()..][..length.into()])
        })
    }

    /// Whether `text` ends with a word of the list.
    pub(crate) fn ends(&self, text: &[u8]) -> bool {
        let mut lengths = self.endings(text);
        while let Some(start) = text.len().checked_sub(lengths.trailing_zeros() as usize)
            && lengths != 0
        {
            if self.has(&text[start..]) {
                return true;
            }
            lengths &= lengths - 1;
        }
        false
    }
}
