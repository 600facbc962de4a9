//! Values under personal names.

use std::ops::Range;

use super::name::Binding;
use super::placeholder::{is_location, is_ordinary, is_placeholder};
use crate::finding::{Basis, Finding};
use crate::lexicon::dictionary::{GIVEN_NAMES, SURNAMES, VOCABULARY};
use crate::lexicon::meaning::Field;
use crate::lexicon::people::PARTICLES;
use crate::registry::DetectorId;
use crate::text::bytes::character;
use crate::text::texture::Texture;

/// Longer than any name or number. An address with clear ends may hold directions too.
const LONGEST: usize = 300;

/// With titles and particles.
const NAME_WORDS: usize = 6;

/// The finding for `text[range]`, if it could be what `field` announces.
pub(super) fn judge(
    field: Field,
    binding: Binding,
    text: &[u8],
    range: Range<usize>,
) -> Option<Finding> {
    let value = &text[range.clone()];
    let is_free_text = field == Field::Address && binding == Binding::Delimited;
    let is_unlikely = value.len() > LONGEST && field != Field::Any && !is_free_text;
    if is_unlikely
        || field == Field::Email
        || binding == Binding::InSentence && field != Field::CardCode
    {
        return None;
    }
    let texture = Texture::of(value);
    let digits = texture.digits;
    let is_number = texture.letters() == 0;
    let is_code = texture.letters() <= digits + 8 && texture.symbols == 0;
    let (fits, detector) = match field {
        Field::Person => {
            let is_name =
                digits == 0 && !value.iter().any(|byte| b"_/:=<>{}[]$%@\\".contains(byte));
            let is_capital = value.first().is_some_and(|byte| !byte.is_ascii_lowercase());
            let is_dotted = texture.spaces == 0 && value.contains(&b'.');
            let is_bound = match binding {
                Binding::Delimited | Binding::AfterEquals => true,
                Binding::AfterColon => is_capital,
                // It may as well be the next name in a list of fields.
                _ => is_capital && texture.spaces == 0 && !VOCABULARY.has_all(value),
            };
            (
                is_name && !is_dotted && (is_bound || reads_as_name(value)),
                DetectorId::PERSONAL_FIELD,
            )
        }
        Field::MaybePerson => (reads_as_name(value), DetectorId::PERSON),
        Field::Birth => (digits >= 4, DetectorId::PERSONAL_FIELD),
        Field::Address => {
            let is_bound =
                binding == Binding::Delimited || digits > 0 && binding < Binding::Adjacent;
            (value.len() > 2 && is_bound || reads_as_address(value), DetectorId::PERSONAL_FIELD)
        }
        Field::MaybeAddress => (reads_as_address(value), DetectorId::STREET),
        Field::CardCode => {
            (matches!(value.len(), 3 | 4) && digits == value.len(), DetectorId::PERSONAL_FIELD)
        }
        Field::Card => {
            (is_number && (12..=19).contains(&digits) && !value.contains(&b'.'), DetectorId::CARD)
        }
        Field::Phone => (texture.letters() <= 3 && (7..=20).contains(&digits), DetectorId::PHONE),
        Field::Ssn => (is_code && digits >= 6, DetectorId::SSN),
        Field::Iban => (is_code && digits >= 8, DetectorId::IBAN),
        Field::NationalId => (is_code && digits >= 5, DetectorId::NATIONAL_ID),
        Field::Account => (is_code && digits >= 5, DetectorId::PERSONAL_FIELD),
        Field::Any => {
            (binding <= Binding::AfterColon || !is_ordinary(value), DetectorId::PERSONAL_FIELD)
        }
        Field::Email => return None,
    };
    let basis = if matches!(field, Field::Person | Field::MaybePerson) {
        Basis::SecretName
    } else {
        Basis::WeakName
    };
    (fits && !is_placeholder(value) && !is_location(value))
        .then(|| Finding::new(range, detector, basis))
}

/// Whether a word starts with a capital, or is in a script that has none.
pub(crate) fn is_capitalised(word: &[u8]) -> bool {
    character(word, 0).is_some_and(|first| first.is_alphabetic() && !first.is_lowercase())
}

/// A few capitalised words that are not all ordinary, as those of "Nightly Backup" are. One word
/// alone has to be a known name.
#[inline]
pub(crate) fn reads_as_name(value: &[u8]) -> bool {
    matches!(value, [b'A'..=b'Z' | 0x80.., _, ..]) && value.len() < 96 && is_name(value)
}

fn is_name(value: &[u8]) -> bool {
    // A query has `+` for a space.
    let words = || value.split(|byte| b" +,\n".contains(byte)).filter(|word| !word.is_empty());
    let is_part = |word: &[u8]| {
        let is_spelled = word
            .iter()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'\'' | b'-' | b'.' | 0x80..));
        is_spelled
            && (is_capitalised(word) || PARTICLES.has(word) || !word.is_ascii() || word.len() < 4)
    };
    if words().count() > NAME_WORDS || !words().all(is_part) {
        return false;
    }
    let (first, last) = (words().next().unwrap_or(value), words().next_back().unwrap_or(value));
    match words().count() {
        1 => {
            character(value, 0).is_some_and(|it| it.is_alphabetic() && !it.is_uppercase())
                || (GIVEN_NAMES.has(value) || SURNAMES.has(value)) && !VOCABULARY.has(value)
        }
        _ => !VOCABULARY.has_all(value) || GIVEN_NAMES.has(first) && SURNAMES.has(last),
    }
}

/// Words with a house number, or in another script. A network's address has no space.
fn reads_as_address(value: &[u8]) -> bool {
    let mut words = value.split(|byte| b" +,\n".contains(byte));
    let is_named = |word: &[u8]| {
        word.len() > 2 && is_capitalised(word) && !word.iter().any(u8::is_ascii_digit)
    };
    let has_parts = value.iter().any(|byte| b" +".contains(byte));
    let is_placed = value.iter().any(|byte| byte.is_ascii_digit()) || !is_ordinary(value);
    let is_foreign = String::from_utf8_lossy(value)
        .chars()
        .filter(|it| !it.is_ascii() && it.is_alphabetic())
        .count()
        >= 3;
    is_foreign
        || has_parts
            && is_placed
            && words.any(is_named)
            && !value.contains(&b':')
            && !value.contains(&b'=')
}
