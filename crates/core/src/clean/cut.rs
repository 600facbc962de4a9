//! Where a text may be cut.

use mcp_hush_detect::{LONGEST_MASK, mask_length};

/// How far before the limit a cut may fall in order to keep JSON valid.
const JSON_REACH: usize = 512;

/// The last character boundary at or before `at`.
pub(super) fn boundary(text: &[u8], at: usize) -> usize {
    let at = at.min(text.len());
    let starts_character = |place: &usize| text.get(*place).is_none_or(|byte| byte & 0xc0 != 0x80);
    (at.saturating_sub(3)..=at).rev().find(starts_character).unwrap_or(at)
}

/// Shortens `text` to at most `limit` bytes, and never inside a character or a mask.
pub(crate) fn cut(text: &mut Vec<u8>, limit: usize) {
    let end = boundary(text, limit);
    let from = end.saturating_sub(LONGEST_MASK);
    let open = memchr::memrchr2(b'[', b']', &text[from..end])
        .map(|at| from + at)
        .filter(|&at| mask_length(&text[at..]).is_some());
    text.truncate(open.unwrap_or(end));
}

/// Like [`cut`]. If the cut falls inside JSON, it is made in a string or between two values, and what
/// is open there is closed.
pub(super) fn cut_closing_json(text: &mut Vec<u8>, limit: usize) {
    let (mut open, mut string, mut last) = (Vec::new(), None, b' ');
    // The latest place that JSON can be cut at, and whether that is in a string. Nothing outside JSON.
    let mut safe: Option<(usize, bool)> = None;
    let (mut at, mut closers) = (0, Vec::new());
    while at + open.len() + 1 < limit.min(text.len()) {
        let byte = text[at];
        let is_cuttable = match string {
            Some(is_value) => is_value && byte & 0xc0 != 0x80,
            None => byte == b',' && !open.is_empty(),
        };
        if is_cuttable {
            closers.clone_from(&open);
            safe = Some((at, string.is_some()));
        }
        at += 1;
        match (string, byte) {
            (Some(_), b'\\') => at += if text.get(at) == Some(&b'u') { 5 } else { 1 },
            (Some(_), b'[') => at += mask_length(&text[at - 1..]).map_or(0, |length| length - 1),
            (Some(_), b'"') => string = None,
            (None, b'"') if !open.is_empty() => {
                string = Some(last == b':' || open.last() == Some(&b']'))
            }
            (None, b'{' | b'[')
                if !open.is_empty()
                    || matches!(text[at..].trim_ascii_start(), [b'"' | b'{', ..]) =>
            {
                open.push(if byte == b'{' { b'}' } else { b']' });
            }
            (None, b'}' | b']') if open.last() == Some(&byte) => {
                open.pop();
                safe = safe.filter(|_| !open.is_empty());
            }
            _ => {}
        }
        last = if byte.is_ascii_whitespace() { last } else { byte };
    }
    match safe.filter(|(at, ..)| limit - at <= JSON_REACH) {
        Some((at, is_in_string)) => {
            text.truncate(at);
            text.extend(is_in_string.then_some(b'"').into_iter().chain(closers.into_iter().rev()));
        }
        None => cut(text, limit),
    }
}
