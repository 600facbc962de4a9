//! A text with one level of its escapes undone.

use std::ops::Range;

use super::copy::View;
use crate::text::alphabet::Alphabet;
use crate::text::bytes::run_end;
use crate::text::cursor::Line;
use crate::text::escapes::{self, Escape};
use crate::text::quote::{self, Literal};

/// A stretch of a line that holds backslashes.
pub(crate) struct Escaped {
    pub(crate) range: Range<usize>,
    /// Its quotation mark, if it is all of a closed string with only valid escapes, and no key. Any
    /// other stretch may as well be a Windows path or a regular expression, or end in a name, and is
    /// also read as it stands.
    pub(crate) mark: Option<u8>,
}

/// Appends the strings of `line` that hold escapes, and the stretches between them that do.
pub(crate) fn find(line: Line<'_>, out: &mut Vec<Escaped>) {
    // A shell's single quotes around JSON escape nothing.
    let holds_json = |literal: &Literal| {
        let mut escapes = backslashes(line.get(literal.contents.clone()));
        literal.mark == b'\'' && escapes.any(|it| it.is_some_and(|it| it.meaning() == b"\""))
    };
    let mut outside = line.start;
    let mut add = |range: Range<usize>, mark: Option<u8>| {
        let text = line.get(range.clone());
        if backslashes(text).any(|escape| escape.is_some()) {
            let mark = mark.filter(|_| backslashes(text).all(|escape| escape.is_some()));
            out.push(Escaped { range, mark });
        }
    };
    for literal in quote::literals(line, holds_json).filter(Literal::is_closed) {
        if memchr::memchr(b'\\', line.get(literal.contents.clone())).is_some() {
            add(outside..literal.contents.start, None);
            let is_key = matches!(line.byte(line.blanks(literal.end)), b':' | b'=');
            add(literal.contents.clone(), (!is_key).then_some(literal.mark));
            outside = literal.contents.end;
        }
    }
    add(outside..line.end(), None);
}

/// What each backslash of `text` starts.
fn backslashes(text: &[u8]) -> impl Iterator<Item = Option<Escape>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let at = from + memchr::memchr(b'\\', &text[from..])?;
        let escape = escapes::backslash(text, at);
        from = escape.map_or(at + 1, |escape| escape.end);
        Some(escape)
    })
}

/// `text[range]` as the contents of a string literal.
pub(crate) fn string(text: &[u8], range: Range<usize>) -> View {
    decode(text, range, |byte| byte == b'\\', escapes::backslash)
}

/// `text[range]` as a part of a URL or of HTML.
pub(crate) fn web(text: &[u8], range: Range<usize>) -> View {
    decode(text, range, starts_web_escape, escapes::web)
}

pub(crate) fn starts_web_escape(byte: u8) -> bool {
    byte == b'%' || byte == b'&'
}

/// `text[range]` with every escape undone and every quote left out. However a value is quoted, for a
/// shell, SQL, CSV, JSON or a URL, this gives the same for it.
pub(crate) fn unquoted(text: &[u8], range: Range<usize>) -> View {
    decode(text, range, starts_quoting, escapes::unquoted)
}

pub(crate) fn starts_quoting(byte: u8) -> bool {
    const SIGNS: Alphabet = &escapes::QUOTING.and("%&");
    SIGNS.has(byte)
}

fn decode(
    text: &[u8],
    range: Range<usize>,
    is_sign: impl Fn(u8) -> bool,
    read: impl Fn(&[u8], usize) -> Option<Escape>,
) -> View {
    let (text, mut view) = (&text[..range.end], View::default());
    view.reserve(range.len());
    let (mut copied, mut at) = (range.start, range.start);
    while at < text.len() {
        let sign = run_end(text, at, |byte| !is_sign(byte));
        at = sign + 1;
        if let Some(escape) = read(text, sign) {
            view.copy(text, copied..sign);
            view.replace(sign..escape.end, escape.meaning());
            (copied, at) = (escape.end, escape.end);
        }
    }
    view.copy(text, copied..text.len());
    view
}
