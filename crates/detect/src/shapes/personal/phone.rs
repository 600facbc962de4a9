//! Phone numbers.

use std::ops::{Range, RangeInclusive};

use super::checksum::is_day;
use super::groups::{Groups, follows_number, is_announced, is_in_dump};
use crate::lexicon::labels::LINE_KINDS;
use crate::shapes::context::continues;
use crate::text::alphabet::{ALNUM, DIGITS};
use crate::text::bytes::{before, byte_at};

/// E.164 allows 15 digits, and people add a trunk zero in brackets.
const MOST_DIGITS: usize = 16;

/// A number whose `+` stands before `at`.
pub(super) fn international(text: &[u8], at: usize, groups: &Groups) -> Option<Range<usize>> {
    let start = match text[..at] {
        [.., b'+', b'('] => at - 2,
        [.., b'(', b'+'] if byte_at(text, groups.end(1)) == b')' => at - 2,
        [.., b'+'] => at - 1,
        _ => return None,
    };
    let lengths = match (text[at], groups.sizes()) {
        (b'0', _) => return None,
        (b'1' | b'7', [_] | [_, _]) => 11..=11,
        (b'1' | b'7', _) if longest(text, groups, 11..=11).is_some() => 11..=11,
        // Fourteen digits from `20` on are a date and a time.
        (b'2', [_]) => 10..=13,
        (_, [_]) => 10..=15,
        _ => 8..=MOST_DIGITS,
    };
    let is_sum = ALNUM.has(before(text, start));
    (!is_sum && !groups.is_date()).then_some(start..longest(text, groups, lengths)?)
}

/// A number in a form that only phone numbers have.
pub(super) fn national(text: &[u8], at: usize, groups: &Groups) -> Option<Range<usize>> {
    let (sizes, signs) = (groups.sizes(), groups.signs(groups.sizes().len()));
    let bracketed = before(text, at) == b'(' && signs.first() == Some(&b')');
    let is_whole = || {
        !follows_number(text, at)
            && before(text, at) != b'_'
            && !is_data(groups)
            && !is_in_dump(text, at..groups.end(sizes.len()), sizes[0].into())
    };
    let end = match (sizes, signs) {
        ([_], _) => return None,
        // North America, with or without the country code.
        ([3, 3, 4, ..], [b')', b'-' | b' ' | b'.', ..]) if bracketed => ending(text, groups.end(3)),
        ([3, 3, 4, ..], [b'-' | b' ', b'-', ..] | [b'.', b'.', ..])
            if signs[0] != b' ' || !is_status(groups) =>
        {
            ending(text, groups.end(3))
        }
        ([3, 3, 4], [b' ' | b'-', b' '])
            if matches!(groups.digits(2), [2..=9, _, _, 2..=9, ..])
                && !is_status(groups)
                && is_announced(text, at) =>
        {
            ending(text, groups.end(3))
        }
        // China's mobile numbers.
        ([3, 4, 4], b"--") if matches!(groups.digits(1), [1, 3..=9, _]) => {
            ending(text, groups.end(3))
        }
        ([1 | 3, 3, 3, 4, ..], [_, _, b'-' | b'.', ..])
            if matches!(groups.digits(1), [1] | [0, 0, 1]) =>
        {
            ending(text, groups.end(4))
        }
        ([2..=5, 3..=5, 2..=5, ..], _)
            if bracketed
                && !ALNUM.has(before(text, at - 1))
                // A status and a duration: `(200) 512.305`.
                && (signs[1] != b'.' || sizes.len() > 3 || sizes[2] != 3)
                && !Groups::read(text, groups.end(2) - usize::from(sizes[1])).is_date() =>
        {
            whole(text, groups, 8..=12)
        }
        // A trunk zero or an international prefix, and groups that no date or table has.
        (
            [2..=5, 6..=8]
            | [2..=5, 2..=4, 2..=4]
            | [2..=4, 2..=4, 2..=4, 2..=4]
            | [2..=4, 1..=4, 2 | 3, 2 | 3, 2 | 3]
            | [1, 3, 3, 2, 2],
            _,
        ) if text[at] == b'0'
            && is_whole()
            && !(sizes.len() == 2 && matches!(signs[0], b'.' | b'/')) =>
        {
            match groups.digits(sizes.len()) {
                [0, 0, 0, ..] => None,
                [0, 0, ..] => whole(text, groups, 12..=MOST_DIGITS),
                _ => whole(text, groups, 10..=12),
            }
        }
        _ if is_followed_by_kind(text, groups.end(sizes.len())) => {
            return labelled(text, at, groups);
        }
        _ => None,
    }?;
    let start = at - usize::from(bracketed);
    (!groups.is_date()).then_some(start..end)
}

/// After a label, any grouping will do.
pub(super) fn labelled(text: &[u8], at: usize, groups: &Groups) -> Option<Range<usize>> {
    let is_fraction =
        groups.sizes().len() == 2 && groups.signs(2) == b"." && before(text, at) != b'+';
    let is_address = groups.sizes().len() == 4 && groups.signs(4) == b"...";
    let lead = text[..at].iter().rev().take(2).take_while(|byte| b"+(".contains(byte)).count();
    (!groups.is_date() && !is_fraction && !is_address)
        .then_some(at - lead..longest(text, groups, 7..=MOST_DIGITS)?)
}

/// The end of the most groups that make a number of one of these lengths.
fn longest(text: &[u8], groups: &Groups, lengths: RangeInclusive<usize>) -> Option<usize> {
    let counts = (1..=groups.sizes().len()).rev();
    counts
        .filter(|&count| lengths.contains(&groups.digits(count).len()))
        .find_map(|count| ending(text, groups.end(count)))
}

/// The end of all the groups, if they make a number of one of these lengths.
fn whole(text: &[u8], groups: &Groups, lengths: RangeInclusive<usize>) -> Option<usize> {
    let count = groups.sizes().len();
    lengths.contains(&groups.digits(count).len()).then(|| ending(text, groups.end(count)))?
}

/// Where a number whose digits stop at `end` ends with its extension, if it ends there at all.
fn ending(text: &[u8], end: usize) -> Option<usize> {
    let marks: [&[u8]; 5] = [b"x", b" x", b" ext. ", b" ext ", b" ext."];
    let extension = marks.iter().filter(|mark| text[end..].starts_with(mark)).find_map(|mark| {
        Some(DIGITS.end(text, end + mark.len(), 6)).filter(|&last| last > end + mark.len())
    });
    let end = extension.unwrap_or(end);
    let is_time = byte_at(text, end) == b':' && DIGITS.has(byte_at(text, end + 1));
    let has_unit = text[end..].starts_with("µ".as_bytes());
    (!continues(text, end) && !is_time && !has_unit).then_some(end)
}

/// Whether the first group could be an HTTP status, which a size and a duration often follow.
fn is_status(groups: &Groups) -> bool {
    matches!(groups.digits(1), [2 | 3 | 5, 0, _] | [4, 0..=2, _])
}

/// Whether a number with a trunk zero is rather a time (`0517 102228`) or a row of zeros.
fn is_data(groups: &Groups) -> bool {
    let count = groups.sizes().len();
    let digits = groups.digits(count);
    let is_time =
        || is_day(&digits[..2], &digits[2..4]) && digits[4] < 3 && digits[6] < 6 && digits[8] < 6;
    match groups.sizes() {
        [4, 6] => is_time(),
        [2, 2, 2, 2, 2] => !groups.has_one_separator(count) || digits.ends_with(&[0; 4]),
        _ => digits.ends_with(&[0; 6]),
    }
}

fn is_followed_by_kind(text: &[u8], end: usize) -> bool {
    let start = match text[end..] {
        [b' ', b'(', ..] => end + 2,
        [b' ' | b'-', b'A'..=b'z', ..] => end + 1,
        _ => return false,
    };
    let word_end = ALNUM.end(text, start, 8);
    !matches!(byte_at(text, word_end), b'_' | b'-' | b'=' | b'/')
        && LINE_KINDS.has(&text[start..word_end])
}
