//! National ids whose form and check digits make them recognisable without a label.

use std::ops::Range;

use super::checksum::{is_day, luhn, value, weighted};
use super::groups::{Groups, follows_number, is_announced};
use crate::shapes::context::continues;
use crate::text::alphabet::{ALNUM, DIGITS, URL64};
use crate::text::bytes::{before, byte_at};

/// A US social security or taxpayer number.
pub(super) fn ssn(text: &[u8], start: usize, groups: &Groups) -> Option<Range<usize>> {
    let [3, 2, 4, rest @ ..] = groups.sizes() else { return None };
    let (digits, end) = (groups.digits(3), groups.end(3));
    let is_written = match groups.signs(3) {
        b"--" | b".." => true,
        b"  " => {
            rest.is_empty()
                && !follows_number(text, start)
                && (groups.is_padded(3) || is_announced(text, start))
        }
        _ => false,
    };
    let is_issued = !matches!(value(&digits[..3]), 0 | 666)
        && value(&digits[3..5]) != 0
        && value(&digits[5..]) != 0;
    (is_written && is_issued && !continues(text, end)).then_some(start..end)
}

/// The ids that start with a digit.
pub(super) fn numeric(text: &[u8], start: usize, groups: &Groups) -> Option<Range<usize>> {
    let count = groups.joined();
    let (d, end) = (groups.digits(count), groups.end(count));
    let letter = end + usize::from(byte_at(text, end) == b'-');
    let check = byte_at(text, letter).to_ascii_uppercase();
    let (is_valid, end) = match (&groups.sizes()[..count], groups.signs(count)) {
        // Spain's DNI. A lower-case hex letter would make it one in 23 of short commit ids.
        ([8], _) => (
            check == spanish_letter(value(d)) && !matches!(byte_at(text, letter), b'a'..=b'f'),
            letter + 1,
        ),
        // China's resident id.
        ([17], _) => (check == b'X' && is_chinese(d, 10), letter + 1),
        ([18], _) => (is_chinese(d, d[17].into()), end),
        // Brazil's CPF.
        ([3, 3, 3, 2], b"..-") => (
            [9, 10]
                .iter()
                .all(|&n| weighted(d, (2..n as u32 + 2).rev()) * 10 % 11 % 10 == u32::from(d[n])),
            end,
        ),
        // South Korea's resident number, whose last digit has been random since 2020.
        ([6, 7], b"-") => (is_day(&d[2..4], &d[4..6]) && (1..=8).contains(&d[6]), end),
        // Sweden's personnummer. A recent date with a time of day after it is a build's name.
        ([6, 4], b"-") => (
            !matches!(d, [2, _, _, _, _, _, 0..=2, _, 0..=5, _])
                && is_day(&d[2..4], &d[4..6])
                && luhn(d),
            end,
        ),
        ([8, 4], b"-") => {
            (d[0] == 1 && d[1] == 9 && is_day(&d[4..6], &d[6..8]) && luhn(&d[2..]), end)
        }
        // Switzerland's AHV number.
        ([3, 4, 4, 2], b"...") => (d.starts_with(&[7, 5, 6]), end),
        // Belgium's national number, Thailand's id, Pakistan's CNIC and the Emirates id.
        ([2, 2, 2, 3, 2], b"..-.") => (is_day(&d[2..4], &d[4..6]), end),
        ([1, 4, 5, 2, 1], b"----" | b"    ") => {
            ((11 - weighted(d, (2..=13).rev()) % 11) % 10 == u32::from(d[12]), end)
        }
        ([5, 7, 1], b"--") => (true, end),
        ([3, 4, 7, 1], b"---") => (d.starts_with(&[7, 8, 4]), end),
        // Chile's RUT.
        ([1 | 2, 3, 3, 1], b"..-") => (is_chilean(&d[..d.len() - 1], d[d.len() - 1].into()), end),
        ([1 | 2, 3, 3], b"..") => (check == b'K' && is_chilean(d, 10), letter + 1),
        _ => return None,
    };
    (is_valid
        && !continues(text, end)
        && !URL64.has(byte_at(text, end))
        && !URL64.has(before(text, start)))
    .then_some(start..end)
}

/// Spain's NIE and Singapore's NRIC: a letter, seven digits from `at`, and a check letter.
pub(super) fn after_letter(text: &[u8], at: usize) -> Option<Range<usize>> {
    let first = before(text, at).to_ascii_uppercase();
    if !matches!(first, b'X'..=b'Z' | b'S' | b'T' | b'F' | b'G' | b'M')
        || DIGITS.end(text, at, 8) != at + 7
    {
        return None;
    }
    let groups = Groups::read(text, at);
    let digits = groups.digits(1);
    let letter = at + 7 + usize::from(byte_at(text, at + 7) == b'-');
    let singaporean = |offset: u32, letters: &[u8; 11]| {
        letters[((weighted(digits, [2, 7, 6, 5, 4, 3, 2]) + offset) % 11) as usize]
    };
    let expected = match first {
        b'S' => singaporean(0, b"JZIHGFEDCBA"),
        b'T' => singaporean(4, b"JZIHGFEDCBA"),
        b'F' => singaporean(0, b"XWUTRQPNMLK"),
        b'G' => singaporean(4, b"XWUTRQPNMLK"),
        b'M' => singaporean(3, b"XWUTRQPNJLK"),
        _ => spanish_letter(u32::from(first - b'X') * 10_000_000 + value(digits)),
    };
    let is_alone = !ALNUM.has(before(text, at - 1)) && !continues(text, letter + 1);
    (byte_at(text, letter).to_ascii_uppercase() == expected && is_alone)
        .then_some(at - 1..letter + 1)
}

/// Italy's fiscal code and Mexico's CURP, by their patterns of letters and digits.
pub(in crate::shapes) fn whole(text: &[u8], word: &Range<usize>) -> Option<Range<usize>> {
    let pattern: &[u8] = match word.len() {
        16 => b"AAAAAA99A99A999A",
        18 => b"AAAA999999AAAAAA?9",
        _ => return None,
    };
    let fits = |(kind, byte): (&u8, &u8)| match kind {
        b'A' => byte.is_ascii_uppercase(),
        b'9' => byte.is_ascii_digit(),
        _ => byte.is_ascii_alphanumeric(),
    };
    pattern.iter().zip(&text[word.clone()]).all(fits).then(|| word.clone())
}

fn spanish_letter(number: u32) -> u8 {
    b"TRWAGMYFPDXBNJZSQVHLCKE"[(number % 23) as usize]
}

fn is_chinese(digits: &[u8], check: u32) -> bool {
    let weights = [7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2];
    (1900..2100).contains(&value(&digits[6..10]))
        && is_day(&digits[10..12], &digits[12..14])
        && (weighted(digits, weights) + check) % 11 == 1
}

fn is_chilean(digits: &[u8], check: u32) -> bool {
    let weights = (0..digits.len() as u32).rev().map(|place| place % 6 + 2);
    (weighted(digits, weights) + check).is_multiple_of(11)
}
