//! Turns away nearly every place of a text at which no known value can stand.

/// A flag for the hash of each of a set of grams, which are `N` bytes in a row.
#[derive(Clone, Default)]
pub(super) struct Filter<const N: usize>(Vec<bool>);

/// At most 3% of the places get past by chance, and twice the flags are no faster. A byte
/// is tested in half the steps of a bit.
const FLAGS_PER_GRAM: usize = 32;

/// How many places are tested with one branch.
const BATCH: usize = 4;

/// The multiplier pushes out all but the first `N` bytes.
#[inline(always)]
fn mix<const N: usize>(bytes: u64) -> usize {
    (bytes.wrapping_mul(0x9e37_79b9_7f4a_7c15 << (64 - 8 * N)) >> 40) as usize
}

#[inline(always)]
pub(super) fn hash<const N: usize>(gram: &[u8; N]) -> usize {
    let mut bytes = [0; 8];
    bytes[..N].copy_from_slice(gram);
    mix::<N>(u64::from_le_bytes(bytes))
}

impl<const N: usize> Filter<N> {
    /// A filter for this many grams, which is a power of two.
    pub(super) fn new(grams: usize) -> Self {
        Self(vec![false; grams * FLAGS_PER_GRAM])
    }

    pub(super) fn insert(&mut self, gram: &[u8; N]) {
        let last = self.0.len() - 1;
        self.0[hash(gram) & last] = true;
    }

    /// False for nearly every gram that wasn't inserted.
    #[inline(always)]
    pub(super) fn may_hold(&self, gram: &[u8; N]) -> bool {
        self.0.get(hash(gram) & self.0.len().wrapping_sub(1)) == Some(&true)
    }

    /// The first place that may hold a gram, among `at` and every `STRIDE`th after it.
    #[inline(always)]
    pub(super) fn next<const STRIDE: usize>(&self, text: &[u8], mut at: usize) -> Option<usize> {
        let last = self.0.len().checked_sub(1)?;
        let flags = &self.0[..=last];
        let test = |bytes: &[u8]| {
            bytes.first_chunk().is_some_and(|it| flags[mix::<N>(u64::from_le_bytes(*it)) & last])
        };
        let mut rest = text.get(at..)?;
        while rest.len() >= BATCH * STRIDE + 8
            && !(0..BATCH).fold(false, |any, place| any | test(&rest[place * STRIDE..]))
        {
            rest = &rest[BATCH * STRIDE..];
        }
        at = text.len() - rest.len();
        while !flags[hash::<N>(text.get(at..)?.first_chunk()?) & last] {
            at += STRIDE;
        }
        Some(at)
    }
}
