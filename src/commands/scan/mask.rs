//! The text that `--fix` writes over a credential.
//!
//! It is exactly as long, so that nothing else in the file moves.

use std::ops::Range;

use mcp_hush_detect::MASK_OPENING;

use super::detect::Hit;

/// The part of a finding that can be overwritten without splitting one of JSON's escapes.
pub(super) fn whole_escapes(
    text: &[u8],
    Range { mut start, mut end }: Range<usize>,
) -> Range<usize> {
    let backslashes = |end: usize| text[..end].iter().rev().take_while(|&&it| it == b'\\').count();
    if backslashes(start) > 0 {
        start += match text[start] {
            b'u' => 5,
            b'n' | b'r' | b't' | b'b' | b'f' | b'/' | b'"' => 1,
            _ => 0,
        };
    }
    if text.get(end).is_some_and(|next| b"\"\\/nrtbfu".contains(next)) {
        end -= backslashes(end);
    }
    start.min(end)..end
}

/// `length` ASCII characters to stand for a credential.
pub(super) fn mask(hit: &Hit<'_>, length: usize) -> String {
    let named = format!("{MASK_OPENING}{}]", hit.detector);
    let (start, filler) = match (hit.is_bare_json(), hit.is_rest()) {
        // A string's quotes might not fit, and would need as many backslashes as those around it.
        (true, false) => (if length < 4 { "0" } else { "null" }, " "),
        (true, true) => ("", " "),
        (false, false) => (&*named, "*"),
        (false, true) => ("", "*"),
    };
    let start = if start.len() <= length { start } else { "" };
    start.to_owned() + &filler.repeat(length - start.len())
}
