//! Tokens that belong to no vendor in the table.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::random::{SAMPLE, is_inside_blob, is_random, is_wordy};
use super::vendors::matcher::token_end;
use crate::lexicon::tokens::{
    CREDENTIAL_MEMBERS, OBJECT_PREFIXES, SECRET_PART_ENDINGS, SECRET_PARTS,
};
use crate::text::alphabet::{ALNUM, BASE64, DOTTED, PADDED, STANDARD64, URL64};
use crate::text::bytes::{before, byte_at};
use crate::text::mix::Mix;

/// How base64 starts for a JSON object or a list of them, on one line or on several.
pub(super) const JSON_STARTS: &str = "eyJ|eyA|ewo|ew0|W3s|Wwo";

/// `{"alg":"x"}` in base64.
const SHORTEST_HEADER: usize = 15;

/// A header with a chain of certificates may be longer, but then its start gives it away.
const LONGEST_HEADER: usize = 512;

/// How `{"alg"`, `{"typ"`, `{"kid"`, `{"enc"`, `{"x5` and `{"jku"` start in base64.
const HEADER_STARTS: [&[u8]; 6] =
    [b"eyJhbGci", b"eyJ0eXAi", b"eyJraWQi", b"eyJlbmMi", b"eyJ4NW", b"eyJqa3Ui"];

/// A JWT or JWE, whole or cut off. Base64 of JSON with no dot after it is a cursor, and stays.
pub(super) fn jwt(text: &[u8], at: usize) -> Option<Range<usize>> {
    let header = &text[at..URL64.end(text, at, LONGEST_HEADER)];
    let dot = at
        + header.len()
        + text[at + header.len()..].iter().take(2).take_while(|&&b| b == b'=').count();
    let has_parts = byte_at(text, dot) == b'.' && DOTTED.end(text, dot + 1, SAMPLE) - dot > 6;
    let is_header = HEADER_STARTS.iter().any(|start| header.starts_with(start));
    (header.len() >= SHORTEST_HEADER
        && header[0] == b'e'
        && (is_header || has_parts && !is_wordy(header)))
    .then(|| at..token_end(text, at, DOTTED, usize::MAX))
}

/// The longest prefix, with its separators.
const LONGEST_PREFIX: usize = 24;

/// Object ids are nearly all shorter than this, and tokens nearly all longer.
const LONG_BODY: usize = 30;

/// The shortest body after a prefix that announces a credential.
const SHORT_BODY: usize = 20;

/// Bounds the work for one word when many such words are joined by dots.
const LONGEST_TAIL: usize = 1024;

/// A short prefix and a long random body, as nearly all new token formats are.
pub(super) fn unknown(text: &[u8], word: &Range<usize>) -> Option<Range<usize>> {
    let bytes = &text[word.clone()];
    let parts = bytes[..bytes.len().min(LONGEST_PREFIX)].split_inclusive(|&byte| !ALNUM.has(byte));
    let length: usize = parts.take_while(|part| is_prefix_part(part)).map(<[u8]>::len).sum();
    let body = &bytes[length..];
    let mix = Mix::of(&body[..body.len().min(SAMPLE)]);
    if length < 3 || body.len() < SHORT_BODY || !(mix.has_digit() || mix.has_both_cases()) {
        return None;
    }
    let unbroken = body.split(|&byte| !ALNUM.has(byte)).any(|piece| piece.len() >= 16);
    if !unbroken || !is_random(body) {
        return None;
    }
    let mut parts = bytes[..length - 1].split(|&byte| !ALNUM.has(byte));
    let is_object = parts.clone().any(|part| OBJECT_PREFIXES.has(part));
    let announced = parts.any(|part| SECRET_PARTS.has(part) || SECRET_PART_ENDINGS.ends(part));
    let is_file = matches!(before(text, word.start), b'/' | b'\\')
        || byte_at(text, word.end) == b'.'
            && (1..=5).contains(&(ALNUM.end(text, word.end + 1, 8) - word.end - 1));
    let found = if mix.has_both_cases() && !mix.is_hex() {
        // One in twenty random base64url strings starts like a prefix, but seldom like a word.
        let is_word = bytes[..3].iter().all(u8::is_ascii_lowercase);
        let is_prefixed =
            is_word || ALNUM.spells(body) && !Mix::of(&bytes[..length]).has_both_cases();
        announced || is_prefixed && !is_object && !is_file && body.len() >= LONG_BODY
    } else {
        // Digests are hex too, so nothing less than the prefix's word will do.
        announced
            && !is_file
            && body.len() >= LONG_BODY
            && !bytes[..5].eq_ignore_ascii_case(b"cache")
    };
    (found && !is_inside_blob(text, word.start))
        .then(|| word.start..token_end(text, word.end, URL64, LONGEST_TAIL))
}

/// Whether this is a short word in one letter case, or a version, with its separator.
fn is_prefix_part(part: &[u8]) -> bool {
    let [name @ .., b'_' | b'-'] = part else { return false };
    let digits = name.iter().filter(|byte| byte.is_ascii_digit()).count();
    name.first().is_some_and(u8::is_ascii_alphabetic)
        && name.len() <= 12
        && digits <= 3
        && (name.len() < 8 || !Mix::of(name).is_hex())
        && (!Mix::of(name).has_both_cases() || !name[1..].iter().any(u8::is_ascii_uppercase))
}

/// The length of an AWS secret key, and of the keys of several vendors that followed it.
const BARE_KEY: usize = 40;

/// Thirty random bytes in base64 that stand alone, around `word`. No common digest has this size.
pub(super) fn bare_key(text: &[u8], word: &Range<usize>) -> Option<Range<usize>> {
    let start = STANDARD64.start(text, word.start, BARE_KEY);
    let end = STANDARD64.end(text, start, BARE_KEY + 1);
    let key = &text[start..end];
    if key.len() != BARE_KEY {
        return None;
    }
    // Next to a bracket it may be what a mask left of a longer text.
    let goes_back = BASE64.has(before(text, start)) && before(text, start) != b'='
        || b".\\$%#@]".contains(&before(text, start));
    let goes_on = PADDED.has(byte_at(text, end))
        || byte_at(text, end) == b'['
        || byte_at(text, end) == b'.' && ALNUM.has(byte_at(text, end + 1));
    // Encoded text and tables repeat themselves, and a path has words between its slashes.
    let is_balanced =
        |test: fn(&u8) -> bool| (8..=28).contains(&key.iter().filter(|byte| test(byte)).count());
    let is_random_key = || {
        let seen = key.iter().fold(0u128, |seen, byte| seen | (1 << byte));
        seen.count_ones() >= 24
            && is_balanced(u8::is_ascii_uppercase)
            && is_balanced(u8::is_ascii_lowercase)
            && !is_wordy(key)
            && !key
                .split(|&byte| byte == b'/')
                .any(|part| part.len() > 4 && is_wordy(part) && !Mix::of(part).has_both_cases())
            && decoded(key, &mut [0; BARE_KEY]).is_some_and(|plain| !plain.is_ascii())
    };
    (!goes_back && !goes_on && key[0] != b'/' && is_random_key()).then_some(start..end)
}

/// Decodes as much of `encoded` as fits in `plain`.
fn decoded<'a>(encoded: &[u8], plain: &'a mut [u8]) -> Option<&'a [u8]> {
    let whole = &encoded[..encoded.len().min(plain.len()) / 4 * 4];
    let length = STANDARD.decode_slice(whole, plain).ok()?;
    Some(&plain[..length])
}

/// A key set, a service account or a registry's login, as JSON in base64.
pub(super) fn encoded_json(text: &[u8], at: usize) -> Option<Range<usize>> {
    let mut plain = [0; LONGEST_HEADER];
    let plain = decoded(&text[at..STANDARD64.end(text, at, LONGEST_HEADER)], &mut plain)?;
    let has = |member: &str| memchr::memmem::find(plain, member.as_bytes()).is_some();
    (CREDENTIAL_MEMBERS.split(' ').any(has) && !is_inside_blob(text, at))
        .then(|| at..token_end(text, at, BASE64, usize::MAX))
}
