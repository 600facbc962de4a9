//! Sorts the bytes of a window into classes, with one bit for each byte.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

/// A digit, or what people write between the digits of one number.
pub(super) const fn is_numeric(byte: u8) -> bool {
    matches!(byte, b' ' | b'('..=b'9')
}

/// Bit `i` of each mask says whether byte `i` of a window is in that class.
#[derive(Clone, Copy)]
pub(super) struct Classes {
    pub(super) letter: u64,
    pub(super) upper: u64,
    pub(super) digit: u64,
    /// Letters, digits, `_` and `-`.
    pub(super) word: u64,
    /// What [`is_numeric`] accepts.
    pub(super) numeric: u64,
    pub(super) colon: u64,
    /// `@`, `%`, `+`, `~`, a newline, and what may follow a name in another script.
    pub(super) sign: u64,
    /// The first byte of a capital that follows a space and a letter, in any script.
    pub(super) second_capital: u64,
    /// All but letters, ` ,-._` and the zeros that pad a window.
    pub(super) telling: u64,
    pub(super) hyphen: u64,
    pub(super) dot: u64,
    pub(super) dollar: u64,
}

#[inline(always)]
fn within<S: Simd>(bytes: u8x64<S>, low: u8, high: u8) -> mask8x64<S> {
    (bytes - low).simd_le(high - low)
}

/// Each `:` or `=` soon after a letter outside ASCII, and the last byte of each full-width colon.
#[inline(always)]
fn foreign_operators<S: Simd>(bytes: u8x64<S>, foreign: u64) -> u64 {
    let operators = (bytes.simd_eq(b':') | bytes.simd_eq(b'=')).to_bitmask();
    operators & (foreign << 1 | foreign << 2 | foreign << 3 | foreign << 4)
        | bytes.simd_eq(0x9a).to_bitmask() & bytes.simd_eq(0xbc).to_bitmask() << 1
}

/// The first byte of each Latin letter with an accent, and of each Greek or Cyrillic capital.
#[inline(always)]
fn foreign_capitals<S: Simd>(bytes: u8x64<S>) -> u64 {
    let greek_or_cyrillic = (bytes.simd_eq(0xce) | bytes.simd_eq(0xd0)).to_bitmask();
    let latin = within(bytes, 0xc3, 0xc5).to_bitmask();
    latin | (greek_or_cyrillic & (within(bytes, 0x80, 0xaf).to_bitmask() >> 1))
}

impl Classes {
    #[inline(always)]
    pub(super) fn of<S: Simd>(simd: S, window: &[u8]) -> Self {
        let bytes = u8x64::from_slice(simd, &window[..64]);
        let (letter, digit) = (within(bytes | 0x20, b'a', b'z'), within(bytes, b'0', b'9'));
        let (space, hyphen) = (bytes.simd_eq(b' '), bytes.simd_eq(b'-'));
        let underscore = bytes.simd_eq(b'_');
        let (upper, foreign) =
            (within(bytes, b'A', b'Z').to_bitmask(), bytes.simd_ge(0x80).to_bitmask());
        let (mut sign, mut capital) = (
            (bytes.simd_eq(b'%')
                | bytes.simd_eq(b'@')
                | bytes.simd_eq(b'\n')
                | bytes.simd_eq(b'+')
                | bytes.simd_eq(b'~'))
            .to_bitmask(),
            upper,
        );
        if foreign != 0 {
            sign |= foreign_operators(bytes, foreign);
            capital |= foreign_capitals(bytes);
        }
        let small = (letter.to_bitmask() & !upper) | foreign;
        Self {
            letter: letter.to_bitmask(),
            upper,
            second_capital: capital & (space.to_bitmask() << 1) & (small << 2),
            digit: digit.to_bitmask(),
            word: (letter | digit | hyphen | underscore).to_bitmask(),
            numeric: (within(bytes, b'(', b'9') | space).to_bitmask(),
            colon: bytes.simd_eq(b':').to_bitmask(),
            sign,
            telling: !(letter | space | underscore | within(bytes, b',', b'.') | bytes.simd_eq(0))
                .to_bitmask(),
            hyphen: hyphen.to_bitmask(),
            dollar: bytes.simd_eq(b'$').to_bitmask(),
            dot: bytes.simd_eq(b'.').to_bitmask(),
        }
    }
}
