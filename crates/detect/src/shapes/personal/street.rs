//! Street addresses, in the forms that have a word for the kind of street.

use std::ops::Range;

use crate::lexicon::people::{DWELLINGS, LEADING_STREET_KINDS, NOT_STREET_NAMES};
use crate::text::alphabet::{ALNUM, DIGITS, URL64};
use crate::text::bytes::{before, byte_at};

/// Words in the name of a street, apart from its kind.
const MOST_WORDS: usize = 4;

/// Bounds the work for one word.
const LONGEST_WORD: usize = 24;

/// The address around `kind`, one of `STREET_KINDS`.
pub(in crate::shapes) fn around(text: &[u8], kind: Range<usize>) -> Option<Range<usize>> {
    let word = &text[kind.clone()];
    let word = word.strip_suffix(b",").unwrap_or(word).trim_ascii_end();
    let kind = kind.start..kind.start + word.len();
    if URL64.has(byte_at(text, kind.end)) {
        return None;
    }
    if word.contains(&b' ') {
        return Some(kind.start..number_after(text, kind.end)?);
    }
    if LEADING_STREET_KINDS.has(word) {
        return leading(text, kind);
    }
    if !word[0].is_ascii_uppercase() || !word[1].is_ascii_lowercase() && word.len() < 6 {
        return None;
    }
    let mut start = kind.start;
    for count in 0..=MOST_WORDS {
        if count > 0
            && let Some(number) = number_before(text, start)
        {
            return Some(number..unit_end(text, kind.end));
        }
        let end = (before(text, start) == b' ').then(|| start - 1)?;
        start = end
            - text[..end].iter().rev().take(LONGEST_WORD).take_while(|byte| in_name(byte)).count();
        let is_ordinal = text[start].is_ascii_digit() && text[end - 1].is_ascii_lowercase();
        if !text[start].is_ascii_uppercase() && !is_ordinal
            || NOT_STREET_NAMES.has(&text[start..end])
        {
            return None;
        }
    }
    None
}

fn in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'\'' | 0x80..)
}

/// `12 rue de la Paix` and `Calle Mayor, 5`.
fn leading(text: &[u8], kind: Range<usize>) -> Option<Range<usize>> {
    let (mut end, mut named) = (kind.end, None);
    for _ in 0..MOST_WORDS {
        let start = end + 1;
        if byte_at(text, end) != b' ' || DIGITS.has(byte_at(text, start)) {
            break;
        }
        end = start
            + text[start..]
                .iter()
                .take(LONGEST_WORD)
                .take_while(|byte| in_name(byte) || **byte == b'-')
                .count();
        let word = &text[start..end];
        if word.iter().any(u8::is_ascii_uppercase) {
            named = Some(end);
        } else if word.len() > 3 {
            break;
        }
    }
    let end = named?;
    match number_before(text, kind.start) {
        Some(start) => Some(start..end),
        None => {
            Some(kind.start..number_after(text, end + usize::from(byte_at(text, end) == b','))?)
        }
    }
}

/// The start of a house number that ends one space before `at`.
fn number_before(text: &[u8], at: usize) -> Option<usize> {
    let end = (before(text, at) == b' ').then(|| at - 1)?;
    let end = end - usize::from(before(text, end).is_ascii_uppercase());
    let start = DIGITS.start(text, end, 5);
    (start < end
        && !URL64.has(before(text, start))
        && !matches!(text[..start], [.., b'0'..=b'9', b':' | b'.' | b',' | b'/']))
    .then_some(start)
}

/// The end of a number that starts one space after `at`.
fn number_after(text: &[u8], at: usize) -> Option<usize> {
    (byte_at(text, at) == b' ' && DIGITS.has(byte_at(text, at + 1)))
        .then(|| ALNUM.end(text, at + 1, 8))
}

/// Takes in a flat or suite that follows the street.
fn unit_end(text: &[u8], end: usize) -> usize {
    let start = end + text[end..].iter().take(2).take_while(|byte| b", ".contains(byte)).count();
    let word_end = ALNUM.end(text, start, LONGEST_WORD);
    let number = number_after(text, word_end + usize::from(byte_at(text, word_end) == b'.'));
    number.filter(|_| DWELLINGS.has(&text[start..word_end])).unwrap_or(end)
}
