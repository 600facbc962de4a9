//! The ways in which database drivers log the parameters of a statement.

use std::ops::Range;

use super::extent;
use crate::text::bytes::{is_word, trimmed};
use crate::text::cursor::Line;
use crate::text::quote::Literal;

/// A parameter's place among those of its statement, and its value.
type Parameter = (usize, Range<usize>);

/// The parameters in `line` from `at` on, for a statement that takes `count`.
pub(super) fn of(line: Line<'_>, at: usize, count: usize) -> Vec<Parameter> {
    let one = bound(line, at).map(|parameter| vec![parameter]);
    one.or_else(|| typed(line, at))
        .or_else(|| joined(line, at, count))
        .unwrap_or_else(|| listed(line, at, count))
}

/// The place that the number at `at` stands for, and where that number ends.
fn place(line: Line<'_>, at: usize) -> Option<(usize, usize)> {
    let end = line.run(at, |byte| byte.is_ascii_digit());
    let number: usize = str::from_utf8(line.get(at.min(end)..end)).ok()?.parse().ok()?;
    Some((number.checked_sub(1)?, end))
}

/// Hibernate's `binding parameter (2:VARCHAR) <- […]` and `binding parameter [2] as [VARCHAR] - […]`.
fn bound(line: Line<'_>, at: usize) -> Option<Parameter> {
    const LEAD: &[u8] = b"binding parameter ";
    let (place, end) = place(line, line.find(at, LEAD)? + LEAD.len() + 1)?;
    let start = line.find(end, b"- [")? + "- [".len();
    Some((place, start..line.end() - usize::from(line.after(start).ends_with(b"]"))))
}

/// MyBatis's `Parameters: ada(String), null, 7(Long)`.
fn typed(line: Line<'_>, at: usize) -> Option<Vec<Parameter>> {
    const LEAD: &[u8] = b"=> Parameters: ";
    let (mut start, mut values) = (line.find(at, LEAD)? + LEAD.len(), Vec::new());
    while start < line.end() {
        let end = match line.has(start, b"null, ") {
            true => start + "null".len(),
            false => line.find(start, b"), ").map_or(line.end(), |closer| closer + 1),
        };
        let opener = memchr::memrchr(b'(', line.get(start..end)).unwrap_or(0);
        values.push((values.len(), start..start + opener));
        start = end + ", ".len();
    }
    Some(values)
}

/// Drizzle's `params: ada,7`.
fn joined(line: Line<'_>, at: usize, count: usize) -> Option<Vec<Parameter>> {
    const LEAD: &[u8] = b"params: ";
    let mut start = Some(at + LEAD.len())
        .filter(|&it| line.has(at, LEAD) && !b"[(".contains(&line.byte(it)))?;
    let values = line.after(start).split(|&byte| byte == b',').map(|value| {
        let range = start..start + value.len();
        start = range.end + 1;
        range
    });
    Some(values.enumerate().collect::<Vec<_>>()).filter(|values| values.len() % count == 0)
}

/// Lists such as `('a', 7)`, `["a", 7]` and `; "a", "b"`, and PostgreSQL's `$1 = 'a'`.
fn listed(line: Line<'_>, mut at: usize, count: usize) -> Vec<Parameter> {
    let mut values = Vec::new();
    while at < line.end() {
        at = line.run(at, |byte| !b"([;$".contains(&byte)) + 1;
        if line.byte(at - 1) == b'$' {
            if let Some((place, end)) = place(line, at)
                && line.has(end, b" = ")
                && let Some(literal) = Literal::at(line, end + " = ".len())
            {
                values.push((place, literal.contents));
                at = literal.end;
            }
        } else if let Some((row, end)) = row(line, at, false).filter(|it| it.0.len() % count == 0) {
            values.extend(row.into_iter().enumerate());
            at = end;
        }
    }
    values
}

/// The values of the row that starts at `at`, just inside its bracket, and where it ends. Unless
/// `is_bare`, a value has to be a string, a number, a constant or a call.
pub(super) fn row(
    line: Line<'_>,
    mut at: usize,
    is_bare: bool,
) -> Option<(Vec<Range<usize>>, usize)> {
    let mut values = Vec::new();
    loop {
        at = line.blanks(at);
        let literal = Literal::at(line, at).filter(|_| !is_bare);
        let end = match &literal {
            Some(literal) => literal.end,
            None if is_bare => {
                let mut depth = 0;
                let end = line.bytes()[at - line.start..].iter().position(|byte| {
                    depth += i32::from(*byte == b'(') - i32::from(*byte == b')');
                    depth < 0 || depth == 0 && *byte == b','
                });
                line.charge(end.unwrap_or(line.end() - at));
                at + end?
            }
            None if is_word(line.byte(at)) => {
                let word = line.run(at, |byte| is_word(byte) || byte == b'.');
                if line.byte(word) == b'(' {
                    line.find(word, b")")? + 1
                } else {
                    extent::word(line, at, Some(b',')).min(word)
                }
            }
            None => {
                return (!values.is_empty() && b")]".contains(&line.byte(at)))
                    .then_some((values, at + 1));
            }
        };
        values.push(literal.map_or(trimmed(&line, at..end), |literal| literal.contents));
        at = line.blanks(end);
        match line.byte(at) {
            b',' => at += 1,
            b')' | b']' => return Some((values, at + 1)),
            _ if at == line.end() && line.before(at).ends_with(b"\"") => return Some((values, at)),
            _ => return None,
        }
    }
}
