//! The one pass over a text. It finds the few places where a rule could match, so that the rules
//! run only there.

mod classes;
mod prefixes;

use std::ops::Range;

use classes::{Classes, is_numeric};
use fearless_simd::{Level, Simd, dispatch};
use prefixes::HEAD;
pub(crate) use prefixes::{Prefixes, whole_word};

use crate::text::bytes::{is_word, run_end, run_start};

/// The shortest word that may be a token without a known prefix.
const LONG_WORD: usize = 16;

/// The shortest number that may be personal data or an address: `1.1.1.1`.
const LONG_NUMBER: usize = 7;

/// The letters at the end of a word that are looked up, for names such as `PGPASSWORD`.
const ENDING: usize = 4;

/// The bytes that are classified at once: one for each bit of a mask.
pub(crate) const WINDOW: usize = 64;

/// How much of a window repeats the previous one, to look behind.
const OVERLAP: usize = LONG_WORD;

/// Letters in a row that may be random, and so are no plain word.
const LONG_LETTERS: usize = 14;

/// The rules, by the kind of place at which they start. Each kind arrives in the order of the text.
pub(crate) trait Anchors {
    /// A place where one of the prefixes may stand: the start of a word, of a hump in camel case
    /// or of letters after a digit, or the last [`ENDING`] letters of a longer word, or a `$`.
    fn word(&mut self, at: usize);
    /// One of `@`, `%`, `+`, `~` or a newline, or an operator that may follow a name in another script.
    fn sign(&mut self, at: usize);
    /// A capital after a space and a small letter, as in `Ada Fenn`.
    fn second_capital(&mut self, at: usize);
    /// A whole run of [`LONG_WORD`] or more word bytes.
    fn long_word(&mut self, word: Range<usize>);
    /// A whole run of numeric bytes, from its first digit to its last, of [`LONG_NUMBER`] or more.
    fn number(&mut self, number: Range<usize>);
    /// A whole run of hex digits, colons and dots with `::` or three colons close together.
    fn colons(&mut self, run: Range<usize>);
}

/// Whether `text` is only a few plain words, none of which may start one of `prefixes`.
#[inline]
pub(crate) fn is_plain<T: Copy>(level: Level, text: &[u8], prefixes: &Prefixes<T>) -> bool {
    // A text that ends in a digit or a symbol is turned away at once.
    if text.len() >= WINDOW
        || !text.last().is_none_or(|last| last.is_ascii_alphabetic() || *last == b'.')
    {
        return false;
    }
    let mut window = [0; WINDOW + HEAD];
    window[..text.len()].copy_from_slice(text);
    dispatch!(level, simd => {
        let classes = Classes::of(simd, &window);
        is_plain_words(&classes) && prefix_starts(&classes, &window, prefixes, u64::MAX) == 0
    })
}

/// Reports each anchor in `text`.
#[inline]
pub(crate) fn find<T: Copy>(
    level: Level,
    text: &[u8],
    prefixes: &Prefixes<T>,
    anchors: &mut impl Anchors,
) {
    let mut pass = Pass { text, prefixes, anchors, number_end: 0, colons_end: 0 };
    dispatch!(level, simd => pass.run(simd));
}

struct Pass<'a, T, A> {
    text: &'a [u8],
    prefixes: &'a Prefixes<T>,
    anchors: &'a mut A,
    /// Where the last run of each kind ended, so that none is measured twice.
    number_end: usize,
    colons_end: usize,
}

#[inline(always)]
fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(bit as usize)
    })
}

/// The bits that end `length` set bits in a row, for a length from 4 to 16.
#[inline(always)]
fn run_ends(mask: u64, length: usize) -> u64 {
    let two = mask & mask << 1;
    let four = two & two << 2;
    if length <= 8 {
        return four & four << (length - 4);
    }
    let eight = four & four << 4;
    eight & eight << (length - 8)
}

/// The bits that come one to five places after a set bit: as far as one IPv6 group reaches.
#[inline(always)]
fn soon_after(mask: u64) -> u64 {
    let two = mask << 1 | mask << 2;
    two | two << 2 | mask << 5
}

/// Whether a window holds only short words and pauses: no digit, symbol, option, hump or name. Many
/// strings of a structured log have none.
#[inline(always)]
fn is_plain_words(classes: &Classes) -> bool {
    let Classes { letter, upper, word, telling, hyphen, dot, .. } = *classes;
    if telling | classes.second_capital != 0 {
        return false;
    }
    // Left to see where these masks come from, the compiler shifts them a byte at a time.
    let [letter, upper, word, hyphen, dot] =
        std::hint::black_box([letter, upper, word, hyphen, dot]);
    let long = run_ends(word, LONG_WORD) | run_ends(letter, LONG_LETTERS);
    // `aabb.ccdd.eeff` is a hardware address.
    let groups = dot & dot << 5;
    groups | upper & letter << 1 | hyphen & !(letter << 1) | long == 0
}

/// The places among the `fresh` ones at which one of `prefixes` may stand.
#[inline(always)]
fn prefix_starts<T: Copy>(
    classes: &Classes,
    window: &[u8; WINDOW + HEAD],
    prefixes: &Prefixes<T>,
    fresh: u64,
) -> u64 {
    let Classes { letter, upper, digit, numeric, colon, dollar, .. } = *classes;
    let (alnum, lower) = (letter | digit, letter & !upper);
    let humps = upper & (lower << 1 | lower >> 1) | letter & digit << 1 & letter >> 2;
    let endings = (run_ends(letter, ENDING + 1) << 1 & !letter) >> ENDING;
    // No literal starts like the parts of a date or a time, of which logs are full.
    let numbers = digit & digit >> 1 & (numeric & !digit | colon) >> 2;
    let words = alnum & !(alnum << 1) & !numbers | humps & letter >> 1 | endings | dollar;
    bits(words & fresh).fold(0, |hits, bit| hits | prefixes.may_start(&window[bit..]) << bit)
}

impl<T: Copy, A: Anchors> Pass<'_, T, A> {
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S) {
        let (mut base, mut fresh) = (0, u64::MAX);
        // Words are judged by the bytes after them, so the last few wait for the next window.
        let mut fresh_words = u64::MAX;
        let mut padded;
        loop {
            let rest = &self.text[base..];
            let window: &[u8; WINDOW + HEAD] = if let Some(window) = rest.first_chunk() {
                window
            } else {
                padded = [0; _];
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            };
            let (classes, is_last) = (Classes::of(simd, window), rest.len() < WINDOW);
            self.words(
                &classes,
                window,
                base,
                if is_last { fresh_words } else { fresh_words & u64::MAX >> ENDING },
            );
            self.others(&classes, base, fresh);
            if is_last {
                return;
            }
            base += WINDOW - OVERLAP;
            (fresh, fresh_words) = (u64::MAX << OVERLAP, u64::MAX << (OVERLAP - ENDING));
        }
    }

    #[inline(always)]
    fn words(&mut self, classes: &Classes, window: &[u8; WINDOW + HEAD], base: usize, fresh: u64) {
        for bit in bits(prefix_starts(classes, window, self.prefixes, fresh)) {
            self.anchors.word(base + bit);
        }
        for bit in bits(classes.second_capital & fresh) {
            self.anchors.second_capital(base + bit);
        }
    }

    #[inline(always)]
    fn others(&mut self, classes: &Classes, base: usize, fresh: u64) {
        let Classes { word, digit, numeric, colon, sign, .. } = *classes;
        for bit in bits(sign & fresh) {
            self.anchors.sign(base + bit);
        }
        for bit in bits(run_ends(word, LONG_WORD) & !(word << LONG_WORD) & fresh) {
            let end = self.end_of_run(word, base, bit, is_word);
            self.anchors.long_word(base + bit + 1 - LONG_WORD..end);
        }
        // Adding its first digit to a run carries past the run's end, and clears the way there.
        let from_digit = (numeric ^ numeric.wrapping_add(digit) | digit) & numeric;
        let from_digit = from_digit | if base > 0 { numeric & !numeric.wrapping_add(1) } else { 0 };
        let mut numbers = run_ends(from_digit, LONG_NUMBER) & digit & fresh;
        while numbers != 0 {
            let bit = numbers.trailing_zeros() as usize;
            numbers &= numeric.wrapping_add(1 << bit);
            if base + bit >= self.number_end {
                self.number(numeric, base, bit);
            }
        }
        for bit in bits(colon & (colon << 1 | soon_after(colon & soon_after(colon))) & fresh) {
            if base + bit >= self.colons_end {
                self.colons(base + bit);
            }
        }
    }

    /// The end of the run at `bit`, from its `mask` as far as the window goes.
    #[inline(always)]
    fn end_of_run(&self, mask: u64, base: usize, bit: usize, accept: impl Fn(u8) -> bool) -> usize {
        match !mask >> bit {
            0 => run_end(self.text, base + WINDOW, accept),
            after => base + bit + after.trailing_zeros() as usize,
        }
    }

    #[inline(always)]
    fn number(&mut self, numeric: u64, base: usize, bit: usize) {
        let start = match (!numeric & ((1 << bit) - 1)).checked_ilog2() {
            Some(before) => base + before as usize + 1,
            None => run_start(self.text, base, is_numeric),
        };
        self.number_end = self.end_of_run(numeric, base, bit, is_numeric);
        let not_digit = |byte: u8| !byte.is_ascii_digit();
        let number =
            run_end(self.text, start, not_digit)..run_start(self.text, self.number_end, not_digit);
        if number.len() >= LONG_NUMBER {
            self.anchors.number(number);
        }
    }

    #[inline(never)]
    fn colons(&mut self, at: usize) {
        let is_address = |byte: u8| byte.is_ascii_hexdigit() || byte == b':' || byte == b'.';
        self.colons_end = run_end(self.text, at, is_address);
        self.anchors.colons(run_start(self.text, at, is_address)..self.colons_end);
    }
}

#[cfg(test)]
mod tests;
