//! Tests of 64 bytes at once. Each gives a mask, whose bit `i` stands for byte `i`.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

/// The bytes that are tested at once.
pub(crate) const WINDOW: usize = 64;

/// 2^64 divided by the golden ratio. Multiplying by it spreads a number over the highest bits.
pub(crate) const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The bytes from `low` to `high`.
#[inline(always)]
pub(crate) fn within<S: Simd>(bytes: u8x64<S>, low: u8, high: u8) -> mask8x64<S> {
    // Shifted so that `low` is the least signed byte, the range takes one comparison.
    let shifted: fearless_simd::i8x64<S> = (bytes + 0x80_u8.wrapping_sub(low)).bitcast();
    shifted.simd_lt((high - low).wrapping_add(0x81) as i8)
}

/// The first `N` bytes of `text`. If it has fewer, they are copied into `spare`, before zeros.
#[inline(always)]
pub(crate) fn padded<'a, const N: usize>(
    text: &'a [u8],
    spare: &'a mut Option<[u8; N]>,
) -> &'a [u8; N] {
    text.first_chunk().unwrap_or_else(|| {
        let copy = spare.insert([0; N]);
        copy[..text.len()].copy_from_slice(text);
        copy
    })
}

/// The numbers of the bits that are set, from the lowest.
#[inline(always)]
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(bit as usize)
    })
}

/// The bits that end `length` set bits in a row, for a length from 4 to 16.
#[inline(always)]
pub(crate) fn run_ends(mask: u64, length: usize) -> u64 {
    let two = mask & (mask << 1);
    let four = two & (two << 2);
    if length <= 8 {
        return four & (four << (length - 4));
    }
    let eight = four & (four << 4);
    eight & (eight << (length - 8))
}

/// Each run of bits in `mask`, from its first bit in `starts` on. `starts` is a part of `mask`.
#[inline(always)]
pub(crate) fn runs_from(mask: u64, starts: u64) -> u64 {
    // Adding a bit to a run carries past the run's end, and clears the way there.
    ((mask ^ mask.wrapping_add(starts)) | starts) & mask
}
