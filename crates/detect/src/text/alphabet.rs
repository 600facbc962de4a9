//! The sets of bytes that tokens are written in.

use super::bytes::{run_end, run_start};

/// A set of bytes.
pub(crate) type Alphabet = &'static ByteSet;

/// One flag for each byte, so that a test is one load.
#[derive(Debug)]
pub(crate) struct ByteSet([bool; 256]);

pub(crate) const NOTHING: Alphabet = &ByteSet([false; 256]);
pub(crate) const DIGITS: Alphabet = &NOTHING.span(b'0', b'9');
pub(crate) const HEX: Alphabet = &DIGITS.span(b'a', b'f').span(b'A', b'F');
pub(crate) const HEX_DASH: Alphabet = &HEX.and("-");
pub(crate) const HEX_DOT: Alphabet = &HEX.and(".");
pub(crate) const LOWER: Alphabet = &DIGITS.span(b'a', b'z');
pub(crate) const UPPER: Alphabet = &DIGITS.span(b'A', b'Z');
pub(crate) const UPPER_DASH: Alphabet = &UPPER.and("-");
pub(crate) const LETTERS: Alphabet = &NOTHING.span(b'a', b'z').span(b'A', b'Z');
pub(crate) const ALNUM: Alphabet = &LOWER.span(b'A', b'Z');
pub(crate) const WORD: Alphabet = &ALNUM.and("_");
pub(crate) const URL64: Alphabet = &WORD.and("-");
pub(crate) const PADDED: Alphabet = &URL64.and("=");
pub(crate) const DOTTED: Alphabet = &PADDED.and(".");
pub(crate) const STANDARD64: Alphabet = &ALNUM.and("+/");
/// Both kinds of base64, since vendors move from one to the other.
pub(crate) const BASE64: Alphabet = &PADDED.and("+/");
pub(crate) const ESCAPED: Alphabet = &BASE64.and("%");
pub(crate) const TILDE: Alphabet = &URL64.and(".~");
/// What may stand around a mark in the middle of a token.
pub(crate) const INNER: Alphabet = &BASE64.and(".~");
pub(crate) const COLON: Alphabet = &PADDED.and(".:");
pub(crate) const BARRED: Alphabet = &DOTTED.and("|");
pub(crate) const DOLLAR: Alphabet = &URL64.and("$");
pub(crate) const SEALED: Alphabet = &DOTTED.and("*!~");
pub(crate) const PATH: Alphabet = &DOTTED.and("/@%");
/// What `crypt` and PHC strings hold after the name of their scheme.
pub(crate) const CRYPT: Alphabet = &BASE64.and(".$,:");
pub(crate) const PRINTABLE: Alphabet = &BASE64.and(".!@#$%^&*()");

impl ByteSet {
    const fn span(&self, mut first: u8, last: u8) -> Self {
        let mut flags = self.0;
        while first <= last {
            flags[first as usize] = true;
            first += 1;
        }
        Self(flags)
    }

    pub(crate) const fn and(&self, more: &str) -> Self {
        let (mut flags, mut more) = (self.0, more.as_bytes());
        while let [byte, rest @ ..] = more {
            flags[*byte as usize] = true;
            more = rest;
        }
        Self(flags)
    }

    /// All bytes but these.
    pub(crate) const fn except(bytes: &str) -> Self {
        let (Self(mut flags), mut byte) = (NOTHING.and(bytes), 0);
        while byte < flags.len() {
            flags[byte] = !flags[byte];
            byte += 1;
        }
        Self(flags)
    }

    /// The same set, with all bytes outside ASCII.
    pub(crate) const fn and_foreign(&self) -> Self {
        let (mut flags, mut byte) = (self.0, 0x80);
        while byte < flags.len() {
            flags[byte] = true;
            byte += 1;
        }
        Self(flags)
    }

    pub(crate) const fn has(&self, byte: u8) -> bool {
        self.0[byte as usize]
    }

    pub(crate) fn spells(&self, bytes: &[u8]) -> bool {
        bytes.iter().all(|&byte| self.has(byte))
    }

    /// Where the run that starts at `from` ends, looking at no more than `most` bytes.
    pub(crate) fn end(&self, text: &[u8], from: usize, most: usize) -> usize {
        run_end(&text[..text.len().min(from.saturating_add(most))], from, |byte| self.has(byte))
    }

    /// Where the run that ends at `to` starts, looking at no more than `most` bytes.
    pub(crate) fn start(&self, text: &[u8], to: usize, most: usize) -> usize {
        let floor = to.saturating_sub(most);
        floor + run_start(&text[floor..], to - floor, |byte| self.has(byte))
    }
}
