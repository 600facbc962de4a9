//! JSON stays JSON: a mask stays inside its string, and that of a number or a list becomes one.

use std::ops::Range;

use smallvec::SmallVec;

use crate::finding::{Basis, Finding};
use crate::text::bytes::is_blank;
use crate::text::cursor::Line;
use crate::text::{escapes, quote};

/// Longer than any number that could be found.
const NUMBER_BYTES: usize = 64;

/// Fits the findings from index `first` on to the JSON in `line`, if it has any.
pub(super) fn keep_valid(line: Line<'_>, out: &mut Vec<Finding>, first: usize) {
    if !line.bytes().starts_with(b" ") && memchr::memchr2(b'[', b'"', line.bytes()).is_none() {
        return;
    }
    let list = memchr::memchr(b'[', line.bytes()).map(|at| line.start + at);
    let is_json = |literal: &quote::Literal| {
        literal.is_closed()
            && matches!(line.after(line.blanks(literal.end)), [] | [b',' | b':' | b'}' | b']', ..])
    };
    let strings = quote::literals(line, |literal| literal.mark != b'"').filter(is_json);
    let last = out[first..].iter().map(|found| found.end).max().unwrap_or(0);
    let strings = strings.map(|literal| literal.contents).take_while(|string| string.start <= last);
    let strings: SmallVec<[_; 8]> = strings.collect();
    let after_string = |string: &Range<usize>| line.run(string.end, is_punctuation);
    let mut index = first;
    while let Some(&found) = out.get(index) {
        let next = strings.partition_point(|string| string.end <= found.start);
        match strings.get(next).filter(|string| string.start <= found.start) {
            Some(_) if found.quote.is_some() => {}
            // An echo that goes on in the next line is in no string of JSON.
            Some(_) if found.end > line.end() && !found.is_structure => {}
            Some(string) if found.is_structure && found.end <= string.end => {}
            Some(string) => {
                out[index] =
                    found.at(whole_escapes(line, found.start..found.end.min(string.end), string));
                // What is left may start in a number, or in the next string.
                out.extend(found.within(&(after_string(string)..line.end())));
            }
            // The punctuation before the first string has to stay.
            None if found.basis == Basis::Unread
                && let Some(string) = strings.first()
                && (found.start..found.end).contains(&string.start)
                && line.run(found.start, is_punctuation) >= string.start =>
            {
                out[index] = found.at(string.start..found.end);
                continue;
            }
            // It starts in the punctuation after a string, which has to stay.
            None if !found.is_whole()
                && let Some(rest) =
                    next.checked_sub(1).map(|last| after_string(&strings[last]))
                && rest > found.start =>
            {
                out.swap_remove(index);
                out.extend(found.within(&(rest..line.end())));
                continue;
            }
            None => out[index] = as_string(line, list, found).unwrap_or(found),
        }
        index += 1;
    }
}

fn is_punctuation(byte: u8) -> bool {
    b"\",:{}[] ".contains(&byte)
}

/// `range` widened so that it cuts no escape of `string`.
fn whole_escapes(line: Line<'_>, mut range: Range<usize>, string: &Range<usize>) -> Range<usize> {
    let escape_around = |at: usize| {
        let sign =
            line.from(at.saturating_sub(5).max(string.start)).run_back(at, |byte| byte != b'\\');
        let is_escape =
            (sign - line.from(string.start).run_back(sign, |byte| byte == b'\\')) % 2 == 1;
        let escape = escapes::backslash(&line, sign.checked_sub(1).filter(|_| is_escape)?)?;
        (escape.end > at).then_some(sign - 1..escape.end)
    };
    range.start = escape_around(range.start).map_or(range.start, |escape| escape.start);
    range.end = escape_around(range.end).map_or(range.end, |escape| escape.end);
    range
}

/// The finding for all of a number, a list or an object that stands where JSON has a value. The
/// first `[` of the line is at `list`.
fn as_string(line: Line<'_>, list: Option<usize>, found: Finding) -> Option<Finding> {
    let range = if found.is_structure {
        Some(found.range()).filter(|range| b"[{".contains(&line.byte(range.start)))?
    } else {
        let is_numeric = |byte: u8| byte.is_ascii_digit() || b"+-.eE".contains(&byte);
        let start =
            line.from(found.start.saturating_sub(NUMBER_BYTES)).run_back(found.start, is_numeric);
        let end = line.up_to(found.end + NUMBER_BYTES).run(start, is_numeric);
        let is_number = matches!(line.after(start), [b'-' | b'1'..=b'9', ..] | [b'0', ..=b'/' | b':'.., ..])
            && str::from_utf8(line.get(start..end)).is_ok_and(|it| it.parse::<f64>().is_ok());
        (is_number && end >= found.end).then_some(start..end)?
    };
    let lead = line.before(line.run_back(range.start, is_blank));
    let is_value = match lead {
        [key @ .., b':'] => key.trim_ascii_end().ends_with(b"\""),
        [.., b'[' | b','] => list.is_some_and(|list| list < range.start),
        [] => range.start > line.start,
        _ => false,
    };
    let ends_value = found.is_structure
        || matches!(line.after(line.blanks(range.end)), [] | [b',' | b'}' | b']', ..]);
    (is_value && ends_value).then(|| {
        let mut whole = found.at(range);
        whole.quote = Some(0);
        whole
    })
}
