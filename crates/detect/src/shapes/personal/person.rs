//! People's names in sentences: a known given name, a title, or an address in angle brackets.

use std::ops::Range;

use crate::finding::{Basis, Finding};
use crate::judge::personal::{is_capitalised, reads_as_name};
use crate::lexicon::dictionary::{GIVEN_NAMES, SURNAMES, VOCABULARY};
use crate::lexicon::people::{NOT_GIVEN, PARTICLES};
use crate::registry::DetectorId;
use crate::text::bytes::{before, byte_at, character, is_word, run_start};

/// Longer than any one name.
const WORD_BYTES: usize = 48;

/// Middle names, initials and particles.
const MOST_WORDS: usize = 5;

/// Whether a byte may be a part of a letter, in a script that puts spaces between words.
fn may_be_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || (0x80..0xe2).contains(&byte)
}

/// Where the letters end that start at `at`. Outside Latin-1, the marks that go with them count too.
fn letters_end(text: &[u8], mut at: usize) -> usize {
    let is_letter = |it: &char| matches!(it, 'a'..='z' | 'A'..='Z' | 'À'..'\u{2000}');
    while let Some(letter) = character(text, at).filter(is_letter) {
        at += letter.len_utf8();
    }
    at
}

/// Where the letters start that end at `end`.
fn letters_start(text: &[u8], end: usize) -> usize {
    let from = end.saturating_sub(WORD_BYTES);
    let mut start = from + run_start(&text[from..], end - from, may_be_letter);
    // The last bytes of a dash or a quotation mark look like those of a letter.
    while !text[start..end].is_ascii() && letters_end(&text[..end], start) < end {
        start += 1;
    }
    start
}

fn person(range: Range<usize>) -> Finding {
    Finding::new(range, DetectorId::PERSON, Basis::WeakName)
}

/// The word that starts at `at`, with the hyphens and apostrophes inside a name.
fn word(text: &[u8], at: usize) -> Range<usize> {
    let text = &text[..text.len().min(at + WORD_BYTES)];
    let mut end = letters_end(text, at);
    while end > at && matches!(byte_at(text, end), b'-' | b'\'') && is_capitalised(&text[end + 1..])
    {
        end = letters_end(text, end + 1);
    }
    at..end
}

/// The word that ends one space before `at`.
fn word_before(text: &[u8], at: usize) -> Option<Range<usize>> {
    let end = at.checked_sub(1)?;
    let start = letters_start(text, end);
    (text[end] == b' ' && start < end).then_some(start..end)
}

/// Whether a word has a capital and small letters, and stands apart from paths and code.
fn is_name_word(text: &[u8], word: &Range<usize>) -> bool {
    let letters = &text[word.clone()];
    let second = character(letters, 0).and_then(|first| character(letters, first.len_utf8()));
    let goes_on = matches!(text[word.end..], [b'.' | b'/' | b':' | b'(' | b'=', b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z', ..] | [b'0'..=b'9' | b'_' | b'=', ..]);
    is_capitalised(letters) && second.is_some_and(|second| !second.is_uppercase()) && !goes_on
}

/// The next name from `at` on, past initials and particles.
fn next_name(text: &[u8], mut at: usize) -> Option<Range<usize>> {
    for _ in 0..MOST_WORDS {
        let word = word(text, at);
        let letters = &text[word.clone()];
        let is_initial =
            is_capitalised(letters) && character(letters, 0)?.len_utf8() == letters.len();
        at = match text[word.end..] {
            [b'.', b' ', ..] if is_initial => word.end + 2,
            [b' ', ..] if is_initial || PARTICLES.has(letters) => word.end + 1,
            _ => return is_name_word(text, &word).then_some(word),
        };
    }
    None
}

/// The end of a name that reaches to `end` at least, and takes in the words that no log would have.
fn whole_name(text: &[u8], mut end: usize) -> usize {
    for _ in 0..MOST_WORDS {
        let next = (byte_at(text, end) == b' ').then(|| next_name(text, end + 1)).flatten();
        match next {
            Some(next) if !VOCABULARY.has_all(&text[next.clone()]) => end = next.end,
            _ => break,
        }
    }
    end
}

/// The name whose second capital is at `at`.
pub(in crate::shapes) fn around(text: &[u8], at: usize) -> Option<Finding> {
    let mut first = word_before(text, at)?;
    // The `van der` of `Ada van der Berg`.
    for _ in 0..2 {
        if text[first.start].is_ascii_lowercase() && PARTICLES.has(&text[first.clone()]) {
            first = word_before(text, first.start)?;
        }
    }
    let lead = before(text, first.start);
    if !is_name_word(text, &first) || lead != b'-' && is_word(lead) || b"/\\.".contains(&lead) {
        return None;
    }
    let second = next_name(text, at)?;
    let (given, family) = (&text[first.clone()], &text[second.clone()]);
    // Either word may be an ordinary one, as in "Mark Kowalczyk" and "Marta Brown", but not both.
    let is_name = match (VOCABULARY.has(given), VOCABULARY.has_all(family)) {
        (true, true) => false,
        (true, false) => GIVEN_NAMES.has(given) && (SURNAMES.has(family) || !family.is_ascii()),
        (false, true) => GIVEN_NAMES.has(given) && SURNAMES.has(family),
        (false, false) => {
            GIVEN_NAMES.has(given)
                || SURNAMES.has(family)
                || second.start > at && text[at].is_ascii_uppercase()
        }
    };
    // The first half of `Jean-Luc`.
    let half = (lead == b'-').then(|| letters_start(text, first.start - 1));
    let start = half.filter(|&start| is_capitalised(&text[start..])).unwrap_or(first.start);
    (is_name && !NOT_GIVEN.has(given)).then(|| person(start..whole_name(text, second.end)))
}

/// The name after the title at `title`.
pub(in crate::shapes) fn after_title(text: &[u8], title: Range<usize>) -> Option<Finding> {
    let name = next_name(text, title.end)?;
    let letters = &text[name.clone()];
    let is_title = matches!(text[title.start..], [b'A'..=b'Z', b'a'..=b'z', ..]);
    let is_known = GIVEN_NAMES.has(letters) || SURNAMES.has(letters);
    let is_name = is_title && (is_known || !VOCABULARY.has_all(letters));
    is_name.then(|| person(title.end..whole_name(text, name.end)))
}

/// The name after the words "name is" at `lead`. A file or a function has a name too, so only a
/// listed given name counts.
pub(in crate::shapes) fn after_introduction(text: &[u8], lead: Range<usize>) -> Option<Finding> {
    let name = next_name(text, lead.end)?;
    let is_name = GIVEN_NAMES.has(&text[name.clone()]) && !VOCABULARY.has(&text[name.clone()]);
    is_name.then(|| person(lead.end..whole_name(text, name.end)))
}

/// The name in `Ada Fenn <ada@example.org>`, given where the address starts.
pub(in crate::shapes) fn before_address(text: &[u8], address: usize) -> Option<Finding> {
    let lead = text[..address].strip_suffix(b" <")?;
    let end = lead.len() - usize::from(lead.ends_with(b"\""));
    let from = end.saturating_sub(MOST_WORDS * WORD_BYTES);
    let words = from
        + run_start(&text[from..], end - from, |byte| {
            may_be_letter(byte) || b" .'-".contains(&byte)
        });
    let mut starts =
        (words..end).filter(|&at| text[at] != b' ' && (at == words || text[at - 1] == b' '));
    let is_first = |&at: &usize| {
        let first = &text[word(text, at)];
        is_capitalised(first)
            && (GIVEN_NAMES.has(first) || !VOCABULARY.has_all(first))
            && reads_as_name(&text[at..end])
    };
    starts.find(is_first).map(|start| person(start..end))
}
