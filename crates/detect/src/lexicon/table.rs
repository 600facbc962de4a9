//! A set of words as a table of their hashes. The build script writes it, and it is searched where
//! it lies.
//!
//! A word that isn't in the set passes for one that is about once in a billion times.

/// An empty slot is zero.
pub(super) type Slot = [u8; 4];

/// The slot in which `word` is, or else the empty one where it belongs, and what it holds there.
/// ASCII letters count as small ones.
#[inline]
pub(super) fn place(table: &[Slot], word: &[u8]) -> (usize, Slot) {
    let mix = |hash: u64, byte: &u8| {
        (hash.rotate_left(23) ^ u64::from(byte.to_ascii_lowercase()))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    let hash = word.iter().fold(1, mix);
    let entry = ((hash ^ hash >> 29) as u32).max(1).to_le_bytes();
    let mut at = (((hash >> 32) * table.len() as u64) >> 32) as usize;
    while table[at] != entry && table[at] != [0; 4] {
        at = if at + 1 == table.len() { 0 } else { at + 1 };
    }
    (at, entry)
}
