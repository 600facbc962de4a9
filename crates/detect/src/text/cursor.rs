//! The one way in which a syntax reads: a line at a time, and at a cost that is counted.

use std::cell::Cell;
use std::ops::{Deref, Range};

use super::bytes::{byte_at, is_blank, line_end, run_end, run_start};

/// How many bytes the rules may look at for each byte of a line, and for any line. Ordinary text
/// needs under five.
const PER_BYTE: usize = 16;
const PER_LINE: usize = 8 << 10;

/// Counts the bytes that readers look at. Once a line's allowance is spent, every search in it comes
/// to its end at once, and the line has to be masked.
#[derive(Debug)]
pub(crate) struct Budget {
    /// What is left of the allowance. It is spent once this is negative.
    left: Cell<i64>,
    /// What has been looked at is this, less what is left.
    granted: Cell<i64>,
}

/// More than any text takes.
const UNLIMITED: i64 = i64::MAX / 4;

impl Default for Budget {
    fn default() -> Self {
        Self { left: Cell::new(UNLIMITED), granted: Cell::new(UNLIMITED) }
    }
}

impl Budget {
    #[inline]
    pub(crate) fn charge(&self, bytes: usize) {
        self.left.set(self.left.get() - bytes as i64);
    }

    pub(crate) fn spent(&self) -> usize {
        (self.granted.get() - self.left.get()) as usize
    }

    #[inline]
    pub(crate) fn is_spent(&self) -> bool {
        self.left.get() < 0
    }

    /// Replaces what is left, and returns that.
    #[inline]
    fn grant(&self, allowance: i64) -> i64 {
        let left = self.left.replace(allowance);
        self.granted.set(self.granted.get() + allowance - left);
        left
    }

    /// Starts the allowance of a line.
    #[inline]
    pub(crate) fn allow(&self, line: Line<'_>) {
        self.grant((PER_BYTE * (line.end() - line.start) + PER_LINE) as i64);
    }

    /// Does work that is linear by itself, or has allowances of its own, apart from the current line's.
    #[inline]
    pub(crate) fn uncharged<T>(&self, work: impl FnOnce() -> T) -> T {
        let left = self.grant(UNLIMITED);
        let result = work();
        self.grant(left);
        result
    }
}

/// One line of a text, without its line break. Offsets are those of the whole text.
///
/// As a slice it is the text up to the line's end, so no reader can see a later line. That is why a
/// text gives the same findings whether it arrives whole or line by line.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    text: &'a [u8],
    pub(crate) start: usize,
    budget: &'a Budget,
}

impl<'a> Line<'a> {
    /// The line of `text` that starts at `start`.
    #[inline]
    pub(crate) fn new(text: &'a [u8], start: usize, budget: &'a Budget) -> Self {
        Self { text: &text[..line_end(text, start)], start, budget }
    }

    /// All of `text` from `start` on, as one line.
    #[inline]
    pub(crate) fn rest(text: &'a [u8], start: usize, budget: &'a Budget) -> Self {
        Self { text, start, budget }
    }

    pub(crate) fn end(self) -> usize {
        self.text.len()
    }

    /// The line's own bytes.
    pub(crate) fn bytes(self) -> &'a [u8] {
        &self.text[self.start..]
    }

    pub(crate) fn get(self, range: Range<usize>) -> &'a [u8] {
        &self.text[range]
    }

    /// The byte at `at`, or zero past the end.
    #[inline]
    pub(crate) fn byte(self, at: usize) -> u8 {
        byte_at(self.text, at)
    }

    /// The line up to `at`.
    #[inline]
    pub(crate) fn before(self, at: usize) -> &'a [u8] {
        &self.text[self.start..at]
    }

    /// The line from `at` on, which may be past its end.
    #[inline]
    pub(crate) fn after(self, at: usize) -> &'a [u8] {
        self.text.get(at..).unwrap_or_default()
    }

    /// The same line, cut off at `end`.
    #[inline]
    pub(crate) fn up_to(self, end: usize) -> Self {
        Self { text: &self.text[..end.min(self.text.len())], ..self }
    }

    /// The same line, as if it started at `start`.
    #[inline]
    pub(crate) fn from(self, start: usize) -> Self {
        Self { start: start.clamp(self.start, self.end()), ..self }
    }

    /// Where the run of accepted bytes that starts at `from` ends.
    #[inline]
    pub(crate) fn run(self, from: usize, accept: impl Fn(u8) -> bool) -> usize {
        if self.budget.is_spent() || from >= self.end() {
            return self.end();
        }
        let end = run_end(self.text, from, accept);
        self.budget.charge(end - from);
        end
    }

    /// Where the run of accepted bytes that ends at `to` starts.
    #[inline]
    pub(crate) fn run_back(self, to: usize, accept: impl Fn(u8) -> bool) -> usize {
        if self.budget.is_spent() {
            return self.start;
        }
        let start = self.start + run_start(self.bytes(), to - self.start, accept);
        self.budget.charge(to - start);
        start
    }

    /// Skips tabs and spaces, also the no-break ones of text that was pasted or is in French.
    #[inline]
    pub(crate) fn blanks(self, from: usize) -> usize {
        let mut at = self.run(from, is_blank);
        while let [0xc2, 0xa0, ..] = self.after(at) {
            at = self.run(at + 2, is_blank);
        }
        at
    }

    /// Where the next `needle` starts.
    pub(crate) fn find(self, from: usize, needle: &[u8]) -> Option<usize> {
        // Setting up a search for the whole needle would take longer than most lines do.
        let (rest, first) = (self.unread(from), *needle.first()?);
        let found = memchr::memchr_iter(first, rest).find(|&at| rest[at..].starts_with(needle));
        self.charge(found.unwrap_or(rest.len()));
        found.map(|length| from + length)
    }

    /// Where the next of these two bytes is.
    #[inline]
    pub(crate) fn find_either(self, from: usize, one: u8, other: u8) -> Option<usize> {
        let found = memchr::memchr2(one, other, self.unread(from));
        self.charge(found.unwrap_or(self.unread(from).len()));
        found.map(|length| from + length)
    }

    /// Whether `word` stands at `at`, in any letter case.
    pub(crate) fn has(self, at: usize, word: &[u8]) -> bool {
        self.after(at).get(..word.len()).is_some_and(|seen| seen.eq_ignore_ascii_case(word))
    }

    /// Whether only blanks are left from `at` on.
    pub(crate) fn ends_at(self, at: usize) -> bool {
        self.blanks(at) == self.end()
    }

    /// Counts bytes that were looked at.
    #[inline]
    pub(crate) fn charge(self, bytes: usize) {
        self.budget.charge(if self.budget.is_spent() { 0 } else { bytes });
    }

    /// The line from `at` on, if the budget lets it be read.
    #[inline]
    fn unread(self, at: usize) -> &'a [u8] {
        if self.budget.is_spent() { &[] } else { self.after(at) }
    }
}

impl Deref for Line<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.text
    }
}
