//! A set of words as a table of their hashes. The build script writes it, and it is searched where
//! it lies.
//!
//! A word that isn't in the set passes for one that is about once in a billion times.

/// 2⁶⁴ over the golden ratio. The build script compiles this file too, so it can import nothing.
const MULTIPLIER: u128 = 0x9e37_79b9_7f4a_7c15;

/// An empty slot is zero.
pub(super) type Slot = [u8; 4];

/// The slot in which `word` is, or else the empty one where it belongs, and what it holds there.
/// ASCII letters count as small ones.
#[inline]
pub(super) fn place(table: &[Slot], word: &[u8]) -> (usize, Slot) {
    let mix = |hash: u64, bytes: [u8; 8]| {
        let small = u64::from_le_bytes(bytes.map(|byte| byte.to_ascii_lowercase()));
        let product = u128::from(hash ^ small) * MULTIPLIER;
        product as u64 ^ (product >> 64) as u64
    };
    let (chunks, rest) = word.as_chunks();
    let last = rest.iter().fold(0, |last: u64, &byte| (last << 8) | u64::from(byte));
    let hash = mix(chunks.iter().copied().fold(0x243f_6a88_85a3_08d3, mix), last.to_le_bytes());
    let entry = (hash as u32).max(1).to_le_bytes();
    let mut at = (((hash >> 32) * table.len() as u64) >> 32) as usize;
    while table[at] != entry && table[at] != [0; 4] {
        at = if at + 1 == table.len() { 0 } else { at + 1 };
    }
    (at, entry)
}
