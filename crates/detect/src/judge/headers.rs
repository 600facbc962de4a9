//! The values of authorization and cookie headers, which have parts.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::placeholder::is_placeholder;
use crate::finding::{Basis, Finding};
use crate::lexicon::meaning::Kind;
use crate::lexicon::prose::{COOKIE_ATTRIBUTES, SCHEMES, SURE_SCHEMES};
use crate::registry::DetectorId;
use crate::text::alphabet::HEX;
use crate::text::bytes::{is_word, run_end};
use crate::text::texture::Texture;

const KNOWN_SCHEME_BYTES: usize = "negotiate".len();

/// Longer than `AWS4-ECDSA-P256-SHA256`.
const SCHEME_BYTES: usize = 24;

/// No scheme that is this long or longer has only hex digits.
const SHORTEST_HEX_TOKEN: usize = 6;

/// More than a user name and a token take.
const BASIC_BYTES: usize = 1024;

/// Where the credentials start, if `value` begins with a scheme such as `Bearer`.
pub(crate) fn after_scheme(kind: Kind, value: &[u8]) -> Option<usize> {
    let reach = if kind == Kind::Authorization { SCHEME_BYTES } else { KNOWN_SCHEME_BYTES };
    let end = run_end(&value[..value.len().min(reach)], 0, is_word);
    if end == 0 || value.get(end) != Some(&b' ') {
        return None;
    }
    let scheme = &value[..end];
    let is_scheme = match kind {
        Kind::Authorization => !Texture::of(scheme).is_random() || scheme.starts_with(b"AWS4"),
        Kind::Password => SURE_SCHEMES.has(scheme),
        _ => SCHEMES.has(scheme),
    };
    is_scheme.then(|| run_end(value, end, |byte| byte == b' '))
}

/// The length of the short token that `value` starts with, if what looks like its scheme is one.
pub(super) fn token_as_scheme(value: &[u8]) -> Option<usize> {
    let length = HEX.end(value, 0, SCHEME_BYTES);
    let is_token = length >= SHORTEST_HEX_TOKEN
        && value.get(length) == Some(&b' ')
        && value[..length].iter().any(u8::is_ascii_digit);
    is_token.then_some(length)
}

/// Whether what follows a scheme is more than the rest of a sentence.
pub(super) fn is_credentials(value: &[u8]) -> bool {
    let first = &value[..run_end(value, 0, |byte| byte != b' ')];
    let is_compound = first.len() == value.len()
        && first.len() >= 8
        && first.iter().any(|byte| b"-_".contains(byte));
    let fits = first.len() >= 4
        && (!Texture::of(first).is_words() || is_compound || basic_credentials(first).is_some());
    let is_option = first.starts_with(b"--") && Texture::of(first).is_words();
    let is_harmless =
        || is_placeholder(first) || is_placeholder(value) || first.starts_with(b"realm=");
    fits && !is_option && !is_harmless()
}

/// The `user:password` that `value` starts with in base64, if it does.
pub(crate) fn basic_credentials(value: &[u8]) -> Option<Vec<u8>> {
    let plain = STANDARD.decode(&value[..value.len().min(BASIC_BYTES) / 4 * 4]).ok()?;
    let is_text = plain.iter().all(|byte| !byte.is_ascii_control() || *byte == b'\n');
    (plain.len() >= 4 && plain.contains(&b':') && is_text && str::from_utf8(&plain).is_ok())
        .then_some(plain)
}

/// Appends the value of each cookie in `text[header]`, and says whether it is a list of cookies.
pub(super) fn cookies(text: &[u8], header: Range<usize>, out: &mut Vec<Finding>) -> bool {
    let text = &text[..header.end];
    let (mut at, mut is_list) = (header.start, false);
    while at < text.len() {
        let end = run_end(text, at, |byte| byte != b';');
        let start = run_end(text, at, |byte| byte == b' ');
        // The first name has to show that this is a list. A later one may hold any punctuation.
        let in_name = |byte: u8| match is_list {
            true => !b"=; ".contains(&byte),
            false => is_word(byte) || b".%[]$".contains(&byte),
        };
        let equals = run_end(text, start, in_name);
        // Padding ends a bare base64 value, and names no cookie.
        if text.get(equals) == Some(&b'=') && !matches!(text.get(equals + 1), None | Some(b'=')) {
            is_list = true;
            let is_quoted = text[equals + 1] == b'"';
            let value = equals + 1..run_end(&text[..end], equals, |byte| is_quoted || byte != b' ');
            // A cookie of a request may have the name of an attribute.
            let is_attribute =
                COOKIE_ATTRIBUTES.has(&text[start..equals]) && !is_token(&text[value.clone()]);
            if !is_attribute && !is_placeholder(&text[value.clone()]) {
                out.push(Finding::new(value, DetectorId::COOKIE, Basis::WeakName));
            }
        } else if !is_list {
            break;
        }
        at = end + 1;
    }
    is_list
}

/// Whether a value is random, and no path or domain.
fn is_token(value: &[u8]) -> bool {
    !value.starts_with(b"/") && !value.contains(&b'.') && Texture::of(value).is_all_random()
}
