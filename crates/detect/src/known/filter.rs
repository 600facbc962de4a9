//! Turns away nearly every place of a text at which no known value can stand.

/// A byte for the hash of each of a set of grams, which are `N` bytes in a row. A gram sets one bit
/// of its byte. Whether the byte is zero is tested first, since that takes half the steps.
#[derive(Clone, Default)]
pub(super) struct Filter<const N: usize>(Vec<u8>);

/// At most 3% of the places get past the first test by chance, and an eighth of those the second.
const BYTES_PER_GRAM: usize = 32;
/// How many places are tested with one branch.
const BATCH: usize = 8;
/// What a batch reads, with up to three bytes from one place to the next, and eight at each.
const BATCH_BYTES: usize = (BATCH - 1) * 3 + 8;

/// The multiplier pushes out all but the first `N` bytes.
#[inline(always)]
fn mix<const N: usize>(bytes: u64) -> u64 {
    bytes.wrapping_mul(0x9e37_79b9_7f4a_7c15 << (64 - 8 * N))
}

/// The number of a gram's byte, before it is cut to the size of a filter.
#[inline(always)]
fn place(mixed: u64) -> usize {
    (mixed >> 40) as usize
}

/// The number of its bit in that byte.
#[inline(always)]
fn bit(mixed: u64) -> u64 {
    mixed >> 61
}

#[inline(always)]
fn mixed<const N: usize>(gram: &[u8; N]) -> u64 {
    let mut bytes = [0; 8];
    bytes[..N].copy_from_slice(gram);
    mix::<N>(u64::from_le_bytes(bytes))
}

#[inline(always)]
pub(super) fn hash<const N: usize>(gram: &[u8; N]) -> usize {
    place(mixed(gram))
}

impl<const N: usize> Filter<N> {
    /// A filter for this many grams, which is a power of two.
    pub(super) fn new(grams: usize) -> Self {
        Self(vec![0; grams * BYTES_PER_GRAM])
    }

    pub(super) fn insert(&mut self, gram: &[u8; N]) {
        let last = self.0.len() - 1;
        self.0[hash(gram) & last] |= 1 << bit(mixed(gram));
    }

    /// False for nearly every gram that wasn't inserted.
    #[inline(always)]
    pub(super) fn may_hold(&self, gram: &[u8; N]) -> bool {
        self.may_hold_any([gram])
    }

    #[inline(always)]
    pub(super) fn may_hold_any<const COUNT: usize>(&self, grams: [&[u8; N]; COUNT]) -> bool {
        let Some(last) = self.0.len().checked_sub(1) else { return false };
        let bits = grams.map(|gram| u32::from(self.0[hash(gram) & last]) >> bit(mixed(gram)));
        bits.iter().fold(0, |any, bit| any | bit) & 1 == 1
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
    let is_quiet = |batch: &[u8; BATCH_BYTES]| {
        let bytes = (0..BATCH).map(|index| {
            let gram = batch[index * STRIDE..].first_chunk();
            let place = place(mix::<N>(gram.map_or(0, |gram| u64::from_le_bytes(*gram))));
            filters.iter().fold(0, |any, filter| any | filter.0[place & (filter.0.len() - 1)])
        });
        bytes.fold(0, |any, byte| any | byte) == 0
    };
    loop {
        let mut rest = text.get(at..)?;
        while rest.first_chunk().is_some_and(is_quiet) {
            rest = &rest[BATCH * STRIDE..];
        }
        // The end of the text is tested in one batch too, which starts a few places earlier.
        let back = BATCH_BYTES.saturating_sub(rest.len()).next_multiple_of(STRIDE);
        at = text.len() - rest.len();
        let last =
            at.checked_sub(back).filter(|_| back > 0).and_then(|at| text[at..].first_chunk());
        if last.is_some_and(is_quiet) {
            at = at.max(at - back + BATCH * STRIDE);
        }
        for _ in 0..BATCH {
            let gram = text.get(at..)?.first_chunk()?;
            if filters.iter().fold(false, |any, filter| any | filter.may_hold(gram)) {
                return Some(at);
            }
            at += STRIDE;
        }
    }
}
