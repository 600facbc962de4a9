//! Runs of bytes. A caller that reads ahead with these bounds the text that it hands them.

use std::ops::Range;

/// A byte of a token or an identifier.
pub(crate) const fn is_word(byte: u8) -> bool {
    const WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
            byte += 1;
        }
        table
    };
    WORD[byte as usize]
}

pub(crate) const fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// Where the run of accepted bytes that starts at `from` ends.
#[inline]
pub(crate) fn run_end(text: &[u8], from: usize, accept: impl Fn(u8) -> bool) -> usize {
    text[from..].iter().position(|&byte| !accept(byte)).map_or(text.len(), |length| from + length)
}

/// Where the run of accepted bytes that ends at `to` starts.
#[inline]
pub(crate) fn run_start(text: &[u8], to: usize, accept: impl Fn(u8) -> bool) -> usize {
    text[..to].iter().rposition(|&byte| !accept(byte)).map_or(0, |before| before + 1)
}

/// The byte before `at`, or zero at the start.
pub(crate) fn before(text: &[u8], at: usize) -> u8 {
    byte_at(text, at.wrapping_sub(1))
}

/// The byte at `at`, or zero outside the text.
pub(crate) fn byte_at(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(0)
}

/// The character that starts at `at`, if the text is valid there.
pub(crate) fn character(text: &[u8], at: usize) -> Option<char> {
    if let Some(&byte @ ..0x80) = text.get(at) {
        return Some(byte.into());
    }
    text.get(at..text.len().min(at + 4))?.utf8_chunks().next()?.valid().chars().next()
}

/// How many characters a text has.
pub(crate) fn width(text: &[u8]) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
    }
}

/// The start of the line that holds `at`. A carriage return ends a line too, as on a terminal.
#[inline]
pub(crate) fn line_start(text: &[u8], at: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |before| before + 1)
}

/// The end of the line that holds `at`, before its line break.
#[inline]
pub(crate) fn line_end(text: &[u8], at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |length| at + length)
}

/// The start of the line after the one that ends at `end`, or the end of the text.
pub(crate) fn next_line(text: &[u8], end: usize) -> usize {
    match text[end..] {
        [] => end,
        [b'\r', b'\n', ..] => end + 2,
        _ => end + 1,
    }
}

/// `range` without the white space at its ends.
pub(crate) fn trimmed(text: &[u8], range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_ascii_start().len();
    start..start + text[start..range.end].trim_ascii_end().len()
}
