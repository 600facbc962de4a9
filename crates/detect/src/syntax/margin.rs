//! What a logger puts on either side of each line of a message.

use std::ops::Range;

use crate::text::bytes::{is_blank, is_word};
use crate::text::cursor::{Budget, Line};

/// The side of a box that is drawn around a message.
pub(crate) const BORDER: &[u8] = "│".as_bytes();

/// Longer than a time stamp with a level and a logger's name.
const PREFIX_BYTES: usize = 96;
/// The `y:` of `server.py:12`, and up to six digits.
const NUMBER_BYTES: usize = 8;

/// Where the words of the line `text[start..]` stand.
#[inline(always)]
pub(crate) fn words(text: &[u8], start: usize) -> Range<usize> {
    #[inline(never)]
    fn between_margins(text: &[u8], start: usize) -> Range<usize> {
        let budget = Budget::default();
        let line = Line::rest(text, start, &budget);
        words_start(line)..words_end(line)
    }
    let line = &text[start..];
    let has_no_margin = line.first().is_some_and(u8::is_ascii_graphic) & ends_with_words(line);
    if has_no_margin { start..text.len() } else { between_margins(text, start) }
}

/// Whether a line is sure to have no margin on its right.
#[inline(always)]
fn ends_with_words(line: &[u8]) -> bool {
    match line.last_chunk::<NUMBER_BYTES>() {
        Some(end @ [.., b'0'..=b'9']) => !end.array_windows().any(|pair| pair == b"y:"),
        _ => line.last().is_some_and(u8::is_ascii_graphic),
    }
}

/// Where the words of a line start, past blanks and borders.
#[inline]
pub(crate) fn words_start(line: Line<'_>) -> usize {
    if line.byte(line.start).is_ascii_graphic() { line.start } else { after_indent(line) }
}

fn after_indent(line: Line<'_>) -> usize {
    let mut at = line.blanks(line.start);
    while line.after(at).starts_with(BORDER) {
        at = line.blanks(at + BORDER.len());
    }
    at
}

/// Where they end, before blanks, borders, and the `server.py:12` that Python's `rich` adds.
#[inline]
pub(crate) fn words_end(line: Line<'_>) -> usize {
    if ends_with_words(line.bytes()) { line.end() } else { before_margin(line) }
}

#[inline(never)]
fn before_margin(line: Line<'_>) -> usize {
    let mut end = line.run_back(line.end(), is_blank);
    while line.before(end).ends_with(BORDER) {
        end = line.run_back(end - BORDER.len(), is_blank);
    }
    let number =
        line.from(end.saturating_sub(NUMBER_BYTES - 2)).run_back(end, |byte| byte.is_ascii_digit());
    if number < end && line.before(number).ends_with(b".py:") {
        let file = line.run_back(number - ".py:".len(), is_word);
        if line.before(file).ends_with(b" ") {
            return line.run_back(file, is_blank);
        }
    }
    end
}

/// If the line is indented, where its words start.
pub(crate) fn indented(line: Line<'_>) -> Option<usize> {
    let start = words_start(line);
    (start >= line.start + 2 || line.before(start) == b"\t").then_some(start)
}

/// The start of a message's first line. A logger may repeat it on the others, with a later time.
#[derive(Clone, Default)]
pub(crate) struct Prefix(Vec<u8>);

impl Prefix {
    /// What stands in `line` before `at`.
    pub(crate) fn of(line: Line<'_>, at: usize) -> Self {
        let lead = line.up_to(at.min(line.start + PREFIX_BYTES)).bytes();
        let is_logger =
            lead.first().is_some_and(|first| first.is_ascii_alphanumeric() || *first == b'[');
        Self(if is_logger { lead.into() } else { Vec::new() })
    }

    /// `line` without as many words of the prefix as it repeats.
    pub(crate) fn strip<'a>(&self, line: Line<'a>) -> Line<'a> {
        let is_alike = |(a, b): &(&u8, &u8)| a == b || a.is_ascii_digit() && b.is_ascii_digit();
        let common = self.0.iter().zip(line.bytes()).take_while(is_alike).count();
        let words = line.run_back(line.start + common, |byte| !is_blank(byte));
        line.from(line.run_back(words, is_blank))
    }
}
