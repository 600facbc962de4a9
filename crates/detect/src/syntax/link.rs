//! What stands between a name and its value.

use std::ops::Range;

use super::margin::BORDER;
use crate::judge::name::{Binding, Name};
use crate::lexicon::prose::SURE_SCHEMES;
use crate::text::alphabet::{Alphabet, URL64};
use crate::text::bytes::{before, is_blank};
use crate::text::cursor::Line;
use crate::text::quote::{Literal, is_quote};

/// Types that a declaration may put between a name and its `=`, and remarks of the same length.
const TYPE_BYTES: usize = 48;

const IN_TYPE: Alphabet = &URL64.and("&[]<>?:");

/// The way from a name to its value.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// Where the value starts.
    pub(super) at: usize,
    /// How surely a value without quotes belongs to the name, if one does at all.
    pub(super) bare: Option<Binding>,
    pub(super) quoted: Binding,
}

impl Link {
    pub(super) fn bare(binding: Binding, at: usize) -> Self {
        let quoted =
            if binding <= Binding::AfterColon { Binding::Delimited } else { Binding::Adjacent };
        Self { at, bare: Some(binding), quoted }
    }

    pub(super) fn quoted(binding: Binding, at: usize) -> Self {
        Self { at, bare: None, quoted: binding }
    }
}

/// Skips what closes a name: its quote, then `]`, the `)` of `get('name')=`, `[32]` or Markdown's `**`.
pub(super) fn after_closers(line: Line<'_>, mut end: usize) -> usize {
    if is_quote(line.byte(end)) {
        // CSV doubles its quotes.
        end += if line.after(end + 1).starts_with(b"\":") { 2 } else { 1 };
    }
    match line.after(end) {
        [b']', ..] => end + 1,
        [b')', b'=', next, ..] if is_quote(before(&line, end)) && *next != b'>' => end + 1,
        [b'*', b'*', ..] => end + 2,
        [b'[', ..] => {
            let size = line.run(end + 1, |byte| byte.is_ascii_digit());
            if line.byte(size) == b']' { size + 1 } else { end }
        }
        _ => end,
    }
}

/// The assignment that follows a name which ends at `name_end`.
#[inline]
pub(super) fn assignment(line: Line<'_>, name_end: usize) -> Option<Link> {
    match line.after(name_end) {
        [] | [b' ', b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9', ..] => None,
        _ => operator(line, name_end),
    }
}

fn operator(line: Line<'_>, name_end: usize) -> Option<Link> {
    let end = after_closers(line, name_end);
    let at = line.blanks(end);
    let length = match line.after(at) {
        // LDIF marks base64 with a second colon.
        [b':', b':', b' ', ..] if at == end => 2,
        [b':', b':', ..] | [b':', b'/', b'/', ..] | [b'=', b'=', ..] => return None,
        [b':' | b'?', b'=', ..] | [b'=' | b'-', b'>', ..] | [b'<', b'-', b' ', ..] => 2,
        [b':', b'*', b'*', b' ', ..] => 3,
        [b'=' | b':', ..] => 1,
        [b'.', b'.', b'.', b'.', ..] => line.run(at, |byte| byte == b'.') - at,
        // A full-width colon and an arrow.
        [0xef, 0xbc, 0x9a, ..] | [0xe2, 0x86, 0x92, ..] => 3,
        _ => return None,
    };
    let value = line.blanks(at + length);
    if line[at] == b':'
        && value > at + 1
        && let Some(value) = after_type(line, value)
    {
        return Some(Link::bare(Binding::AfterColon, value));
    }
    let is_json_number =
        line.byte(name_end) == b'"' && matches!(line.byte(value), b'0'..=b'9' | b'-');
    let binding = match line[at] {
        b':' if is_json_number => Binding::Delimited,
        b'=' if value == end + 1 => Binding::AfterEquals,
        _ => Binding::AfterColon,
    };
    Some(Link::bare(binding, after_remarks(line, value)))
}

/// Skips what a debugger prints before a string: `(string) (len=5) "…"` or `string(5) "…"`.
#[inline]
pub(super) fn after_remarks(line: Line<'_>, start: usize) -> usize {
    if !matches!(line.byte(start), b'(' | b's') {
        return start;
    }
    let near = line.up_to(start + TYPE_BYTES);
    let mut at = start + if near.after(start).starts_with(b"string(") { "string".len() } else { 0 };
    while near.byte(at) == b'(' {
        let closer = near.run(at + 1, |byte| byte.is_ascii_alphanumeric() || byte == b'=');
        let [b')', b' ', ..] = near.after(closer) else { return start };
        at = closer + 2;
    }
    if at > start && is_quote(line.byte(at)) { at } else { start }
}

/// Skips the `str = ` of `password: str = "…"`.
fn after_type(line: Line<'_>, at: usize) -> Option<usize> {
    let end = line.up_to(at + TYPE_BYTES).run(at, |byte| IN_TYPE.has(byte));
    (end > at && line.after(end).starts_with(b" = ")).then_some(end + 3)
}

/// Other punctuation that leads to a value in one syntax or another.
pub(super) fn punctuation(line: Line<'_>, name: &Range<usize>) -> Option<Link> {
    use Binding::{Adjacent, AfterColon, AfterEquals, InSentence};

    let (word, is_quoted) = (line.get(name.clone()), is_quote(line.byte(name.end)));
    let end = after_closers(line, name.end);
    let at = line.blanks(end);
    match (line.after(at), at > end) {
        ([b'=' | b'!', b'=', ..], _) => {
            Some(Link::quoted(AfterColon, line.blanks(line.run(at + 1, |byte| byte == b'='))))
        }
        ([b'(', ..], false) => remark(line, at).or(Some(Link::quoted(Adjacent, at + 1))),
        ([b'[', ..], true) => remark(line, at),
        // A space in a query.
        ([b'+', ..], false) if SURE_SCHEMES.has(word) => Some(Link::bare(InSentence, at + 1)),
        // The default for a variable that isn't set.
        ([b'|', b'|', b' ', ..] | [b'?', b'?', b' ', ..], true) => {
            Some(Link::quoted(Adjacent, at + 3))
        }
        // A row of a table that has its names down the side.
        ([b'|', ..], true) => Some(Link::bare(Adjacent, line.blanks(at + 1))),
        (rest, true) if rest.starts_with(BORDER) => {
            Some(Link::bare(Adjacent, line.blanks(at + BORDER.len())))
        }
        // A browser's driver.
        ([b')', b'.', b'f', b'i', b'l', b'l', b'(', ..], false) => {
            Some(Link::quoted(AfterEquals, at + 7))
        }
        // PHP's serialised strings.
        ([b';', b's', b':', ..], false) => {
            Some(Link::quoted(AfterEquals, line.run(at + 3, |byte| matches!(byte, b'0'..=b':'))))
        }
        // Arguments joined by commas.
        ([b',', next, ..], false) if word.starts_with(b"--") && next.is_ascii_alphanumeric() => {
            Some(Link::bare(AfterEquals, at + 1))
        }
        ([b',', ..], false) if is_quoted => {
            let is_sure = word.starts_with(b"-") || is_first_argument(line, name.start);
            item(line, line.blanks(at + 1), if is_sure { AfterEquals } else { Adjacent })
        }
        // A tuple of Erlang's.
        ([b',', ..], false) if line.before(name.start).ends_with(b"{") => {
            item(line, line.blanks(at + 1), AfterEquals)
        }
        // Redis prints each argument in quotes.
        ([b'"', ..], true) if is_quoted => item(line, at, AfterEquals),
        ([b'!'..=b',' | b'.'..=0xff, ..], true) if word.starts_with(b"-") && !is_quoted => {
            Some(Link { quoted: AfterEquals, ..Link::bare(AfterEquals, at) })
        }
        _ => None,
    }
}

/// The string at `at`, unless it is the next key of an object.
pub(super) fn item(line: Line<'_>, at: usize, binding: Binding) -> Option<Link> {
    let next = Literal::at(line, at)?;
    (line.byte(line.blanks(next.end)) != b':').then_some(Link::quoted(binding, at))
}

/// Where the next item starts, if `name` and its operator end an item of a list or an argument, as
/// in `print("password:", "…")`.
#[inline]
pub(super) fn after_label(line: Line<'_>, name: &Range<usize>) -> Option<usize> {
    let closer = line.up_to(name.end + " = ".len()).run(name.end, |byte| b" :=".contains(&byte));
    let [mark @ (b'"' | b'\''), b',', ..] = *line.after(closer) else { return None };
    if closer == name.end {
        return None;
    }
    let near = line.from(name.start.saturating_sub(Name::LONGEST));
    let contents = near.run_back(name.start, |byte| byte != mark);
    let lead = near.before(contents).strip_suffix(&[mark])?.trim_ascii_end();
    matches!(lead, [] | [.., b'[' | b'(' | b',']).then(|| line.blanks(closer + 2))
}

/// Whether the quoted name at `start` opens a call or a tuple in a list, as in `put("name", …)`.
fn is_first_argument(line: Line<'_>, start: usize) -> bool {
    let opener = line.run_back(start, |byte| is_blank(byte) || is_quote(byte));
    matches!(line.before(opener), [.., b'a'..=b'z' | b'[', b'('] | [.., b')', b',', b' ', b'('])
}

/// The colon after a remark: `token(len=40): …`.
fn remark(line: Line<'_>, opener: usize) -> Option<Link> {
    let closer = line.up_to(opener + TYPE_BYTES).run(opener, |byte| !b")]\"'".contains(&byte));
    matches!(line.after(closer), [b')' | b']', b':', b' ', ..])
        .then_some(Link::bare(Binding::Adjacent, closer + 3))
}
