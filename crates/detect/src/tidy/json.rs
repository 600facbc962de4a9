//! JSON stays JSON: a mask stays inside its string, and that of a number or a list becomes one.

use std::ops::Range;

use serde::de::IgnoredAny;
use serde_json::Deserializer;
use smallvec::SmallVec;

use crate::finding::Finding;
use crate::text::bytes::{is_blank, line_end};
use crate::text::cursor::Line;
use crate::text::{escapes, quote};

/// How far the text around a finding is looked at: past any number, and the punctuation after a string.
const REACH: usize = 64;

/// A line that may hold JSON.
struct JsonLine<'a> {
    line: Line<'a>,
    /// Where its first `[` is.
    list: Option<usize>,
    /// The contents of the strings in double quotes that end as those of JSON do.
    strings: SmallVec<[Range<usize>; 8]>,
}

/// Ends each finding for a list or an object where that ends, if it is JSON. A decoded copy may have
/// seen other brackets there. `findings` are in order.
pub(super) fn match_brackets(text: &[u8], findings: &mut [Finding]) {
    // Only the outermost are parsed, so the time is linear.
    let (mut outer, mut is_json, mut limit) = (0..0, false, 0);
    for found in findings.iter_mut().filter(|found| found.is_structure) {
        if found.start >= outer.end {
            limit = if found.end > limit { line_end(text, found.end) } else { limit };
            let mut values = Deserializer::from_slice(&text[found.start..limit]).into_iter();
            is_json =
                b"[{".contains(&text[found.start]) && matches!(values.next(), Some(Ok(IgnoredAny)));
            found.end = if is_json { found.start + values.byte_offset() } else { found.end };
            outer = found.range();
        } else if is_json {
            found.end = found.end.min(outer.end);
        }
    }
}

/// Fits the findings from index `first` on to the JSON in `line`, if it has any.
pub(super) fn keep_valid(line: Line<'_>, out: &mut Vec<Finding>, first: usize) {
    if !line.bytes().starts_with(b" ") && memchr::memchr2(b'[', b'"', line.bytes()).is_none() {
        return;
    }
    let findings: SmallVec<[Finding; 4]> = out.drain(first..).collect();
    let json = JsonLine::new(line, findings.iter().map(|found| found.end).max().unwrap_or(0));
    for found in findings {
        json.fit(found, out);
    }
}

impl<'a> JsonLine<'a> {
    /// Looks for strings up to `end`.
    fn new(line: Line<'a>, end: usize) -> Self {
        let is_json = |literal: &quote::Literal| {
            literal.is_closed()
                && matches!(
                    line.after(line.blanks(literal.end)),
                    [] | [b',' | b':' | b'}' | b']', ..]
                )
        };
        let strings = quote::literals(line, |literal| literal.mark != b'"').filter(is_json);
        let strings = strings.map(|literal| literal.contents).take_while(|it| it.start <= end);
        let list = memchr::memchr(b'[', line.bytes()).map(|at| line.start + at);
        Self { line, list, strings: strings.collect() }
    }

    /// Appends the parts of `original` that can be masked with no harm to the JSON.
    fn fit(&self, original: Finding, out: &mut Vec<Finding>) {
        let (line, mut rest) = (self.line, Some(original));
        while let Some(found) = rest {
            let next = self.strings.partition_point(|string| string.end <= found.start);
            let end = match self.strings.get(next).filter(|string| string.start <= found.start) {
                Some(_) if found.quote.is_some() => return out.push(found),
                // An echo that goes on in the next line is in no string of JSON.
                Some(_) if found.end > line.end() && !found.is_structure => return out.push(found),
                Some(string) if found.is_structure && found.end <= string.end => {
                    return out.push(found);
                }
                Some(string) => {
                    let part = found.start..found.end.min(string.end);
                    out.push(found.at(whole_escapes(line, part, string)));
                    string.end
                }
                None if found.is_whole() && found.start == original.start => {
                    return out.push(self.as_string(found).unwrap_or(found));
                }
                None => self.fit_up_to_string(found, next, out),
            };
            rest = found.within(&(end..line.end()));
        }
    }

    /// Fits a finding that starts before the string with index `next`, as far as the first string
    /// that it runs into. Returns where the rest starts.
    fn fit_up_to_string(&self, found: Finding, next: usize, out: &mut Vec<Finding>) -> usize {
        let (line, (before, after)) = (self.line, self.strings.split_at(next));
        let mut reached = after.iter().take_while(|string| string.start <= found.end);
        let string = reached.find(|string| self.starts_as_json(string));
        // The quotes and the colon that belong to either string have to stay.
        let start = before
            .last()
            .map_or(0, |last| line.up_to(last.end + REACH).run(last.end, is_punctuation));
        let end = string
            .map_or(found.end, |it| line.from(found.start).run_back(it.start, is_punctuation));
        if let Some(part) = found.within(&(start..end)) {
            self.fit_between_strings(part, out);
        }
        string.map_or(found.end, |string| string.start)
    }

    fn starts_as_json(&self, string: &Range<usize>) -> bool {
        let lead = self.line.before(self.line.run_back(string.start - 1, is_blank));
        matches!(lead, [] | [.., b'{' | b'[' | b','] | [.., b'"', b':'])
    }

    /// Where a finding takes in brackets and commas of JSON, only the numbers among them are masked.
    fn fit_between_strings(&self, found: Finding, out: &mut Vec<Finding>) {
        if found.end > self.line.end() {
            return out.push(found);
        }
        let near = self.line.from(found.start.saturating_sub(REACH)).up_to(found.end + REACH);
        let (mut at, mut numbers) =
            (near.run_back(found.start, |byte| !is_punctuation(byte)), Vec::new());
        while at < found.end {
            let word = at..near.run(at, |byte| !is_separator(byte));
            at = near.run(word.end, is_separator);
            let is_constant = matches!(near.get(word.clone()), b"true" | b"false" | b"null");
            if word.is_empty() || is_constant && self.expects_value(word.start) {
                continue;
            }
            let mut part = found.within(&word).unwrap_or(found.at(word.clone()));
            part.is_structure = false;
            let Some(number) = self.as_string(part) else { return out.push(found) };
            numbers.extend((word.end > found.start).then_some(number));
        }
        out.extend(numbers);
    }

    /// Whether JSON would have a value at `at`.
    fn expects_value(&self, at: usize) -> bool {
        match self.line.before(self.line.run_back(at, is_blank)) {
            [key @ .., b':'] => key.trim_ascii_end().ends_with(b"\""),
            [.., b'[' | b','] => self.list.is_some_and(|list| list < at),
            [] => at > self.line.start,
            _ => false,
        }
    }

    /// The finding for all of a number, a list or an object that stands where JSON has a value.
    fn as_string(&self, found: Finding) -> Option<Finding> {
        let line = self.line;
        let range = if found.is_structure {
            Some(found.range()).filter(|range| b"[{".contains(&line.byte(range.start)))?
        } else {
            let is_numeric = |byte: u8| byte.is_ascii_digit() || b"+-.eE".contains(&byte);
            let start =
                line.from(found.start.saturating_sub(REACH)).run_back(found.start, is_numeric);
            let end = line.up_to(found.end + REACH).run(start, is_numeric);
            let is_number = matches!(line.after(start), [b'-' | b'1'..=b'9', ..] | [b'0'] | [b'0', ..=b'/' | b':'.., ..])
                && str::from_utf8(line.get(start..end)).is_ok_and(|it| it.parse::<f64>().is_ok());
            (is_number && end >= found.end).then_some(start..end)?
        };
        let ends_value = found.is_structure
            || matches!(line.after(line.blanks(range.end)), [] | [b',' | b'}' | b']', ..]);
        (self.expects_value(range.start) && ends_value).then(|| {
            let mut whole = found.at(range);
            whole.quote = Some(0);
            whole
        })
    }
}

fn is_separator(byte: u8) -> bool {
    b",{}[] ".contains(&byte)
}

fn is_punctuation(byte: u8) -> bool {
    is_separator(byte) || byte == b'"' || byte == b':'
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
