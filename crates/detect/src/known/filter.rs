//! Turns away nearly every place of a text at which no known value can stand.

use crate::text::vector::HASH_MULTIPLIER;

/// A Bloom filter of grams, which are `N` bytes in a row. A gram clears three bits of one word.
#[derive(Clone, Default)]
pub(super) struct Filter<const N: usize>(Vec<u32>);

/// How many places are tested for one check of the text's length.
const BATCH: usize = 8;
/// What a batch reads, with up to three bytes from one place to the next, and eight at each.
const BATCH_BYTES: usize = (BATCH - 1) * 3 + 8;

/// For the highest byte of a hash, the bits of a word that stand for it.
static PATTERNS: [u32; 256] = {
    let (mut patterns, mut byte) = ([0; 256], 0);
    while byte < patterns.len() {
        let mixed = (byte as u64 + 1).wrapping_mul(HASH_MULTIPLIER);
        patterns[byte] = (1 << (byte % 16)) | (1 << (16 + byte / 16)) | (1 << (mixed >> 59));
        byte += 1;
    }
    patterns
};

/// A gram's hash.
#[derive(Clone, Copy)]
pub(super) struct Hash(u64);

impl Hash {
    /// The hash of the first `N` of these bytes. The multiplier pushes out the others.
    #[inline(always)]
    fn of_first<const N: usize>(bytes: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(bytes).wrapping_mul(HASH_MULTIPLIER << (64 - 8 * N)))
    }

    #[inline(always)]
    pub(super) fn of<const N: usize>(gram: &[u8; N]) -> Self {
        let mut bytes = [0; 8];
        bytes[..N].copy_from_slice(gram);
        Self::of_first::<N>(bytes)
    }

    /// Its place in a table whose size is a power of two.
    #[inline(always)]
    pub(super) fn place(self, size: usize) -> usize {
        (self.0 >> 40) as usize & size.wrapping_sub(1)
    }

    #[inline(always)]
    fn pattern(self) -> u32 {
        PATTERNS[(self.0 >> 56) as usize]
    }
}

impl<const N: usize> Filter<N> {
    /// A filter for this many grams, which is a power of two. Under 1% of the other places get past
    /// it, and the filter of a thousand values still leaves most of a processor's cache to the rest.
    pub(super) fn new(grams: usize) -> Self {
        Self(vec![u32::MAX; grams])
    }

    pub(super) fn insert(&mut self, gram: &[u8; N]) {
        let (hash, size) = (Hash::of(gram), self.0.len());
        self.0[hash.place(size)] &= !hash.pattern();
    }

    /// False for nearly every gram that wasn't inserted.
    #[inline(always)]
    pub(super) fn may_hold(&self, gram: &[u8; N]) -> bool {
        !self.0.is_empty() && self.missing(Hash::of(gram)) == 0
    }

    /// The bits of a hash that no gram has cleared.
    #[inline(always)]
    fn missing(&self, hash: Hash) -> u32 {
        self.0[hash.place(self.0.len())] & hash.pattern()
    }
}

/// The first place at which one of `filters` may hold a gram, among `at` and every `STRIDE`th after
/// it. Each place is hashed once for all of them.
#[inline(always)]
pub(super) fn next<const N: usize, const STRIDE: usize, const COUNT: usize>(
    filters: [&Filter<N>; COUNT],
    text: &[u8],
    mut at: usize,
) -> Option<usize> {
    if filters.iter().any(|filter| filter.0.is_empty()) {
        return None;
    }
    let is_hit = |hash: Hash| filters.iter().any(|filter| filter.missing(hash) == 0);
    while let Some(batch) = text.get(at..)?.first_chunk::<BATCH_BYTES>() {
        for index in 0..BATCH {
            if is_hit(Hash::of_first::<N>(*batch[index * STRIDE..].first_chunk()?)) {
                return Some(at + index * STRIDE);
            }
        }
        at += BATCH * STRIDE;
    }
    while !is_hit(Hash::of::<N>(text.get(at..)?.first_chunk()?)) {
        at += STRIDE;
    }
    Some(at)
}
