//! The text that `--fix` writes over a credential.
//!
//! It is exactly as long and has the same line breaks, so that nothing else in the file moves.

use std::ops::Range;

use mcp_hush_detect::MASK_OPENING;

use super::detect::Hit;
use super::files::Encoding;

/// The part of a hit to overwrite, and the text for it.
pub(super) fn mask(hit: &Hit<'_>, encoding: Encoding) -> (Range<usize>, String) {
    let range = whole_escapes(hit.text, hit.range.clone());
    let named = format!("{MASK_OPENING}{}]", hit.detector);
    // In place of bare JSON, a string's quotes might need backslashes.
    let (labels, filler): (&[&str], _) =
        if hit.is_bare_json() { (&["null", "[]", "0"], " ") } else { (&[&named], "*") };
    let mut mask = String::new();
    for line in hit.text[range.clone()].split_inclusive(is_break) {
        let line_break = line.last().filter(|byte| is_break(byte));
        let characters = (encoding.width(line) / encoding.unit()) as usize;
        mask += &filler.repeat(characters - usize::from(line_break.is_some()));
        mask.extend(line_break.map(|&byte| char::from(byte)));
    }
    let room = |label: &&str| Some((mask.find(&filler.repeat(label.len()))?, label.to_string()));
    if let Some((at, label)) = labels.iter().find_map(room).filter(|_| !hit.is_rest()) {
        mask.replace_range(at..at + label.len(), &label);
    }
    (range, mask)
}

fn is_break(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The part of a finding that can be overwritten without splitting one of JSON's escapes.
fn whole_escapes(text: &[u8], Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    let backslashes = |end: usize| text[..end].iter().rev().take_while(|&&it| it == b'\\').count();
    if backslashes(start) > 0 {
        start += match text[start] {
            b'u' => 5,
            b'n' | b'r' | b't' | b'b' | b'f' | b'/' | b'"' => 1,
            _ => 0,
        };
    }
    if text.get(end).is_some_and(|next| b"\"\\/nrtbfu".contains(next)) {
        end -= backslashes(end).min(end - start.min(end));
    }
    start.min(end)..end
}
