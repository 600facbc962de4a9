//! What stands around a value.

use std::ops::Range;

use crate::finding::{Basis, Finding};
use crate::registry::DetectorId;
use crate::text::alphabet::URL64;
use crate::text::bytes::byte_at;

/// The most punctuation between a name and its value, as in `\": [\"`.
const GAP: usize = 8;

/// Longer names are judged by their end.
const NAME: usize = 32;

/// Whether this byte may stand between a name and its value.
pub(super) fn is_gap(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'=' | b':' | b'"' | b'\'' | b'`' | b'\\' | b'>' | b'(' | b'[')
}

/// The word that introduces the value at `at`. It may be empty.
pub(super) fn name_before(text: &[u8], at: usize) -> &[u8] {
    let end = at - text[..at].iter().rev().take(GAP).take_while(|&&byte| is_gap(byte)).count();
    &text[URL64.start(text, end, NAME)..end]
}

/// The offset of the value that follows a name ending at `end`.
pub(super) fn skip_gap(text: &[u8], end: usize) -> usize {
    end + text[end..].iter().take(GAP).take_while(|&&byte| is_gap(byte)).count()
}

/// Whether the value that ends at `end` goes on as part of a longer word or number.
pub(super) fn continues(text: &[u8], end: usize) -> bool {
    match byte_at(text, end) {
        b'.' | b'-' => byte_at(text, end + 1).is_ascii_digit(),
        next => next.is_ascii_alphanumeric() || next == b'_',
    }
}

pub(super) fn found(range: Option<Range<usize>>, detector: DetectorId) -> Option<Finding> {
    range.map(|range| Finding::shape(range, detector))
}

/// Like [`found`], for a form that ids have too.
pub(super) fn lookalike(range: Option<Range<usize>>, detector: DetectorId) -> Option<Finding> {
    range.map(|range| Finding::new(range, detector, Basis::Lookalike))
}
