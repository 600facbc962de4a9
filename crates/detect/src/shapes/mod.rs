//! Detectors that know a value by its own shape, wherever it stands.
//!
//! Each is handed one line and an anchor in it. It may look either way from there, and does
//! bounded work when it finds nothing.

mod context;
mod home;
mod layouts;
mod network;
mod personal;
mod random;
#[cfg(test)]
mod tests;
mod tokens;
mod url;
mod vendors;

use std::borrow::Cow;
use std::ops::Range;

use context::{found, lookalike};
pub(crate) use personal::numbers::is_candidate as is_candidate_number;
use personal::{email, iban, labels, national, numbers, person, street, wallet};
use random::SAMPLE;

use crate::anchor::prefixes::whole_word;
use crate::finding::Finding;
use crate::lexicon::labels::{self as words, Label};
use crate::lexicon::network::{DATABASE_SCHEMES, HOME_PARENTS};
use crate::lexicon::people::{INTRODUCTIONS, STREET_KINDS, TITLES};
use crate::registry::{Detector, DetectorId as Id};
use crate::text::mix::Mix;

/// A detector that starts at a literal: its literals with `|` between them, and what reads from one.
type Cue = (&'static str, fn(&[u8], Range<usize>) -> Option<Finding>);

const CUES: &[Cue] = &[
    (tokens::JSON_STARTS, |text, at| found(tokens::jwt(text, at.start), Id::JWT)),
    (tokens::JSON_STARTS, |text, at| found(tokens::encoded_json(text, at.start), Id::ENCODED)),
    (DATABASE_SCHEMES, |text, at| url::cut_short(text, at.end)),
    (HOME_PARENTS, |text, at| found(home::user(text, at), Id::HOME)),
    (STREET_KINDS, |text, at| found(street::around(text, at), Id::STREET)),
    (TITLES, person::after_title),
    (INTRODUCTIONS, person::after_introduction),
    (words::PHONE_WORDS, |text, at| labels::value(Label::Phone, text, at)),
    (words::CALL_WORDS, |text, at| labels::value(Label::Call, text, at)),
    (words::CARD_WORDS, |text, at| labels::value(Label::Card, text, at)),
    (words::SSN_WORDS, |text, at| labels::value(Label::Ssn, text, at)),
    (words::ID_WORDS, |text, at| labels::value(Label::NationalId, text, at)),
    (words::BANK_WORDS, |text, at| labels::value(Label::Bank, text, at)),
    (words::BIRTH_WORDS, |text, at| labels::value(Label::Birth, text, at)),
    (words::WALLET_WORDS, |text, at| labels::value(Label::Wallet, text, at)),
    (words::MAC_WORDS, |text, at| labels::value(Label::Mac, text, at)),
];

/// The detectors of the vendor tables, in the order of [`Id::vendor`].
pub(crate) fn detectors() -> impl Iterator<Item = Detector> {
    vendors::detectors().chain(layouts::detectors())
}

/// Whose a literal is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Tag {
    Vendor(u16),
    Cue { index: u8, length: u8 },
}

/// The literals that [`at_prefix`] is called for.
pub(crate) fn prefixes() -> Vec<(Cow<'static, [u8]>, Tag)> {
    let marks =
        vendors::prefixes().map(|(mark, tag)| (mark.as_bytes().into(), Tag::Vendor(tag as u16)));
    let mut all: Vec<_> = marks.collect();
    for ((literals, _), index) in CUES.iter().zip(0..) {
        for literal in literals.split('|').map(str::as_bytes) {
            let tag = Tag::Cue { index, length: literal.len() as u8 };
            // `tin` and `sin` also start a great many other words.
            if literal.len() == 3
                && literal.iter().all(u8::is_ascii_lowercase)
                && !literal.starts_with(b"ew")
            {
                all.extend(whole_word(literal).map(|word| (word, tag)));
            } else {
                all.push((literal.into(), tag));
            }
        }
    }
    all
}

/// The literal with this `tag` starts at `at`, in some letter case.
#[inline(never)]
pub(crate) fn at_prefix(text: &[u8], at: usize, tag: Tag, out: &mut Vec<Finding>) {
    match tag {
        Tag::Vendor(tag) => vendors::at_prefix(text, at, tag.into(), out),
        Tag::Cue { index, length } => {
            out.extend(CUES[usize::from(index)].1(text, at..at + usize::from(length)))
        }
    }
}

/// `text[at]` is `@`. Nothing before `floor` is read as a URL. Returns the floor for the next one.
pub(crate) fn at_sign(text: &[u8], at: usize, floor: usize, out: &mut Vec<Finding>) -> usize {
    // What looks like an address in `user:password@host` is none.
    if let Some(host) = url::credentials(text, at, floor, out) {
        return host;
    }
    if let Some(address) = found(email::around(text, at), Id::EMAIL) {
        out.extend(person::before_address(text, address.start).into_iter().chain([address]));
    }
    floor.max(at.saturating_sub(url::TAIL_BYTES))
}

/// `text[at]` is `+` or `~`, which may leave a token with no long word. No mark is looked for before
/// `floor`. Returns the floor for the next one.
pub(crate) fn at_inner_sign(text: &[u8], at: usize, floor: usize, out: &mut Vec<Finding>) -> usize {
    vendors::in_long_word(text, at..at + 1, floor, true, out)
}

/// `text[at]` is a capital after a space and a small letter.
pub(crate) fn at_second_capital(text: &[u8], at: usize, out: &mut Vec<Finding>) {
    out.extend(person::around(text, at));
}

/// What a long word is made of, if [`in_long_word`] could find something there.
#[inline]
pub(crate) fn candidate_word(word: &[u8]) -> Option<Mix> {
    Some(Mix::of(&word[..word.len().min(SAMPLE)]))
        .filter(|mix| mix.has_digit() || mix.has_both_cases())
}

/// `word` is a whole run of 16 or more bytes of `[A-Za-z0-9_-]`. No mark is looked for before
/// `floor`. Returns the floor for the next one.
pub(crate) fn in_long_word(
    text: &[u8],
    word: Range<usize>,
    mix: Mix,
    floor: usize,
    out: &mut Vec<Finding>,
) -> usize {
    let floor = vendors::in_long_word(text, word.clone(), floor, mix.has_both_cases(), out);
    out.extend(
        layouts::in_long_word(text, &word)
            .or_else(|| found(iban::at(text, word.start), Id::IBAN))
            .or_else(|| found(network::dashed_mac(text, &word), Id::MAC))
            .or_else(|| {
                if mix.is_digest() {
                    return None;
                }
                found(wallet::whole(text, &word), Id::WALLET)
                    .or_else(|| found(national::whole(text, &word), Id::NATIONAL_ID))
                    .or_else(|| found(wallet::private_key(text, &word), Id::WALLET_KEY))
                    .or_else(|| lookalike(tokens::unknown(text, &word), Id::TOKEN))
                    .or_else(|| {
                        lookalike(
                            mix.has_both_cases().then(|| tokens::bare_key(text, &word))?,
                            Id::TOKEN,
                        )
                    })
            }),
    );
    floor
}

/// `number` is a whole run of digits, spaces and `()*+,-./`, less what precedes its first digit
/// and follows its last. It is 7 bytes or longer.
pub(crate) fn in_number(text: &[u8], number: Range<usize>, out: &mut Vec<Finding>) {
    numbers::scan(text, number, out);
}

/// `run` is a whole run of hex digits, `:` and `.` that holds `::`, or three colons with at most
/// four bytes between one and the next.
pub(crate) fn in_colons(text: &[u8], run: Range<usize>, out: &mut Vec<Finding>) {
    out.extend(network::with_colons(text, run));
}
