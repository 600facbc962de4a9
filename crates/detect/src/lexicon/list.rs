//! Short lists of words, matched in any letter case.

/// A list, with filters that turn most other words away before the list is read.
pub(crate) struct Words {
    list: &'static str,
    /// By the five low bits of a last byte, one bit for each length that ends with it.
    lengths: [u32; 32],
    /// By length, one bit for the five low bits of each first byte.
    firsts: [u32; 32],
}

impl Words {
    /// Takes words of up to 31 bytes, with spaces between them.
    pub(crate) const fn new(list: &'static str) -> Self {
        let (bytes, mut words) =
            (list.as_bytes(), Self { list, lengths: [0; 32], firsts: [0; 32] });
        let (mut start, mut end) = (0, 0);
        while end <= bytes.len() {
            if end == bytes.len() || bytes[end] == b' ' {
                words.lengths[(bytes[end - 1] & 31) as usize] |= 1 << (end - start);
                words.firsts[end - start] |= 1 << (bytes[start] & 31);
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
        word.len() < self.firsts.len()
            && self.endings(word) >> word.len() & 1 == 1
            && self.firsts[word.len()] >> (word[0] & 31) & 1 == 1
            && self
                .list
                .as_bytes()
                .split(|&byte| byte == b' ')
                .any(|known| word.eq_ignore_ascii_case(known))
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
