//! Values that stand where a secret could, and are none.

use crate::lexicon::dictionary::VOCABULARY;
use crate::lexicon::prose::{ALGORITHMS, COMPLAINTS, INSTRUCTIONS, SECRET_ENDINGS, STATES, TAGS};
use crate::text::alphabet::{Alphabet, LOWER, NOTHING};
use crate::text::bytes::{is_word, run_end};
use crate::text::markers;
use crate::text::texture::Texture;

/// No placeholder or validator's message is longer.
const LONGEST: usize = 160;
/// A longer one has spaces or underscores between its words.
const LONGEST_TERM: usize = 28;

/// Exactly a mask, a template's variable, a state or a validator's complaint. Under a sure name,
/// anything else is masked.
pub(crate) fn is_placeholder(value: &[u8]) -> bool {
    let value = value.trim_ascii();
    let value = &value[markers::length(value).unwrap_or(0)..];
    const FILLERS: Alphabet = &NOTHING.and("*xX#.-_? •…●");
    if FILLERS.spells(value) || value.len() <= 2 && !value.iter().any(u8::is_ascii_alphanumeric) {
        return true;
    }
    match value {
        _ if value.len() > LONGEST => false,
        [b'$' | b'#', b'{', .., b'}'] | [b'$', b'(', .., b')'] | [b'{', b'{', .., b'}', b'}'] => {
            true
        }
        [b'%', b'a'..=b'z'] | [b'%', b'(', .., b')', b's'] | [b'$', b'1'..=b'9'] => true,
        [b'{', inner @ .., b'!', b'r' | b's', b'}']
        | [b'<', inner @ .., b'>']
        | [b'[', inner @ .., b']']
        | [b'{', inner @ .., b'}']
        | [b'(', inner @ .., b')'] => is_description(inner),
        [b'%', name @ .., b'%'] | [b'$', name @ ..] => is_variable(name),
        // A mask that a limit has cut short.
        [b'[', b'R', b'E', b'D', b'A', b'C', rest @ ..] => !rest.contains(&b']') && rest.len() < 32,
        _ => [STATES, TAGS, ALGORITHMS].iter().any(|list| list.has(value)) || is_instruction(value),
    }
}

/// The inside of `<your key>`, `[FILTERED]` or `<Credentials object at 0x7f3a>`.
fn is_description(inner: &[u8]) -> bool {
    let words = memchr::memmem::find(inner, b" at 0x").map_or(inner, |address| &inner[..address]);
    Texture::of(words).symbols == 0 && is_ordinary(words) || words.len() < inner.len()
}

/// `DB_PASSWORD`, or `db_password`. A password may well start with `$`.
fn is_variable(name: &[u8]) -> bool {
    let is_shouted = name.iter().all(|&byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
    let last = name.rsplit(|&byte| byte == b'_').next().unwrap_or(name);
    is_shouted && !Texture::of(name).is_random()
        || name.iter().all(|&byte| is_word(byte)) && SECRET_ENDINGS.has(last)
}

/// `YOUR_API_KEY`, `invalid_format`, or "must not be empty".
fn is_instruction(value: &[u8]) -> bool {
    let is_token =
        |&[first, second]: &[u8; 2]| first.is_ascii_digit() && second.is_ascii_alphabetic();
    let mut words = value.split(|byte| !byte.is_ascii_alphabetic() && *byte != b'\'');
    let is_first = |first: &[u8]| INSTRUCTIONS.has(first) || COMPLAINTS.has(first);
    (value.len() <= LONGEST_TERM || memchr::memchr2(b' ', b'_', value).is_some())
        && !value.array_windows().any(is_token)
        && (words.next().is_some_and(is_first) || words.any(|word| COMPLAINTS.has(word)))
        && is_ordinary(value)
}

/// Whether a text is only words of the vocabulary, and short numbers that stand apart.
pub(crate) fn is_ordinary(text: &[u8]) -> bool {
    let mut words = text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
    words.all(|word| {
        word.len() <= 3 && word.iter().all(u8::is_ascii_digit) || VOCABULARY.has_all(word)
    }) && !Texture::of(text).is_scrambled()
}

/// What a program has masked but for a few characters: `sk-live-********wxyz`, `sk-...`.
pub(super) fn is_partly_masked(value: &[u8]) -> bool {
    let shown = || value.iter().filter(|byte| byte.is_ascii_alphanumeric()).count();
    let is_starred = value.contains(&b'*') && value.array_windows().any(|bytes| bytes == b"****");
    is_starred && shown() <= 16 || value.ends_with(b"...") && shown() <= 4
}

/// A path or a URL: where a secret is kept or used.
pub(crate) fn is_location(value: &[u8]) -> bool {
    match value {
        [b'.' | b'~', b'/' | b'\\', ..] | [b'.', b'.', b'/' | b'\\', ..] => true,
        [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\', ..] => true,
        // One base64 value in 64 starts with a slash.
        [b'/', rest @ ..] => {
            let folder = &rest[..run_end(rest, 0, |byte| byte != b'/')];
            VOCABULARY.has_all(folder) && (folder.len() > 2 || !Texture::of(rest).is_random())
        }
        _ => {
            const IN_SCHEME: Alphabet = &LOWER.and("+");
            let scheme = run_end(value, 0, |byte| IN_SCHEME.has(byte));
            value[scheme..].starts_with(b"://") || value.starts_with(b"arn:")
        }
    }
}

/// `address_line1`, in a list of fields.
pub(super) fn is_field_name(value: &[u8]) -> bool {
    let name = value.strip_suffix(b"1").or(value.strip_suffix(b"2")).unwrap_or(value);
    name.contains(&b'_') && Texture::of(name).is_words()
}

/// A word with its operator: `token=`.
pub(super) fn is_label(value: &[u8]) -> bool {
    matches!(value, [word @ .., b'=' | b':'] if VOCABULARY.has(word))
}

/// The name of a variable: `DB_PASSWORD`.
pub(crate) fn is_constant(value: &[u8]) -> bool {
    value.contains(&b'_')
        && value.iter().all(|&byte| byte.is_ascii_uppercase() || byte == b'_')
        && Texture::of(value).is_words()
}

/// Where a store keeps a secret: `prod/payments/stripe-v2`.
pub(super) fn is_resource(value: &[u8]) -> bool {
    let is_part = |part: &[u8]| {
        part.iter().all(|&byte| is_word(byte) && !byte.is_ascii_uppercase())
            && !Texture::of(part).is_random()
    };
    memchr::memchr_iter(b'/', value).nth(1).is_some()
        && value.split(|&byte| byte == b'/').all(is_part)
}

/// What starts like `v1.2.3` or `2026-01-02`, and is too short to hide more.
pub(crate) fn is_version_or_date(value: &[u8]) -> bool {
    let ([b'v' | b'^', number @ ..] | [b'1'..=b'9', b':', number @ ..] | number) = value;
    let is_date = matches!(
        value,
        [b'1' | b'2', b'0'..=b'9', _, _, b'-', b'0' | b'1', _, b'-', b'0'..=b'3', ..]
    );
    let is_version = matches!(
        number,
        [b'0'..=b'9', b'.', b'0'..=b'9', ..] | [b'0'..=b'9', b'0'..=b'9', b'.', b'0'..=b'9', ..]
    );
    // A package's version has its distribution's after it: `1.14.10-1~deb12u1`.
    let own = run_end(number, 0, |byte| byte.is_ascii_digit() || byte == b'.');
    let is_package = matches!(number[own..], [b'-' | b'+' | b'~', ..])
        && number
            .iter()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-' | b'+' | b'~'));
    is_date && value.len() <= 35 || is_version && value.len() <= if is_package { 40 } else { 16 }
}

/// A UUID, or a SHA-1 or SHA-256 digest.
pub(crate) fn is_id(value: &[u8]) -> bool {
    let hex = || value.iter().map(|byte| u8::from(byte.is_ascii_hexdigit())).sum::<u8>();
    matches!(value.len(), 36 | 40 | 64)
        && matches!((value.len(), hex()), (36, 32) | (40, 40) | (64, 64))
}

/// The name of a file or of a cache entry: `a1b2c3d4.png`, `user:a1b2c3d4`.
pub(super) fn is_entry(value: &[u8]) -> bool {
    let extension = value.iter().rev().take(8).position(|&byte| byte == b'.');
    let label = value.iter().rposition(|&byte| byte == b'-');
    // A build cache puts words before a digest. A vendor's prefix is one word.
    let is_cached = label.is_some_and(|end| {
        is_id(&value[end + 1..]) && value[..end].iter().filter(|&&byte| byte == b'-').count() > 1
    });
    extension.is_some() || value.contains(&b':') || is_cached
}
