//! Sorts the bytes of a window into classes, with one bit for each byte.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::text::vector::{WINDOW, run_ends, within};

/// The shortest value that is looked for in a sentence in another script.
pub(super) const ASCII_WORD: usize = 6;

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
    /// What digests and UUIDs are written in: digits, `a` to `f`, and `-`.
    pub(super) hex: u64,
    /// What [`is_numeric`] accepts.
    pub(super) numeric: u64,
    pub(super) colon: u64,
    /// `@`, `$`, `%`, `+`, `~`, and what may follow a name in another script.
    pub(super) sign: u64,
    /// Newlines and carriage returns.
    pub(super) line_break: u64,
    /// The first byte of a capital, in any script, that follows a small letter and a space and that
    /// no capital follows.
    pub(super) second_capital: u64,
    /// The byte at which ASCII text with no space becomes [`ASCII_WORD`] bytes long, if it follows
    /// another script at once or after one space.
    pub(super) ascii_words: u64,
}

/// Each `:` or `=` soon after a letter outside ASCII, and the last byte of each full-width colon.
#[inline(always)]
fn foreign_operators<S: Simd>(bytes: u8x64<S>, colon: u64, foreign: u64) -> u64 {
    let operators = colon | bytes.simd_eq(b'=').to_bitmask();
    let after_foreign = (foreign << 1) | (foreign << 2) | (foreign << 3) | (foreign << 4);
    let wide_colons = bytes.simd_eq(0x9a).to_bitmask() & (bytes.simd_eq(0xbc).to_bitmask() << 1);
    (operators & after_foreign) | wide_colons
}

/// The first byte of each capital with an accent or in Greek or Cyrillic, and of the letters of
/// Latin Extended-A, where capitals and small letters alternate. It may also be the window's last.
#[inline(always)]
fn foreign_capitals<S: Simd>(bytes: u8x64<S>) -> u64 {
    let before = |low, high| (within(bytes, low, high).to_bitmask() >> 1) | (1 << (WINDOW - 1));
    let latin = bytes.simd_eq(0xc3).to_bitmask() & before(0x80, 0x9e);
    let greek_or_cyrillic = (bytes.simd_eq(0xce) | bytes.simd_eq(0xd0)).to_bitmask();
    latin | within(bytes, 0xc4, 0xc5).to_bitmask() | (greek_or_cyrillic & before(0x80, 0xaf))
}

impl Classes {
    #[inline(always)]
    pub(super) fn of<S: Simd>(simd: S, window: &[u8]) -> Self {
        let bytes = u8x64::from_slice(simd, &window[..WINDOW]);
        let (letters, digits) = (within(bytes | 0x20, b'a', b'z'), within(bytes, b'0', b'9'));
        let (spaces, hyphens) = (bytes.simd_eq(b' '), bytes.simd_eq(b'-'));
        let signs = within(bytes, b'$', b'%')
            | bytes.simd_eq(b'@')
            | bytes.simd_eq(b'+')
            | bytes.simd_eq(b'~');
        let masks = [
            letters.to_bitmask(),
            within(bytes, b'A', b'Z').to_bitmask(),
            digits.to_bitmask(),
            (letters | digits | hyphens | bytes.simd_eq(b'_')).to_bitmask(),
            (digits | hyphens | within(bytes, b'a', b'f')).to_bitmask(),
            (within(bytes, b'(', b'9') | spaces).to_bitmask(),
            bytes.simd_eq(b':').to_bitmask(),
            signs.to_bitmask(),
            (bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r')).to_bitmask(),
            spaces.to_bitmask(),
            bytes.simd_ge(0x80).to_bitmask(),
        ];
        // Left to see where the masks come from, the compiler keeps them in vectors past a branch,
        // and takes those apart a byte at a time.
        let [letter, upper, digit, word, hex, numeric, colon, mut sign, line_break, space, foreign] =
            std::hint::black_box(masks);
        let after_word = (space << 1) & (((letter & !upper) | foreign) << 2);
        let mut second_capital = after_word & upper & !(upper >> 1);
        let mut ascii_words = 0;
        if foreign != 0 {
            sign |= foreign_operators(bytes, colon, foreign);
            second_capital |= after_word & foreign_capitals(bytes);
            let lead = foreign | (space & (foreign << 1));
            ascii_words =
                run_ends(within(bytes, b'!', b'~').to_bitmask(), ASCII_WORD) & (lead << ASCII_WORD);
        }
        Self {
            letter,
            upper,
            digit,
            word,
            hex,
            numeric,
            colon,
            sign,
            line_break,
            second_capital,
            ascii_words,
        }
    }
}
