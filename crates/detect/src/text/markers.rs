//! The marks that an earlier masking left, which are neither findings nor context.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::bytes::run_end;

/// No mask is longer: its detector's id, and a pseudonym.
pub const LONGEST_MASK: usize = 128;

/// What stands in the place of something that was left out. A scan passes over it.
pub const OMITTED: &str = "[OMITTED]";

/// The start of a mask, before its detector's id. A scan passes over the whole mask.
pub const MASK_OPENING: &str = "[REDACTED:";

/// A hash has 16 digits, and the end of a value four characters of up to four bytes.
const SUFFIX_BYTES: usize = 16;

/// The places of `[REDACTED:…]` and `[OMITTED]` in `text`.
pub(crate) fn find(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    static ENDING: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("TED"));
    // Logs are full of brackets, and these letters are rare.
    let first =
        ENDING.find(text).map_or(text.len(), |ending| ending.saturating_sub("[REDAC".len()));
    let mut resume = 0;
    memchr::memchr_iter(b'[', &text[first..]).map(move |start| first + start).filter_map(
        move |start| {
            let length = length(&text[start..])?;
            (start >= resume).then(|| {
                resume = start + length;
                start..resume
            })
        },
    )
}

/// The length of the mask or the `[OMITTED]` that `text` starts with.
pub fn length(text: &[u8]) -> Option<usize> {
    const OPENING: &[u8] = MASK_OPENING.as_bytes();
    if text.starts_with(OMITTED.as_bytes()) {
        return Some(OMITTED.len());
    }
    let text = &text[..text.len().min(LONGEST_MASK)];
    text.starts_with(OPENING).then_some(())?;
    let id = run_end(text, OPENING.len(), |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    let suffix = if text.get(id) == Some(&b':') {
        text[id + 1..].iter().take(SUFFIX_BYTES + 1).position(|&byte| byte == b']')? + 1
    } else {
        0
    };
    (text.get(id + suffix) == Some(&b']') && id > OPENING.len()).then_some(id + suffix + 1)
}
