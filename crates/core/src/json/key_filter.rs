//! Tells cheaply that an object has no key twice.

/// A Bloom filter of one object's keys, by their length and their first eight bytes.
#[derive(Default)]
pub(super) struct KeyFilter([u64; 2]);

impl KeyFilter {
    /// Adds the key that is the first `length` bytes of `text`, with its closing quote.
    #[inline(always)]
    pub(super) fn may_have_had(&mut self, text: &[u8], length: usize) -> bool {
        let Some(bytes) = text.first_chunk() else { return true };
        let head = u64::from_le_bytes(*bytes);
        let head = head << (8 * 8_usize.saturating_sub(length));
        let hash = (head ^ length as u64).wrapping_mul(crate::HASH_MULTIPLIER);
        let bits = [1 << (hash >> 58), 1 << ((hash >> 52) & 63)];
        let before = self.0;
        self.0 = [before[0] | bits[0], before[1] | bits[1]];
        self.0 == before
    }
}
