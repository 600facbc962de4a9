//! Payment card numbers.

use std::ops::Range;

use super::checksum::{luhn, value};
use super::groups::Groups;
use crate::shapes::context::continues;
use crate::text::alphabet::{DIGITS, HEX};
use crate::text::bytes::{before, byte_at};

/// ISO 7813 allows 79 characters on track one, and 40 on track two.
const LONGEST_TRACK: usize = 79;

/// Whether a network issues numbers of this length that start this way. Numbers of 17 digits or
/// more are left out, since 64-bit ids look the same.
fn is_issued(digits: &[u8]) -> bool {
    matches!(
        (digits.len(), value(&digits[..4])),
        (13, 4000..5000)
            | (14, 3000..3060 | 3095 | 3600..3700 | 3800..4000)
            | (15, 3400..3500 | 3700..3800 | 1220..1230 | 1800 | 1920..1930 | 2131)
            | (16, 2200..2205 | 2221..2721 | 3000..7000 | 8100..8172 | 8600 | 9792)
    )
}

/// A card number with nothing but its own digits to go by.
pub(super) fn unlabelled(text: &[u8], start: usize, groups: &Groups) -> Option<Range<usize>> {
    let counts: &[usize] = match groups.sizes() {
        [13..=19, ..] => &[1],
        // A longer row of such groups is a table or a dump, unless it is two cards.
        [4, 4, 4, 4, 4, 4, 4, 4] if luhn(&groups.digits(8)[16..]) => &[4],
        [4, 4, 4, 4, 4, 4, ..] => return None,
        [4, 4, 4, 4, 3, ..] => &[5, 4],
        [4, 4, 4, 1..=4, ..] => &[4],
        [4, 6, 4 | 5, ..] => &[3],
        _ => return None,
    };
    counts.iter().find_map(|&count| {
        let (digits, end) = (groups.digits(count), groups.end(count));
        let is_track =
            count == 1 && byte_at(text, end) == b'=' && DIGITS.end(text, end + 1, 7) == end + 8;
        let is_long = digits.len() > 16 && (count > 1 || is_track) && is_issued(&digits[..16]);
        if !(is_long || is_issued(digits)) || !groups.has_one_separator(count) || !luhn(digits) {
            return None;
        }
        if is_track {
            return Some(start..DIGITS.end(text, end + 1, LONGEST_TRACK));
        }
        let is_other = continues(text, end)
            || count > 1 && ends_row(text, start)
            || count == 1 && is_negative(text, start);
        (!is_other).then_some(start..end)
    })
}

/// Whether two or more groups of four come before `start`, and are no card themselves.
fn ends_row(text: &[u8], start: usize) -> bool {
    let is_group = |group: &&[u8]| matches!(group, [digits @ .., b' '] if HEX.spells(digits));
    match text[..start].rchunks_exact(5).take(4).take_while(is_group).count() {
        0 | 1 => false,
        4 => {
            let earlier = Groups::read(text, start - 20);
            !earlier.sizes().starts_with(&[4; 4]) || !luhn(earlier.digits(4))
        }
        _ => true,
    }
}

fn is_negative(text: &[u8], start: usize) -> bool {
    before(text, start) == b'-' && !before(text, start - 1).is_ascii_alphabetic()
}

/// After a label, any length that cards have will do. `is_next` says that no other word intervenes.
pub(super) fn labelled(
    text: &[u8],
    start: usize,
    groups: &Groups,
    is_next: bool,
) -> Option<Range<usize>> {
    let count = (1..=groups.sizes().len()).rev().find(|&count| {
        let digits = groups.digits(count);
        let is_time = digits.len() == 13 && digits[0] == 1;
        // A mistyped number fails the check, and is still nearly all of someone's card.
        let is_card = || {
            luhn(digits) || is_next && (is_issued(digits) || digits.len() == 16 && digits[0] != 1)
        };
        (12..=19).contains(&digits.len())
            && groups.has_one_separator(count)
            && !is_time
            && is_card()
    })?;
    let end = groups.end(count);
    (!continues(text, end) && !groups.is_date()).then_some(start..end)
}

/// Track one of a magnetic stripe: `B`, the number at `at`, the holder's name and the rest.
pub(super) fn track_one(text: &[u8], at: usize) -> Option<Range<usize>> {
    let number_end = (before(text, at) == b'B').then(|| DIGITS.end(text, at, 20))?;
    if number_end - at < 13 || byte_at(text, number_end) != b'^' {
        return None;
    }
    let name = text[number_end + 1..].iter().take(LONGEST_TRACK).position(|&byte| byte == b'^');
    let start = at - 1 - usize::from(before(text, at - 1) == b'%');
    Some(
        start
            ..name
                .map_or(number_end, |name| DIGITS.end(text, number_end + name + 2, LONGEST_TRACK)),
    )
}
