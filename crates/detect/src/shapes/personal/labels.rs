//! Values that are personal because of the words before them: `my passport number is …`.

use std::ops::Range;

use super::groups::Groups;
use super::{card, iban, phone};
use crate::finding::Finding;
use crate::lexicon::labels::{FILLERS, Label, NOT_CALLERS, OTHER_SCRIPTS};
use crate::registry::DetectorId;
use crate::shapes::context::{continues, found, name_before};
use crate::shapes::network;
use crate::shapes::random::is_random;
use crate::text::alphabet::{ALNUM, DIGITS, URL64};
use crate::text::bytes::{before, byte_at};
use crate::text::mix::Mix;

/// The most [`FILLERS`] in a row, and the most bytes in one or in the punctuation before it.
const MOST_FILLERS: usize = 5;
const LONGEST_STEP: usize = 12;

/// Other words that may come before a value whose own form also counts for something.
const MOST_STRAYS: usize = 2;

/// The lengths of ids and account numbers, with their separators.
const ID_LENGTHS: Range<usize> = 6..35;

/// By the last byte of a label in another script, one bit for the byte before it.
static LABEL_ENDINGS: [u64; 256] = {
    let (mut endings, mut kinds) = ([0; _], OTHER_SCRIPTS);
    while let [(_, labels), later_kinds @ ..] = kinds {
        let mut labels = *labels;
        while let [label, later @ ..] = labels {
            if let [.., before, last] = *label.as_bytes() {
                endings[last as usize] |= 1 << (before & 63);
            }
            labels = later;
        }
        kinds = later_kinds;
    }
    endings
};

/// The value that follows the words at `label`.
pub(in crate::shapes) fn value(kind: Label, text: &[u8], label: Range<usize>) -> Option<Finding> {
    if kind == Label::Call && NOT_CALLERS.has(name_before(text, label.start)) {
        return None;
    }
    let has_form = matches!(kind, Label::Phone | Label::Card | Label::Ssn);
    let (at, is_next) = value_start(text, label, if has_form { MOST_STRAYS } else { 0 })?;
    read(kind, text, at, is_next)
}

/// The value at `at`, if a label in another script ends just before it.
pub(super) fn in_other_script(text: &[u8], at: usize) -> Option<Finding> {
    let gap = text[..at].iter().rev().take(3).take_while(|byte| b" :.(".contains(byte)).count();
    let lead = &text[..at - gap];
    if lead.last()?.is_ascii() {
        return None;
    }
    let lead = lead.strip_suffix("：".as_bytes()).unwrap_or(lead);
    let last = lead
        .last_chunk::<2>()
        .filter(|last| (LABEL_ENDINGS[usize::from(last[1])] >> (last[0] & 63)) & 1 == 1)?;
    let ends =
        |word: &&str| word.as_bytes().last_chunk() == Some(last) && lead.ends_with(word.as_bytes());
    read(OTHER_SCRIPTS.iter().find(|(_, words)| words.iter().any(ends))?.0, text, at, true)
}

/// The value at `at`. `is_next` says that only fillers stand between it and the label.
fn read(kind: Label, text: &[u8], at: usize, is_next: bool) -> Option<Finding> {
    let groups = || DIGITS.has(text[at]).then(|| Groups::read(text, at));
    match kind {
        Label::Phone if is_next => found(phone::labelled(text, at, &groups()?), DetectorId::PHONE),
        Label::Phone | Label::Call => {
            let groups = groups().filter(|groups| matches!(groups.sizes(), [1..=5, 2..=8, ..]))?;
            found(phone::labelled(text, at, &groups), DetectorId::PHONE)
        }
        Label::Card => found(card::labelled(text, at, &groups()?, is_next), DetectorId::CARD),
        Label::Ssn => {
            found(id(text, at).filter(|id| is_next || matches!(id.len(), 9 | 11)), DetectorId::SSN)
        }
        Label::NationalId => found(id(text, at), DetectorId::NATIONAL_ID),
        Label::Bank => found(iban::at(text, at), DetectorId::IBAN)
            .or_else(|| found(id(text, at), DetectorId::BANK_ACCOUNT)),
        Label::Birth => found(date(text, at), DetectorId::BIRTH_DATE),
        Label::Wallet => {
            let end = ALNUM.end(text, at, 128);
            found(
                ((26..=106).contains(&(end - at)) && is_random(&text[at..end])).then_some(at..end),
                DetectorId::WALLET,
            )
        }
        Label::Mac => found(network::dotted_mac(text, at), DetectorId::MAC),
    }
}

/// The start of the first word after `label` that is no filler, passing over up to `strays` other
/// words of a sentence. Also says whether there were none.
fn value_start(text: &[u8], label: Range<usize>, strays: usize) -> Option<(usize, bool)> {
    // A short label is a whole word. A long one may have a filler joined to it.
    let is_joined = ALNUM.has(before(text, label.end)) && ALNUM.has(byte_at(text, label.end));
    if label.len() < 4 && (is_joined || before(text, label.start) == b'_') {
        return None;
    }
    // A key in quotes is judged as a name, and so alike in JSON and in text.
    if matches!(text[URL64.end(text, label.end, 2 * LONGEST_STEP)..], [b'"', b':' | b',', ..]) {
        return None;
    }
    let (mut end, mut passed) = (label.end, 0);
    for _ in 0..=MOST_FILLERS {
        let is_gap = |byte: &&u8| b" \t:=#?.'\"(+_-*".contains(byte);
        let start = end + text[end..].iter().take(LONGEST_STEP).take_while(is_gap).count();
        let word_end = ALNUM.end(text, start, LONGEST_STEP);
        let word = &text[start..word_end];
        let is_spaced = before(text, start) == b' ';
        // `card_id` and `phone_id` name a row of a table.
        if word.is_empty() || word.eq_ignore_ascii_case(b"id") && !is_spaced {
            return None;
        }
        if DIGITS.has(word[0]) || !FILLERS.has(word) {
            let is_stray = is_spaced
                && byte_at(text, word_end) == b' '
                && word.iter().all(u8::is_ascii_lowercase);
            if !is_stray || passed == strays {
                let is_apart = !URL64.has(before(text, start));
                return is_apart.then_some((start, passed == 0));
            }
            passed += 1;
        }
        end = word_end;
    }
    None
}

/// Groups of letters and digits, mostly digits or capitals.
fn id(text: &[u8], start: usize) -> Option<Range<usize>> {
    let mut end = ALNUM.end(text, start, ID_LENGTHS.end);
    while end - start < ID_LENGTHS.end && matches!(byte_at(text, end), b' ' | b'-' | b'.' | b'/') {
        let group = &text[end + 1..ALNUM.end(text, end + 1, ID_LENGTHS.end)];
        let is_suffix = matches!(group, [b'A'..=b'Z']) && group != b"I";
        if !Mix::of(group).has_digit() && !is_suffix || text[end] == b' ' && end - start > 16 {
            break;
        }
        end += 1 + group.len();
    }
    let value = &text[start..end];
    let digits = value.iter().filter(|byte| byte.is_ascii_digit()).count();
    let lower = value.iter().filter(|byte| byte.is_ascii_lowercase()).count();
    let dots = value.iter().filter(|&&byte| byte == b'.').count();
    let is_other = dots > 0 && digits < 9
        || dots == 1
        || DIGITS.has(value[0]) && Groups::read(text, start).is_date();
    let ends = !continues(text, end) && !URL64.has(byte_at(text, end));
    (ID_LENGTHS.contains(&value.len()) && digits >= 4 && lower <= 3 && !is_other && ends)
        .then_some(start..end)
}

/// A date in digits.
fn date(text: &[u8], start: usize) -> Option<Range<usize>> {
    let length =
        text[start..].iter().take(10).take_while(|byte| matches!(byte, b'-'..=b'9')).count();
    let length = length - usize::from(before(text, start + length) == b'.' && length > 0);
    let parts = text[start..start + length].split(|byte| !byte.is_ascii_digit());
    (length >= 6 && parts.count() == 3).then_some(start..start + length)
}
