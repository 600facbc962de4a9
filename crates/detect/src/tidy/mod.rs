//! The last look at the findings of a text, line by line: what must stay, and how masks must fit.

pub(crate) mod harmless;
mod json;
mod sign_in;

use smallvec::SmallVec;

use crate::finding::Finding;
use crate::judge::names::Names;
use crate::resolve;
use crate::text::alphabet::INNER;
use crate::text::bytes::{line_end, line_start, next_line, run_start, trimmed};
use crate::text::cursor::{Budget, Line};
use crate::text::markers;

/// The least length at which any detector stops following a token.
const LONG_TOKEN: usize = 1024;

type Findings = SmallVec<[Finding; 4]>;

/// Drops, cuts and marks the findings from index `first` on.
pub(crate) fn run(
    names: &Names,
    text: &[u8],
    budget: &Budget,
    out: &mut Vec<Finding>,
    first: usize,
) {
    let mut found = Findings::with_capacity(out.len() - first);
    // A rule that reads only so far may stop inside a character.
    out.drain(first..).for_each(|it| split_at_lines(text, it.in_characters(text), &mut found));
    resolve::sort(&mut found);
    widen_long_tokens(text, &mut found);
    json::match_brackets(text, &mut found);
    let mut rest = &found[..];
    while let [next, ..] = rest {
        let line = Line::new(text, line_start(text, next.start), budget);
        let count = rest.iter().take_while(|finding| finding.start <= line.end()).count();
        let first = out.len();
        out.extend_from_slice(rest.split_off(..count).unwrap_or_default());
        Finding::retain(out, first, |finding| !harmless::has_harmless_name(names, line, finding));
        sign_in::keep_flow_parameters(line, out, first);
        pass_over_markers(&line, line.start, out, first);
        json::keep_valid(line, out, first);
    }
}

/// A detector follows a token only so far, and only the start of a long value is learned. So a long
/// credential that ends inside a word takes the rest of it. `found` is in order.
fn widen_long_tokens(text: &[u8], found: &mut [Finding]) {
    let mut covered = 0;
    for found in found {
        if found.range().len() >= LONG_TOKEN
            && found.is_credential()
            && found.end > covered
            && INNER.has(text[found.end - 1])
        {
            let end = INNER.end(text, found.end, usize::MAX);
            found.end = run_start(text, end, |byte| byte == b'.').max(found.end);
            covered = end;
        }
    }
}

/// Lines stay lines, unless they are left out or make up one list.
fn split_at_lines(text: &[u8], found: Finding, out: &mut Findings) {
    let text = &text[..found.end];
    if found.is_whole() || line_end(text, found.start) == found.end {
        if found.start < found.end {
            out.push(found);
        }
        return;
    }
    let mut start = found.start;
    while start < found.end {
        let end = line_end(text, start);
        out.extend(found.within(&trimmed(text, start..end)));
        start = next_line(text, end);
    }
}

/// The marks of an earlier masking, from `start` on, stay as they are.
pub(crate) fn pass_over_markers(text: &[u8], start: usize, out: &mut Vec<Finding>, first: usize) {
    let marks: Vec<_> =
        markers::find(&text[start..]).map(|it| start + it.start..start + it.end).collect();
    if marks.is_empty() {
        return;
    }
    for found in out.split_off(first) {
        let inside = &marks[marks.partition_point(|mark| mark.end <= found.start)..];
        let inside = &inside[..inside.partition_point(|mark| mark.start < found.end)];
        let is_whole =
            found.is_whole() && inside.iter().all(|mark| mark.len() < found.range().len());
        if inside.is_empty() || is_whole {
            out.push(found);
            continue;
        }
        let starts = [found.start].into_iter().chain(inside.iter().map(|mark| mark.end));
        let ends = inside.iter().map(|mark| mark.start).chain([found.end]);
        let parts = starts.zip(ends).filter_map(|(start, end)| found.within(&(start..end)));
        out.extend(parts.filter(|part| {
            text[part.range()].iter().any(|&byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
        }));
    }
}
