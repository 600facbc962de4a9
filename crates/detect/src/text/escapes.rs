//! The ways in which programs write a character as something else.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::alphabet::{Alphabet, NOTHING};
use super::bytes::{run_end, run_start};
use super::vector::{WINDOW, padded};

/// Longer than a colour code that sets both colours in RGB.
const CODE_BYTES: usize = 48;

/// Longer than a terminal's link to a source file.
const LINK_BYTES: usize = 384;

/// JSON nested in strings four deep has this many backslashes in an escape.
const MOST_BACKSLASHES: usize = 16;

/// The HTML entities that hide the syntax of a pair.
pub(crate) const ENTITIES: [(&str, u8); 8] = [
    ("&quot;", b'"'),
    ("&#34;", b'"'),
    ("&apos;", b'\''),
    ("&#39;", b'\''),
    ("&#x27;", b'\''),
    ("&amp;", b'&'),
    ("&lt;", b'<'),
    ("&gt;", b'>'),
];

/// What an escape stands for, and where it ends.
#[derive(Clone, Copy)]
pub(crate) struct Escape {
    bytes: [u8; 4],
    length: u8,
    pub(crate) end: usize,
}

impl Escape {
    fn byte(byte: u8, end: usize) -> Self {
        Self { bytes: [byte, 0, 0, 0], length: 1, end }
    }

    fn character(character: char, end: usize) -> Self {
        let mut bytes = [0; 4];
        let length = character.encode_utf8(&mut bytes).len() as u8;
        Self { bytes, length, end }
    }

    pub(crate) fn meaning(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }
}

/// The escape of a string literal that starts with the backslash at `at`.
pub(crate) fn backslash(text: &[u8], at: usize) -> Option<Escape> {
    let [b'\\', letter, ..] = *text.get(at..)? else { return None };
    let byte = match letter {
        b'\\' | b'"' | b'\'' | b'/' => letter,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'b' => 0x08,
        b'f' => 0x0c,
        b'x' => return Some(Escape::byte(hex(text, at + 2..at + 4)? as u8, at + 4)),
        b'0' if text[at..].starts_with(br"\033") => return Some(Escape::byte(0x1b, at + 4)),
        b'u' => return unicode(text, at + 2),
        b'U' => {
            return Some(Escape::character(hex(text, at + 2..at + 10)?.try_into().ok()?, at + 10));
        }
        _ => return None,
    };
    Some(Escape::byte(byte, at + 2))
}

/// The character whose digits start at `at`. It may need the escape that follows it.
fn unicode(text: &[u8], at: usize) -> Option<Escape> {
    if text.get(at) == Some(&b'{') {
        let end = run_end(&text[..text.len().min(at + 7)], at + 1, |byte| byte != b'}');
        text.get(end)?;
        return Some(Escape::character(hex(text, at + 1..end)?.try_into().ok()?, end + 1));
    }
    let first = hex(text, at..at + 4)? as u16;
    let letter =
        run_end(&text[..text.len().min(at + 4 + MOST_BACKSLASHES)], at + 4, |b| b == b'\\');
    let second = hex(text, letter + 1..letter + 5).filter(|_| letter > at + 4).unwrap_or(0);
    let character = char::decode_utf16([first, second as u16]).next()?;
    let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
    Some(Escape::character(character, if character.len_utf16() == 2 { letter + 5 } else { at + 4 }))
}

/// The escape of a URL or of HTML that starts at `at`.
pub(crate) fn web(text: &[u8], at: usize) -> Option<Escape> {
    if *text.get(at)? == b'%' {
        // Each further level of encoding turns the `%` into `%25`.
        let is_nested = text[at..].starts_with(b"%25") && hex(text, at + 3..at + 5).is_some();
        let digits = if is_nested { at + 3 } else { at + 1 };
        return Some(Escape::byte(hex(text, digits..digits + 2)? as u8, digits + 2));
    }
    let (entity, byte) = ENTITIES.iter().find(|it| text[at..].starts_with(it.0.as_bytes()))?;
    Some(Escape::byte(*byte, at + entity.len()))
}

/// Whether `at` is in the middle of an escape, as the `n` of `\nada@example.org` is.
pub(crate) fn is_inside(text: &[u8], at: usize) -> bool {
    let from = at.saturating_sub(5);
    memchr::memrchr2(b'%', b'\\', &text[from..at])
        .and_then(|sign| backslash(text, from + sign).or_else(|| web(text, from + sign)))
        .is_some_and(|escape| escape.end > at)
}

/// The signs of quoting.
const QUOTES: &str = "\"'\\`$";
/// The bytes that quoting adds, doubles or takes away.
pub(crate) const QUOTING: Alphabet = &NOTHING.and(QUOTES).and("\r");

/// The first backslash from `from` on, or the first of two quotes in a row.
pub(crate) fn next_quoting(text: &[u8], from: usize) -> Option<usize> {
    dispatch!(Level::new(), simd => next_quoting_with(simd, text, from))
}

#[inline(always)]
fn next_quoting_with<S: Simd>(simd: S, text: &[u8], mut from: usize) -> Option<usize> {
    let mut spare = None;
    while from < text.len() {
        let bytes = u8x64::from_slice(simd, padded::<WINDOW>(&text[from..], &mut spare));
        let backslashes = bytes.simd_eq(b'\\');
        let mut quotes = backslashes;
        for &quoting in QUOTES.as_bytes() {
            quotes |= bytes.simd_eq(quoting);
        }
        let seconds = (quotes | bytes.simd_eq(b'\r')).to_bitmask() >> 1;
        match backslashes.to_bitmask() | (quotes.to_bitmask() & seconds) {
            0 => from += WINDOW - 1,
            signs => return Some(from + signs.trailing_zeros() as usize),
        }
    }
    None
}

/// The escape at `at`, at any depth of escaping. One that stands for a quote, and a quote itself,
/// mean nothing.
pub(crate) fn unquoted(text: &[u8], at: usize) -> Option<Escape> {
    let (byte, near) = (*text.get(at)?, &text[..text.len().min(at + MOST_BACKSLASHES)]);
    let escape = match byte {
        b'\\' => backslash(text, run_end(near, at, |byte| byte == b'\\') - 1),
        _ => web(text, at),
    };
    let escape = escape.or(QUOTING.has(byte).then(|| Escape::byte(byte, at + 1)))?;
    Some(if QUOTING.has(escape.bytes[0]) { Escape { length: 0, ..escape } } else { escape })
}

fn hex(text: &[u8], digits: Range<usize>) -> Option<u32> {
    let digits = text.get(digits)?;
    digits.iter().try_fold(0, |value, &digit| Some((value << 4) | char::from(digit).to_digit(16)?))
}

/// A terminal's control sequence.
pub(crate) enum Control {
    /// It sets a colour, and ends here.
    Colour(usize),
    /// It starts or ends a link, whose address stands in this range, and ends here.
    Link(Range<usize>, usize),
    /// It moves the cursor or clears the screen, and ends here.
    Other(usize),
}

fn is_parameter(byte: u8) -> bool {
    matches!(byte, b'0'..=b'?')
}

/// Whether `text` ends in a control sequence that lacks its last letter.
pub(crate) fn ends_in_code(text: &[u8]) -> bool {
    let near = &text[text.len().saturating_sub(CODE_BYTES)..];
    near[..run_start(near, near.len(), is_parameter)].ends_with(b"\x1b[")
}

/// The control sequence that starts with the escape character at `at`.
pub(crate) fn control(text: &[u8], at: usize) -> Option<Control> {
    let near = |reach: usize| &text[..text.len().min(at + reach)];
    match text[at..] {
        [_, b']', ..] => {
            let end = run_end(near(LINK_BYTES), at + 2, |byte| byte >= b' ');
            text[end..].starts_with(b"\x1b\\").then(|| Control::Link(at + 2..end, end + 2))
        }
        [_, b'[', ..] => {
            let last = run_end(near(CODE_BYTES), at + 2, is_parameter);
            match *text.get(last)? {
                // `grep` and `gcc` follow each colour with a `K`.
                b'm' | b'K' => Some(Control::Colour(last + 1)),
                letter => letter.is_ascii_alphabetic().then_some(Control::Other(last + 1)),
            }
        }
        _ => None,
    }
}
