//! Whether what has a token's form is random.

use crate::text::alphabet::BASE64;
use crate::text::bytes::before;
use crate::text::mix::Mix;
use crate::text::texture::Texture;

/// Enough bytes to judge by. It also bounds the work.
pub(super) const SAMPLE: usize = 64;

/// Dates, versions and the parts of a pod's name are all shorter than this.
const UNBROKEN: usize = 11;

/// How far back to look for the rest of an encoded blob.
const BLOB: usize = 16;

pub(super) fn is_wordy(bytes: &[u8]) -> bool {
    Texture::of(bytes).is_wordy()
}

/// Whether these bytes look random.
pub(super) fn is_random(bytes: &[u8]) -> bool {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    is_varied(sample) && !is_wordy(sample)
}

/// Whether it has more to it than a date, a version or a pod's name.
pub(super) fn is_varied(sample: &[u8]) -> bool {
    let mix = Mix::of(sample);
    let unbroken = || {
        let mut pieces = sample.split(|byte| !byte.is_ascii_alphanumeric());
        pieces.any(|piece| piece.len() >= UNBROKEN)
    };
    mix.has_letter() && (mix.has_both_cases() || unbroken())
}

/// Whether `at` is in the middle of base64 data, where any short mark turns up by chance.
pub(super) fn is_inside_blob(text: &[u8], at: usize) -> bool {
    matches!(before(text, at), b'+' | b'/' | b'-' | b'_')
        && at.checked_sub(BLOB).is_some_and(|start| {
            let lead = &text[start..at];
            BASE64.spells(lead) && Mix::of(lead).has_both_cases() && !is_wordy(lead)
        })
}
