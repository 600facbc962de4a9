//! The one pass over a text. It finds the few places where a rule could match, so that the rules
//! run only there.

pub(crate) mod breaks;
mod classes;
pub(crate) mod prefixes;
mod windows;

use std::ops::Range;

use classes::{ASCII_WORD, is_numeric};
use fearless_simd::{Level, dispatch};
use prefixes::Prefixes;
use windows::{LONG_NUMBER, LONG_WORD, WINDOWS, Window};

use crate::text::bytes::{is_word, run_end, run_start};
use crate::text::vector::{WINDOW, bits};

/// The rules, by the kind of place at which they start. Each kind arrives in the order of the text.
pub(crate) trait Anchors {
    /// The next anchors are in the window at `base`, or in runs that reach into it. `line_breaks`
    /// has a bit for each of its newlines and carriage returns that no earlier window had.
    fn window(&mut self, base: usize, line_breaks: u64);
    /// A place where one of the prefixes may stand: the start of a word, of a hump in camel case
    /// or of letters after a digit, the last four letters of a longer word or before a hump, or a `$`.
    fn word(&mut self, at: usize);
    /// One of `@`, `$`, `%`, `+` and `~`, or an operator that may follow a name in another script.
    fn sign(&mut self, at: usize);
    /// A capital after a space and a small letter, as in `Ada Fenn`.
    fn second_capital(&mut self, at: usize);
    /// The start of [`ASCII_WORD`] or more bytes of ASCII, just after text in another script.
    fn ascii_word(&mut self, at: usize);
    /// A whole run of [`LONG_WORD`] or more word bytes.
    fn long_word(&mut self, word: Range<usize>);
    /// A whole run of numeric bytes, from its first digit to its last, of [`LONG_NUMBER`] or more.
    /// One that is only a date or a piece of a digest may be left out.
    fn number(&mut self, number: Range<usize>);
    /// A whole run of hex digits, colons and dots, with three colons close together or with `::`
    /// near a digit.
    fn colons(&mut self, run: Range<usize>);
}

/// Reports each anchor in `text`.
#[inline]
pub(crate) fn find<T: Copy>(
    level: Level,
    text: &[u8],
    prefixes: &Prefixes<T>,
    anchors: &mut impl Anchors,
) {
    let mut pass = Pass { text, anchors, number_end: 0, colons_end: 0 };
    let (mut windows, mut next) = ([Window::default(); WINDOWS], Some(0));
    while let Some(base) = next {
        let count;
        (count, next) =
            dispatch!(level, simd => windows::mark(simd, text, base, prefixes, &mut windows));
        windows[..count].iter().for_each(|window| pass.report(window));
    }
}

struct Pass<'a, A> {
    text: &'a [u8],
    anchors: &'a mut A,
    /// Where the last run of each kind ended, so that none is measured twice.
    number_end: usize,
    colons_end: usize,
}

impl<A: Anchors> Pass<'_, A> {
    #[inline(always)]
    fn report(&mut self, window: &Window) {
        let base = window.base;
        self.anchors.window(base, window.line_breaks);
        bits(window.words).for_each(|bit| self.anchors.word(base + bit));
        bits(window.second_capitals).for_each(|bit| self.anchors.second_capital(base + bit));
        bits(window.ascii_words)
            .for_each(|bit| self.anchors.ascii_word(base + bit + 1 - ASCII_WORD));
        bits(window.signs).for_each(|bit| self.anchors.sign(base + bit));
        for bit in bits(window.long_words) {
            let end = self.end_of_run(window.word, base, bit, is_word);
            self.anchors.long_word(base + bit + 1 - LONG_WORD..end);
        }
        let mut numbers = window.numbers;
        while numbers != 0 {
            let bit = numbers.trailing_zeros() as usize;
            numbers &= window.numeric.wrapping_add(1 << bit);
            if base + bit >= self.number_end {
                self.number(window.numeric, base, bit);
            }
        }
        for bit in bits(window.colons) {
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

    #[inline(never)]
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
