//! The one judge of whether a text is words or random.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::bytes::run_end;
use super::vector::{WINDOW, bits, padded, within};

/// A value's beginning is enough to tell what it is.
const SAMPLE_BYTES: usize = 56;

/// Fewer random characters than this turn up in ordinary identifiers.
const RANDOM_CHARACTERS: usize = 8;

/// Fewer random letters than this read like a word by chance.
const WORDY_LETTERS: usize = 5;

/// For each letter, those that often follow it in English and in identifiers. Together they are
/// 43% of all pairs, and nearly all the pairs in words.
const FOLLOWERS: [u32; 32] = letter_sets([
    "bcdfgiklmnprstuvwxy",
    "aceijlorsuy",
    "acehiklmorstu",
    "adeilnorstu",
    "abcdefgiklmnopqrstvwxy",
    "adefilorstu",
    "aeghilnorsu",
    "aeiortu",
    "abcdefglmnoprstvxz",
    "osu",
    "eils",
    "acdeilnopstuy",
    "abdeimopsuy",
    "acdefgiklnopstuv",
    "abcdfgiklmnoprstuvw",
    "adehiloprstuy",
    "u",
    "acdefgiklmnoprstuvy",
    "acefhiklmoprstuwy",
    "acdefhilmnoprstuwy",
    "abcdefgilmnoprst",
    "aeio",
    "aehinors",
    "ceipt",
    "einopst",
    "ae",
]);

/// A letter counts as its five low bits, which are the same in either case.
const fn letter_sets(lists: [&str; 26]) -> [u32; 32] {
    let (mut sets, mut row) = ([0; 32], 0);
    while row < 26 {
        let mut letters = lists[row].as_bytes();
        while let [letter, rest @ ..] = letters {
            sets[row + 1] |= 1 << (*letter & 31);
            letters = rest;
        }
        row += 1;
    }
    sets
}

/// Whether words often have these two ASCII letters side by side.
fn is_common_pair(first: u8, second: u8) -> bool {
    (FOLLOWERS[usize::from(first & 31)] >> (second & 31)) & 1 == 1
}

/// Whether a run of ASCII letters with a vowel reads like a word. Random text seldom has a run that
/// is `alone` or capitalised, so such a run may have more odd pairs.
fn is_pronounceable(letters: &[u8], alone: bool) -> bool {
    let odd = letters.array_windows().filter(|&&[first, second]| !is_common_pair(first, second));
    let is_capitalised = matches!(letters, [b'A'..=b'Z', b'a'..=b'z', ..]);
    let is_lenient = (alone || is_capitalised) && letters.len() <= 12;
    odd.count() <= if is_lenient { letters.len() / 4 } else { letters.len() / 6 }
}

/// The classes of a value's first bytes, with one bit for each byte.
struct Classes {
    upper: u64,
    lower: u64,
    vowel: u64,
    /// The letters from `a` to `f`, in either case.
    hex: u64,
    digit: u64,
    space: u64,
    /// What names and sentences have between their words.
    breaks: u64,
    foreign: u64,
}

impl Classes {
    #[inline(always)]
    fn of<S: Simd>(simd: S, window: &[u8; WINDOW], length: usize) -> Self {
        let bytes = u8x64::from_slice(simd, window);
        let (small, is) = (bytes | 0x20, |byte: u8| bytes.simd_eq(byte));
        let vowels = small.simd_eq(b'a')
            | small.simd_eq(b'e')
            | small.simd_eq(b'i')
            | small.simd_eq(b'o')
            | small.simd_eq(b'u')
            | small.simd_eq(b'y');
        let breaks = within(bytes, b',', b'/') | is(b'_') | is(b':') | is(b'\'');
        let sample = (1 << length) - 1;
        Self {
            upper: within(bytes, b'A', b'Z').to_bitmask() & sample,
            lower: within(bytes, b'a', b'z').to_bitmask() & sample,
            vowel: vowels.to_bitmask(),
            hex: within(small, b'a', b'f').to_bitmask(),
            digit: within(bytes, b'0', b'9').to_bitmask() & sample,
            space: is(b' ').to_bitmask() & sample,
            breaks: breaks.to_bitmask() & sample,
            foreign: bytes.simd_ge(0x80).to_bitmask() & sample,
        }
    }
}

/// What a value is made of.
#[derive(Clone, Copy, Default)]
pub(crate) struct Texture {
    /// Letters in words.
    word_letters: usize,
    /// Letters outside words.
    other_letters: usize,
    /// The runs that those letters come in.
    fragments: usize,
    pub(crate) digits: usize,
    /// Punctuation that names and sentences don't have.
    pub(crate) symbols: usize,
    pub(crate) spaces: usize,
    /// Punctuation that names and sentences do have.
    breaks: usize,
}

impl Texture {
    pub(crate) fn of(value: &[u8]) -> Self {
        let (mut spare, length) = (None, value.len().min(SAMPLE_BYTES));
        let window = padded(value, &mut spare);
        dispatch!(Level::new(), simd => Self::count(&Classes::of(simd, window, length), window, length))
    }

    #[inline(always)]
    fn count(classes: &Classes, window: &[u8; WINDOW], length: usize) -> Self {
        let Classes { upper, lower, vowel, hex, digit, space, breaks, foreign } = *classes;
        let (letter, count) = (upper | lower, |mask: u64| mask.count_ones() as usize);
        let alnum = letter | digit;
        // The letters that start a hump, as `hump_end` divides them, and those that go on with one.
        let starts = (letter & !(letter << 1)) | (upper & ((lower << 1) | (lower >> 1)));
        let inner = letter & !starts;

        // A hump of under four letters is a word only if it stands alone.
        let (mut words, mut word_letters) = (0, 0);
        for at in bits(starts & (!(alnum << 1) | ((inner >> 1) & (inner >> 2) & (inner >> 3)))) {
            let size = 1 + (inner >> (at + 1)).trailing_ones() as usize;
            let hump = ((1 << size) - 1) << at;
            let alone = ((hump << 1) | (hump >> 1)) & !hump & alnum == 0;
            let is_word = match size {
                ..4 => alone,
                4 | 5 if !alone && (upper >> (at + 1)) & 1 == 1 => false,
                _ => {
                    hump & vowel != 0
                        && (alone || hump & !hex != 0)
                        && is_pronounceable(&window[at..at + size], alone)
                }
            };
            words += usize::from(is_word);
            word_letters += if is_word { size } else { 0 };
        }
        Self {
            word_letters: word_letters + count(foreign),
            other_letters: count(letter) - word_letters,
            fragments: count(starts) - words,
            digits: count(digit),
            symbols: length - count(alnum | space | breaks | foreign),
            spaces: count(space),
            breaks: count(breaks),
        }
    }

    pub(crate) fn letters(self) -> usize {
        self.word_letters + self.other_letters
    }

    /// Words or an identifier, with no digit or symbol.
    pub(crate) fn is_words(self) -> bool {
        self.digits + self.symbols == 0
            && (self.other_letters <= 5
                || self.other_letters <= self.word_letters && self.fragments < 5)
    }

    /// Letters with digits or symbols, or letters that form no words.
    pub(crate) fn is_mixed(self) -> bool {
        self.letters() > 0 && !self.is_words()
    }

    /// Mostly characters that form no words. Dates and numbers have too few letters to count.
    pub(crate) fn is_random(self) -> bool {
        let noise = self.other_letters + self.digits;
        let outweighs =
            noise > self.word_letters || (self.fragments >= 5 && 2 * noise > self.word_letters);
        self.other_letters >= 3 && noise >= RANDOM_CHARACTERS && outweighs && self.spaces == 0
    }

    /// Random, or fragments of letters between symbols, as a generated password is.
    pub(crate) fn is_scrambled(self) -> bool {
        self.is_random() || self.spaces == 0 && self.symbols >= 2 && self.fragments >= 3
    }

    /// Mostly words. This errs towards random, for what a mark has already announced as a token.
    pub(crate) fn is_wordy(self) -> bool {
        self.word_letters >= WORDY_LETTERS
            && 2 * self.word_letters >= 5 * self.other_letters + self.digits / 2
    }

    /// Random, and not a name with a random part.
    pub(crate) fn is_all_random(self) -> bool {
        self.is_random()
            && (self.breaks == 0 || self.other_letters + self.digits >= 2 * self.word_letters)
    }
}

/// The end of the word that starts at `at`: `word`, `Word`, or the `WORD` of `WORDNext`.
fn hump_end(value: &[u8], at: usize) -> usize {
    let capitals = run_end(value, at, |byte| byte.is_ascii_uppercase());
    match capitals - at {
        0 | 1 => run_end(value, capitals, |byte| byte.is_ascii_lowercase()),
        _ => capitals - usize::from(value.get(capitals).is_some_and(u8::is_ascii_lowercase)),
    }
}

/// The parts of a word in camel case. What is no ASCII letter is a part of its own.
pub(crate) fn humps(mut word: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = match word.first()? {
            b'a'..=b'z' | b'A'..=b'Z' => hump_end(word, 0),
            _ => run_end(word, 0, |byte| !byte.is_ascii_alphabetic()),
        };
        word.split_off(..end)
    })
}
