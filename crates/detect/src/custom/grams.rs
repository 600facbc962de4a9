//! Finds the few stretches of a text that may hold one of a set of literals, in any letter case.

use std::ops::Range;

/// The bytes that are hashed together.
const GRAM: usize = 4;

/// With a thousand literals, one place in five hundred gets past the filter by chance.
const FILTER_BITS: usize = 1 << 19;

/// A bit for a few grams of each literal, of which a text with that literal has one at a sample.
#[derive(Debug)]
pub(super) struct Grams {
    filter: Box<[u64; FILTER_BITS / 64]>,
    /// The distance between samples.
    stride: usize,
    /// The length of the longest literal.
    longest: usize,
}

fn hash(gram: [u8; GRAM]) -> usize {
    let folded = u32::from_le_bytes(gram) | u32::from_le_bytes([0x20; GRAM]);
    (folded.wrapping_mul(0x9e37_79b1) >> (32 - FILTER_BITS.ilog2())) as usize
}

impl Grams {
    /// `None` if a literal is shorter than a gram.
    pub(super) fn new(literals: &[Vec<u8>]) -> Option<Self> {
        let stride = literals.iter().map(Vec::len).min()?.checked_sub(GRAM)? + 1;
        let mut filter = Box::new([0; _]);
        for literal in literals {
            // Its end more often has the digit or the sign that sets it apart from a word.
            for hash in literal.array_windows().rev().take(stride).map(|gram| hash(*gram)) {
                filter[hash / 64] |= 1 << (hash % 64);
            }
        }
        Some(Self { filter, stride, longest: literals.iter().map(Vec::len).max()? })
    }

    /// The next stretch that may hold a literal, looking from the sample at `from` on, and the
    /// sample to go on from.
    pub(super) fn next(&self, text: &[u8], mut from: usize) -> Option<(Range<usize>, usize)> {
        loop {
            let hash = hash(*text.get(from..)?.first_chunk()?);
            if (self.filter[hash / 64] >> (hash % 64)) & 1 == 1 {
                let resume = from + self.longest;
                return Some((
                    from.saturating_sub(self.longest)..text.len().min(resume + self.longest),
                    resume,
                ));
            }
            from += self.stride;
        }
    }
}
