//! Finds where each number in a run of digits and punctuation starts, and tries the detectors.

use std::ops::Range;

use super::groups::Groups;
use super::{card, iban, labels, national, phone};
use crate::finding::Finding;
use crate::registry::DetectorId;
use crate::shapes::context::{found, lookalike};
use crate::shapes::network;
use crate::text::alphabet::{DIGITS, HEX, HEX_DASH, HEX_DOT};
use crate::text::bytes::{before, byte_at, run_end};
use crate::text::mix::Mix;

/// `1.1.1.1`, and a phone number with no area code.
const SHORTEST: usize = 7;

/// Room for one number with its separators.
const NEIGHBOUR: usize = 32;

/// A longer run is not worth counting through.
const LONGEST_COUNTED: usize = 16;
/// A date, with its four-digit year first.
const DATE_BYTES: usize = 10;

fn starts_with_date(run: &[u8]) -> bool {
    matches!(
        run,
        [b'1' | b'2', _, _, _, b'-' | b'/', b'0' | b'1', _, b'-' | b'/', b'0'..=b'3', _, ..]
    )
}

/// Whether [`scan`] could find something in `run`. Nearly every run in a log is a date, a time, a
/// count, a version or a piece of an id.
#[inline]
pub(crate) fn is_candidate(text: &[u8], run: Range<usize>) -> bool {
    let is_hex_letter = |byte: u8| matches!(byte, b'a'..=b'f');
    let (number, lead, next) =
        (&text[run.clone()], before(text, run.start), byte_at(text, run.end));
    if starts_with_date(number) {
        return number.len() > DATE_BYTES + SHORTEST;
    }
    let is_seconds =
        lead == b':' && matches!(number, [_, _, b'.', rest @ ..] if DIGITS.spells(rest));
    let is_in_id = (is_hex_letter(lead)
        || is_hex_letter(next) && HEX_DASH.has(byte_at(text, run.end + 1)))
        && HEX_DASH.spells(number);
    !is_seconds && !is_in_id && (has_enough_digits(number) || has_letters(text, run))
}

/// Whether it has the digits of a personal number, or the dots of an address.
#[inline]
fn has_enough_digits(number: &[u8]) -> bool {
    let digits = number.iter().take(LONGEST_COUNTED).filter(|byte| byte.is_ascii_digit()).count();
    let dots = || number.iter().filter(|&&byte| byte == b'.').count();
    // Seven digits in one piece are a count.
    let is_count = digits == number.len() && digits == SHORTEST;
    !is_count
        && (digits >= SHORTEST
            || number.len() > LONGEST_COUNTED
            || (number.len() - digits >= 3 && dots() >= 3))
}

/// Whether letters may belong to the number at `run`, or be its label in another script.
#[inline]
fn has_letters(text: &[u8], run: Range<usize>) -> bool {
    let lead = &text[run.start.saturating_sub(4)..run.start];
    let is_version = matches!(lead, [.., b' ', b'v'] | [b'v']);
    (follows_letter(lead) && !is_version) || !lead.is_ascii() || HEX.has(byte_at(text, run.end))
}

/// Whether a number after `lead` may be the rest of an account number, an id or a hardware address.
fn follows_letter(lead: &[u8]) -> bool {
    matches!(
        lead,
        [.., b'a'..=b'z' | b'A'..=b'Z'] | [.., b'A'..=b'Z', b' ' | b'-' | b'.'] | [.., b'a'..=b'f', b'.']
    )
}

/// Appends the findings in a run that [`is_candidate`].
pub(in crate::shapes) fn scan(text: &[u8], mut run: Range<usize>, out: &mut Vec<Finding>) {
    if starts_with_date(&text[run.clone()]) {
        run.start = next_number(text, run.start + DATE_BYTES - 1, run.end);
    }
    let mut at = run.start;
    let is_glued = before(text, at).is_ascii_alphabetic();
    if follows_letter(&text[..at]) {
        if let Some(finding) = after_letter(text, at) {
            out.push(finding);
            at = run_end(text, finding.end, |byte| !byte.is_ascii_digit()).min(run.end);
        } else if is_glued {
            at = next_number(text, at, run.end);
        }
    }
    // A finding ends its neighbours as its mask will, so that a second scan finds nothing new.
    let mut floor = 0;
    while let Some((start, finding)) = first_in(text, floor, at..run.end) {
        let earlier = at.max(start.saturating_sub(NEIGHBOUR));
        let earlier = if earlier == at { at } else { next_number(text, earlier, start) };
        let neighbour = first_in(&text[..finding.start], floor, earlier..finding.start);
        out.extend(neighbour.map(|(_, found)| found).into_iter().chain([finding]));
        floor = finding.end;
        at = run_end(&text[..run.end.max(floor)], floor, |byte| !byte.is_ascii_digit());
    }
}

/// The first finding in `run` and its first digit, with the text before `floor` out of sight.
fn first_in(text: &[u8], floor: usize, run: Range<usize>) -> Option<(usize, Finding)> {
    let mut at = run.start;
    while at + SHORTEST <= run.end {
        if let Some(found) = starting_at(&text[floor..], at - floor) {
            return Some((at, found.at(floor + found.start..floor + found.end)));
        }
        at = next_number(text, at, run.end);
    }
    None
}

/// The first digit after the number at `at`, whose groups dots and dashes may join.
fn next_number(text: &[u8], at: usize, end: usize) -> usize {
    let text = &text[..end];
    let past = run_end(text, at, |byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'));
    run_end(text, past, |byte| !byte.is_ascii_digit())
}

/// The values that have letters before their digits.
fn after_letter(text: &[u8], at: usize) -> Option<Finding> {
    found(iban::around(text, at), DetectorId::IBAN)
        .or_else(|| found(card::track_one(text, at), DetectorId::CARD))
        .or_else(|| found(national::after_letter(text, at), DetectorId::NATIONAL_ID))
        .or_else(|| found(dotted_mac(text, at), DetectorId::MAC))
}

fn dotted_mac(text: &[u8], at: usize) -> Option<Range<usize>> {
    let start = HEX_DOT.start(text, at, 8);
    network::dotted_mac(text, start)
        .filter(|mac| Mix::of(&text[mac.clone()]).has_letter() || text[start] == b'0')
}

fn starting_at(text: &[u8], at: usize) -> Option<Finding> {
    let first_end = DIGITS.end(text, at, 20);
    let sign = before(text, at);
    // Seconds, milliseconds, microseconds or nanoseconds since 1970.
    if text[at] == b'1' && matches!(first_end - at, 10 | 13 | 16 | 19) && sign != b'+' {
        return None;
    }
    // A time zone.
    if first_end - at == 4 && matches!(text[..at], [.., b':', _, _, b' ', b'+' | b'-']) {
        return None;
    }
    if byte_at(text, first_end) == b'.' {
        let finding = match first_end - at {
            ..=3 => found(network::ipv4(text, at), DetectorId::IP),
            _ => found(dotted_mac(text, at), DetectorId::MAC),
        };
        let is_fraction = || byte_at(text, DIGITS.end(text, first_end + 1, 5)) != b'.';
        if finding.is_some() || is_fraction() && DIGITS.has(byte_at(text, first_end + 1)) {
            return finding;
        }
    }
    // The tail of a fraction, a UUID or an identifier.
    if matches!(text[..at], [.., b'0'..=b'9', b'.'] | [.., b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F', b'-'] if HEX.has(before(text, at.wrapping_sub(2))))
    {
        return None;
    }
    // A count or a size: too short to be personal without a label.
    if first_end - at < 8
        && sign != b'+'
        && !matches!(text[first_end..], [b'A'..=b'Z', ..] | [b' '..=b'/', b' ' | b'(' | b'-' | b'0'..=b'9' | b'A'..=b'Z', ..])
    {
        return labels::in_other_script(text, at);
    }
    let groups = Groups::read(text, at);
    if groups.sizes().is_empty() {
        return None;
    }
    found(phone::international(text, at, &groups), DetectorId::PHONE)
        .or_else(|| {
            let kind = if groups.joined() == 1 { lookalike } else { found };
            kind(card::unlabelled(text, at, &groups), DetectorId::CARD)
        })
        .or_else(|| found(national::ssn(text, at, &groups), DetectorId::SSN))
        .or_else(|| found(national::numeric(text, at, &groups), DetectorId::NATIONAL_ID))
        .or_else(|| found(phone::national(text, at, &groups), DetectorId::PHONE))
        .or_else(|| labels::in_other_script(text, at))
}
