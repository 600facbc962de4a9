//! Whether a value is secret or personal under its name. The vaguer the name, the more it has to
//! look so.

use std::ops::Range;

use super::name::{Binding, Name};
use super::{headers, personal, placeholder};
use crate::finding::{Basis, Finding};
use crate::lexicon::dictionary::VOCABULARY;
use crate::lexicon::meaning::{Field, Kind, Role};
use crate::lexicon::prose::NOT_SEED_WORDS;
use crate::registry::DetectorId;
use crate::text::alphabet::{INNER, URL64};
use crate::text::bytes::{run_end, run_start};
use crate::text::markers;
use crate::text::texture::Texture;
use crate::view::escaped;

/// A shorter part of a path names a route or a row.
pub(crate) const URL_TOKEN_BYTES: usize = 16;

/// Appends the parts of `text[value]` that `name` makes sensitive.
pub(crate) fn judge(name: Name, text: &[u8], value: Range<usize>, out: &mut Vec<Finding>) {
    if !name.is_sensitive() {
        return;
    }
    let first = out.len();
    as_written(name, text, value.clone(), out);
    if out.len() == first && text[value.clone()].iter().copied().any(escaped::starts_web_escape) {
        let decoded = escaped::web(text, value);
        as_written(name, &decoded.text, 0..decoded.text.len(), out);
        decoded.restore(out, first);
    }
}

/// Judges a value without undoing its escapes.
fn as_written(name: Name, text: &[u8], value: Range<usize>, out: &mut Vec<Finding>) {
    let whole = &text[value.clone()];
    let detector = match name.kind {
        Kind::Personal(field) => {
            return out.extend(personal::judge(field, name.binding, text, value));
        }
        _ if name.role == Role::Subject && !name.is_credential() => {
            return out.extend(personal::judge(Field::MaybePerson, name.binding, text, value));
        }
        Kind::Cookie if headers::cookies(text, value.clone(), out) => return,
        Kind::Cookie => DetectorId::COOKIE,
        Kind::Authorization => DetectorId::AUTHORIZATION,
        Kind::Session => DetectorId::SESSION_ID,
        _ if name.is_credential() => DetectorId::SECRET,
        _ => return,
    };
    if name.kind == Kind::Authorization
        && let Some(length) = headers::token_as_scheme(whole)
    {
        out.push(Finding::new(value.start..value.start + length, detector, basis(name)));
    }
    match headers::after_scheme(name.kind, whole) {
        // In "revoked token id=7" the word is no scheme.
        Some(start)
            if matches!(name.kind, Kind::Token | Kind::VagueSecret)
                && is_parameter(&whole[start..]) => {}
        Some(start) if headers::is_credentials(&whole[start..]) => {
            let credentials = value.start + start..value.end;
            out.push(Finding::new(credentials, DetectorId::AUTHORIZATION, Basis::SecretName));
        }
        Some(start)
            if name.kind != Kind::Password || placeholder::is_placeholder(&whole[start..]) => {}
        _ if is_secret(name, whole) => out.push(Finding::new(value, detector, basis(name))),
        _ => {}
    }
}

/// The finding for a list of `count` numbers under `name`, if that is a key's bytes or a date.
pub(crate) fn numbers(
    name: Name,
    count: usize,
    largest: u64,
    list: Range<usize>,
) -> Option<Finding> {
    let (detector, most) = match name.kind {
        Kind::Personal(_) => (DetectorId::PERSONAL_FIELD, 9999),
        _ => (DetectorId::SECRET, 255),
    };
    let found = (count >= name.numbers_from()? && largest <= most).then_some(list)?;
    Some(Finding::new(found, detector, Basis::WeakName).structure())
}

fn basis(name: Name) -> Basis {
    match name.kind {
        Kind::Handle => Basis::Handle,
        _ if name.binding > Binding::AfterColon => Basis::WeakName,
        Kind::Password | Kind::Pass => Basis::PasswordName,
        Kind::Secret if !name.is_one_word => Basis::PasswordName,
        Kind::Secret | Kind::Token | Kind::Authorization | Kind::SecretMap => Basis::SecretName,
        _ => Basis::WeakName,
    }
}

fn is_secret(name: Name, value: &[u8]) -> bool {
    use Binding::{Adjacent, AfterColon, AfterEquals, Delimited, InSentence};
    use Kind::{
        Authorization, Cookie, InsideSecret, Pass, Password, Secret, Session, Token, VagueSecret,
    };

    let length = value.len();
    let kind = match name.kind {
        // After a colon, `password_checker` or `secrets.py` may as well head a message.
        Password | Secret if !name.is_exact && name.binding >= AfterColon => Token,
        Kind::Handle | Kind::SecretMap => Secret,
        kind => kind,
    };
    // Most values under a vague name are too short, and need no closer look.
    if length == 0
        || length < 12 && matches!(kind, VagueSecret | Kind::Key | Kind::KeyPart | Session)
    {
        return false;
    }
    // What merely follows a name may be the next option or label, or the version of a package of that
    // name.
    let is_option = matches!(value, [b'-', b'-', b'a'..=b'z', ..]);
    if name.binding > AfterColon
        && (is_option || placeholder::is_label(value) || placeholder::is_version_or_date(value))
    {
        return false;
    }
    let texture = Texture::of(value);
    let is_number = value.iter().all(|byte| byte.is_ascii_digit() || b".-".contains(byte));
    let mixed = |least| length >= least && texture.is_mixed() && texture.spaces == 0;
    let random = |least| length >= least && texture.is_random();
    let digits = |least| length >= least && value.iter().all(u8::is_ascii_digit);
    let fits = match (kind, name.binding) {
        // A count, or an option's value.
        (Password, Delimited | AfterEquals) if is_number && !name.is_exact => length >= 4,
        (Password, Delimited | AfterEquals) => return !placeholder::is_placeholder(value),
        (Password, AfterColon) if is_number => digits(3),
        (Password | Pass, _) if is_number => digits(6),
        (Password, AfterColon) => length >= 4,
        // A compiler's passes have names such as `inline-calls`.
        (Pass, Delimited | AfterEquals) => {
            length >= 4 && !(texture.is_words() && value.contains(&b'-'))
        }
        (Password, Adjacent) if texture.is_words() => {
            length >= 6 && value.iter().all(u8::is_ascii_lowercase) && !VOCABULARY.has(value)
        }
        (Password, Adjacent) => mixed(5) && !placeholder::is_field_name(value),
        (Password, InSentence) => mixed(6) && (texture.digits > 0 || texture.is_random()),
        (Pass, AfterColon) if texture.is_mixed() || !VOCABULARY.has_all(value) => {
            length >= 6 && texture.spaces == 0
        }
        (Pass, Adjacent) => mixed(6) && texture.digits > 0,
        (Kind::Pin, _) => {
            let is_grouped = is_number && texture.digits >= 6 && value.contains(&b'-');
            length <= 12 && (digits(4) || is_grouped)
        }
        (Secret | Authorization, Delimited | AfterEquals) => {
            if is_number {
                digits(4)
            } else {
                length >= 3
            }
        }
        (InsideSecret, Delimited | AfterEquals | AfterColon) if texture.is_words() => {
            length >= 6 && !VOCABULARY.has_all(value)
        }
        (
            Secret | Authorization | Token | InsideSecret | Cookie,
            Delimited | AfterEquals | AfterColon,
        ) => {
            let is_phrase = name.binding < AfterColon && length >= 12 && texture.spaces == 0;
            // The `user:password` of `auth`, whose password may hold spaces.
            let is_login = name.binding == Delimited && is_login(value);
            (mixed(6) && (texture.digits > 0 || length >= 8))
                || digits(6)
                || (is_phrase && texture.letters() > 2 && !VOCABULARY.has_all(value))
                || is_login
        }
        (Secret, Adjacent) if mixed(8) && texture.digits > 0 && texture.symbols > 0 => true,
        (Secret | Authorization | Token | InsideSecret | Cookie, Adjacent) => random(8),
        (Secret | Authorization | Token, InSentence) => random(12),
        (VagueSecret | Session, Delimited | AfterEquals | AfterColon | Adjacent) => random(12),
        (VagueSecret, InSentence) => random(20) && !placeholder::is_entry(value),
        (Kind::KeyPart, Delimited) => {
            length >= 43 && texture.is_all_random() && !placeholder::is_id(value)
        }
        (Kind::Key, binding) => {
            length >= if binding == InSentence { 20 } else { 16 }
                && texture.is_all_random()
                && !placeholder::is_id(value)
                && !placeholder::is_entry(value)
        }
        _ => false,
    };
    (fits && !is_harmless(kind, value))
        || (texture.spaces > 0 && seed_phrase(value) == Some(length))
}

/// `id=7`. Unlike a token with padding, its name has no digits or capitals.
fn is_parameter(value: &[u8]) -> bool {
    let name = run_end(value, 0, |byte| byte.is_ascii_lowercase() || byte == b'_');
    matches!(value[name..], [b'=', next, ..] if next != b'=') && name > 0 && !value.contains(&b' ')
}

fn is_login(value: &[u8]) -> bool {
    let user = run_end(value, 0, |byte| byte != b':' && byte != b' ');
    matches!(value[user..], [b':', b'!'..=0xff, _, _, _, ..]) && user > 0
}

/// Whether a value refers to a secret. Only a password could be any of these things itself.
fn is_harmless(kind: Kind, value: &[u8]) -> bool {
    placeholder::is_placeholder(value)
        || placeholder::is_partly_masked(value)
        || placeholder::is_location(value) && !(kind == Kind::Secret && is_secret_url(value))
        || is_masked_already(value)
        || kind != Kind::Password
            && (placeholder::is_version_or_date(value)
                || placeholder::is_constant(value)
                || placeholder::is_resource(value))
}

/// Whether a URL ends in a random word, as a webhook's does, and so is the secret itself.
fn is_secret_url(value: &[u8]) -> bool {
    let last = &value[run_start(value, value.len(), |byte| byte != b'/')..];
    value.starts_with(b"http")
        && URL64.spells(last)
        && last.len() >= URL_TOKEN_BYTES
        && Texture::of(last).is_all_random()
}

/// Whether a value holds a mask, and no random word beside it.
fn is_masked_already(value: &[u8]) -> bool {
    let has_secret = |part: &[u8]| {
        part.split(|&byte| !INNER.has(byte)).any(|word| Texture::of(word).is_random())
    };
    let mut rest = 0;
    for mask in markers::find(value) {
        if has_secret(&value[std::mem::replace(&mut rest, mask.end)..mask.start]) {
            return false;
        }
    }
    rest > 0 && !has_secret(&value[rest..])
}

/// The length of the wallet's seed phrase that `text` starts with: 12 or more plain words.
pub(crate) fn seed_phrase(text: &[u8]) -> Option<usize> {
    let (mut words, mut length) = (0, 0);
    while words < 24 && (length == 0 || text.get(length - 1) == Some(&b' ')) {
        let end =
            run_end(&text[..text.len().min(length + 9)], length, |byte| byte.is_ascii_lowercase());
        if !(3..=8).contains(&(end - length)) || NOT_SEED_WORDS.has(&text[length..end]) {
            break;
        }
        (words, length) = (words + 1, end + 1);
    }
    (words >= 12).then(|| length - 1)
}

/// Whether a list or an object has `least` bytes, not counting white space.
pub fn has_size(text: &[u8], least: usize) -> bool {
    text.iter().filter(|byte| !byte.is_ascii_whitespace()).take(least).count() == least
}

/// The value of a whole number, in decimal or hex. Java's bytes have a sign.
pub(crate) fn number(text: &[u8]) -> Option<u64> {
    let text = str::from_utf8(text).ok()?;
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.trim_start_matches('-').parse().ok(),
    }
}
