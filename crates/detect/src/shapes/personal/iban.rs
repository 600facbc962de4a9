//! International bank account numbers.

use std::ops::Range;

use crate::text::alphabet::ALNUM;
use crate::text::bytes::{before, byte_at};
use crate::text::mix::Mix;

/// Each country of the IBAN registry, and those that use the format outside it, by length.
const COUNTRIES: &[(u8, &str)] = &[
    (15, "NO"),
    (16, "BE"),
    (18, "DK FI FK FO GL NL SD AX"),
    (19, "MK SI"),
    (20, "AT BA EE KZ LT LU MN XK"),
    (21, "CH HR LI LV"),
    (22, "BG BH CR DE GB GE IE ME RS VA"),
    (23, "AE GI IL IQ OM SO TL"),
    (24, "AD CZ ES MD PK RO SA SE SK TN VG"),
    (25, "AO CV GW LY MZ PT ST"),
    (26, "DZ IR IS TR"),
    (27, "BI CF CG CM DJ FR GA GQ GR IT KM MC MG MR SM TD"),
    (28, "AL AZ BF BJ BY CI CY DO GT HN HU LB MA ML NE NI PL SN SV TG"),
    (29, "BR EG PS QA UA"),
    (30, "JO KW MU YE"),
    (31, "MT SC"),
    (32, "LC"),
    (33, "RU"),
];

/// [`COUNTRIES`] by the five low bits of each letter.
static LENGTHS: [[u8; 32]; 32] = {
    let (mut lengths, mut rows) = ([[0; 32]; 32], COUNTRIES);
    while let [(length, codes), later @ ..] = rows {
        let mut codes = codes.as_bytes();
        while let [first, second, rest @ ..] = codes {
            lengths[(*first & 31) as usize][(*second & 31) as usize] = *length;
            codes = rest.trim_ascii_start();
        }
        rows = later;
    }
    lengths
};

/// The most bytes before the first long run of digits, as in `KZ86 125K ZT50`.
const LONGEST_LEAD: usize = 14;

/// The IBAN that holds the digits at `digits`.
pub(super) fn around(text: &[u8], digits: usize) -> Option<Range<usize>> {
    (digits.saturating_sub(LONGEST_LEAD)..digits)
        .find_map(|start| at(text, start).filter(|iban| iban.end > digits))
}

/// The IBAN that starts at `start`, with or without spaces or dashes.
#[inline]
pub(in crate::shapes) fn at(text: &[u8], start: usize) -> Option<Range<usize>> {
    let &[first @ b'A'..=b'z', second @ b'A'..=b'z', b'0'..=b'9', b'0'..=b'9'] =
        text[start..].first_chunk()?
    else {
        return None;
    };
    let length = LENGTHS[usize::from(first & 31)][usize::from(second & 31)];
    (length > 0 && !ALNUM.has(before(text, start))).then(|| checked(text, start, length))?
}

#[inline(never)]
fn checked(text: &[u8], start: usize, length: u8) -> Option<Range<usize>> {
    let (mut end, mut remainder) = (start + 4, 0);
    for _ in 4..length {
        end += usize::from(matches!(byte_at(text, end), b' ' | b'-'));
        remainder = mod_97(remainder, byte_at(text, end))?;
        end += 1;
    }
    let remainder =
        text[start..start + 4].iter().try_fold(remainder, |sum, &byte| mod_97(sum, byte))?;
    // One in 97 of the digests that start with `de` or `be` would pass.
    let account = Mix::of(&text[start + 4..end]);
    let is_digest = text[start].is_ascii_lowercase() && account.has_letter() && account.is_hex();
    (remainder == 1 && !ALNUM.has(byte_at(text, end)) && !is_digest).then_some(start..end)
}

fn mod_97(remainder: u32, byte: u8) -> Option<u32> {
    let value = char::from(byte).to_digit(36)?;
    Some((remainder * if value < 10 { 10 } else { 100 } + value) % 97)
}
