//! Email addresses.

use std::ops::Range;

use crate::lexicon::network::{ALGORITHM_DOMAINS, LOGIN_SCHEMES, NOT_DOMAINS, SHARED_ACCOUNTS};
use crate::text::alphabet::{ALNUM, DIGITS, HEX_DOT, URL64};
use crate::text::bytes::{before, byte_at, character};

/// The limits of RFC 5321, with room for a local part in a script of three bytes a letter.
const LONGEST_LOCAL: usize = 128;
const LONGEST_DOMAIN: usize = 255;

/// How far back the start of a URL is looked for.
const LONGEST_USERINFO: usize = 256;

/// The address whose `@` is at `at`.
pub(in crate::shapes) fn around(text: &[u8], at: usize) -> Option<Range<usize>> {
    let start = local_start(text, at)?;
    let local = &text[start..at];
    // A logger that elides the middle of a value leaves a name with no domain.
    let is_name = |part: &[u8]| part.len() > 1 && part.iter().all(u8::is_ascii_alphabetic);
    if text[at + 1..].starts_with(b"...")
        && local.len() > 4
        && local.split(|&byte| byte == b'.').all(is_name)
    {
        return Some(start..at + 1);
    }
    let end = domain_end(text, at + 1)?;
    // WhatsApp puts a device's number after the phone number: `4477…:12@s.whatsapp.net`.
    if local.len() < 3 && DIGITS.spells(local) && before(text, start) == b':' {
        let account = HEX_DOT.start(text, start - 1, LONGEST_LOCAL);
        return Some(if start - account > 8 { account } else { start }..end);
    }
    let is_other = SHARED_ACCOUNTS.has(local)
        || ALGORITHM_DOMAINS.has(&text[at + 1..end])
        || byte_at(text, end) == b'('
        || is_in_authority(text, start);
    (!is_other).then_some(start..end)
}

/// The length of `letter`, if it is one of two or three bytes. Scripts that put no space between
/// words count only if `wide`, or the address would take in the sentence around it.
fn letter_width(letter: char, wide: bool) -> Option<usize> {
    let is_mark =
        ('\u{300}'..'\u{370}').contains(&letter) || ('\u{900}'..'\u{e00}').contains(&letter);
    ((letter.is_alphanumeric() || is_mark)
        && (letter < '\u{2000}' || wide && letter.len_utf8() < 4))
        .then(|| letter.len_utf8())
}

fn local_start(text: &[u8], at: usize) -> Option<usize> {
    if let [lead @ .., b'"'] = &text[..at] {
        let length = lead.iter().rev().take(LONGEST_LOCAL).position(|&byte| byte == b'"')?;
        return ALNUM.has(text[at - 1 - length]).then_some(at - length - 2);
    }
    let wide = !text[..at].last()?.is_ascii();
    let mut start = at;
    while at - start < LONGEST_LOCAL {
        start -= match text[..start] {
            // The letter of an escape such as `\n` is no part of the name.
            [.., b'\\', b'n' | b'r' | b't'] => break,
            [.., b'%', b'0'..=b'3', low] if low.is_ascii_hexdigit() => break,
            [.., last] if URL64.has(last) || matches!(last, b'.' | b'+') => 1,
            [.., previous, b'\''] if previous.is_ascii_alphabetic() && is_surname(text, start) => 1,
            [.., 0x80..=0xff] => {
                let letter = (2..=3).find_map(|width| {
                    character(&text[..start], start.checked_sub(width)?)
                        .filter(|it| it.len_utf8() == width)
                });
                let Some(width) = letter.and_then(|it| letter_width(it, wide)) else { break };
                width
            }
            _ => break,
        };
    }
    start += text[start..at].iter().take_while(|byte| matches!(byte, b'.' | b'-' | b'+')).count();
    (start < at).then_some(start)
}

/// Whether the apostrophe before `at` is that of O'Neil or d'Arc, and no opening quote.
fn is_surname(text: &[u8], at: usize) -> bool {
    matches!(text[at - 2] | 0x20, b'o' | b'd')
}

fn domain_end(text: &[u8], start: usize) -> Option<usize> {
    let (mut at, mut label, mut end) = (start, start, None);
    while at - start < LONGEST_DOMAIN {
        let byte = byte_at(text, at);
        if ALNUM.has(byte) || byte == b'-' {
            at += 1;
            continue;
        }
        let wide = at == label || !text[at - 1].is_ascii();
        if !byte.is_ascii()
            && let Some(width) = character(text, at).and_then(|it| letter_width(it, wide))
        {
            at += width;
            continue;
        }
        if at == label {
            break;
        }
        if label > start
            && let Some(length) = top_level(&text[label..at])
        {
            end = Some(label..label + length);
        }
        if byte != b'.' {
            break;
        }
        at += 1;
        label = at;
    }
    let last = end?;
    let number = start + usize::from(text[start] == b'v');
    let dot = DIGITS.end(text, number, LONGEST_DOMAIN);
    let is_version = dot > number && text[dot] == b'.' && DIGITS.has(byte_at(text, dot + 1));
    (!is_version && !NOT_DOMAINS.has(&text[last.clone()])).then_some(last.end)
}

/// The length of the top-level domain that `label` is, or has before a dash.
fn top_level(label: &[u8]) -> Option<usize> {
    if label.starts_with(b"xn--") {
        return Some(label.len());
    }
    let name = label.split(|&byte| byte == b'-').next()?;
    (name.len() >= 2 && !name.iter().any(u8::is_ascii_digit)).then_some(name.len())
}

/// Whether `start` is in the user name or password of a URL, whose host must stay.
fn is_in_authority(text: &[u8], start: usize) -> bool {
    let lead = &text[start.saturating_sub(LONGEST_USERINFO)..start];
    let is_break = |byte: &u8| byte.is_ascii_whitespace() || matches!(byte, b'"' | b'\'');
    let lead = lead.rsplit(is_break).next().unwrap_or_default();
    let Some(scheme) = lead.windows(3).rposition(|window| window == b"://") else { return false };
    let rest = &lead[scheme + 3..];
    if rest.is_empty() {
        return LOGIN_SCHEMES.has(&lead[ALNUM.start(lead, scheme, scheme)..scheme]);
    }
    let authority = rest.split(|byte| matches!(byte, b'/' | b'?')).next().unwrap_or_default();
    let has_password = authority.rsplit(|&byte| byte == b':').next().is_some_and(|last| {
        last.len() < authority.len() && (authority.len() == rest.len() || !DIGITS.spells(last))
    });
    has_password && (authority.len() == rest.len() || !authority.contains(&b'@'))
}
