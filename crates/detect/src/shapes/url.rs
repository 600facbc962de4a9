//! Credentials before the `@` of a URL or a DSN.

use std::ops::Range;

use crate::finding::Finding;
use crate::judge::placeholder::{is_constant, is_placeholder};
use crate::lexicon::network::DATABASE_SCHEMES;
use crate::registry::DetectorId;
use crate::text::alphabet::URL64;
use crate::text::bytes::{is_word, run_end, run_start};
use crate::text::texture::Texture;

/// A user name that is random and this long is a token.
const TOKEN_BYTES: usize = 16;

/// How far a user name or a password is followed past an `@` of its own.
pub(super) const TAIL_BYTES: usize = 128;

fn is_in_url(byte: u8) -> bool {
    byte > b' ' && byte != b'"'
}

/// If the `@` at `at` follows credentials, appends them and returns where the host starts.
/// Nothing before `floor` is read.
pub(super) fn credentials(
    text: &[u8],
    at: usize,
    floor: usize,
    out: &mut Vec<Finding>,
) -> Option<usize> {
    memchr::memrchr(b':', &text[floor..at])?;
    let start = floor + run_start(&text[floor..], at - floor, is_in_url);
    if let Some(password) = misread(text, floor, start, at) {
        out.push(Finding::shape(password, DetectorId::URL_PASSWORD));
        return Some(at + 1);
    }
    memchr::memchr(b':', &text[start..at])?;
    let mut slashes =
        memchr::memrchr_iter(b'/', &text[start..at]).filter_map(|it| it.checked_sub(2));
    let Some(slashes) = slashes.find(|&it| text[start + it..].starts_with(b"://")) else {
        let password = without_scheme(text, start, at)
            .filter(|password| is_password(&text[password.clone()]))?;
        out.push(Finding::shape(password, DetectorId::URL_PASSWORD));
        return Some(at + 1);
    };
    let user = start + slashes + 3;
    let colon = run_end(&text[..at], user, |byte| !b":/?#,'[".contains(&byte));
    let is_token = colon - user >= TOKEN_BYTES && Texture::of(&text[user..colon]).is_all_random();
    if colon == at {
        out.extend(is_token.then(|| Finding::shape(user..at, DetectorId::URL_PASSWORD)));
        return is_token.then_some(at + 1);
    }
    let port = run_end(text, colon + 1, |byte| byte.is_ascii_digit());
    let is_port = (2..=6).contains(&(port - colon))
        && b"/?#,;')".contains(&text[port])
        && (text[port] != b'/'
            || !is_database(&text[start..user])
            || text[port..at].contains(&b'?'));
    if text[colon] != b':' || is_port {
        return None;
    }
    let end = last_sign(text, at);
    let password = &text[colon + 1..end];
    if is_token && Texture::of(password).is_words() {
        out.push(Finding::shape(user..colon, DetectorId::URL_PASSWORD));
    }
    if text[user..colon].windows(3).any(|bytes| bytes == b"%40") {
        out.push(Finding::shape(user..colon, DetectorId::EMAIL));
    }
    if is_password(password) {
        out.push(Finding::shape(colon + 1..end, DetectorId::URL_PASSWORD));
    }
    Some(end + 1)
}

/// The password of a URL that a parser refused: it holds a space, or was taken for the port. The word
/// with the `@` starts at `word`.
fn misread(text: &[u8], floor: usize, word: usize, at: usize) -> Option<Range<usize>> {
    let from = floor.max(at.saturating_sub(TAIL_BYTES));
    let start = from + run_start(&text[from..], at - from, |byte| !b"\"':/".contains(&byte));
    let lead = &text[..start];
    let is_port = [&b"port: '"[..], b"base 10: '"].iter().any(|words| lead.ends_with(words));
    let user =
        lead.strip_suffix(b":").map(|lead| &lead[..URL64.start(lead, lead.len(), TAIL_BYTES)]);
    let has_space = start < word && !text[start].is_ascii_digit() && user.is_some_and(is_database);
    ((is_port || has_space) && start < at).then_some(start..at)
}

/// Whether `text` ends with one of [`DATABASE_SCHEMES`].
fn is_database(text: &[u8]) -> bool {
    text.ends_with(b"://")
        && DATABASE_SCHEMES.split('|').any(|scheme| text.ends_with(scheme.as_bytes()))
}

/// The password of a URL that was cut off before its `@`. The user's name starts at `user`.
pub(super) fn cut_short(text: &[u8], user: usize) -> Option<Finding> {
    let near = &text[..text.len().min(user + TAIL_BYTES)];
    let colon = run_end(near, user, is_word);
    let end = run_end(near, colon, |byte| is_in_url(byte) && !b"@/,'".contains(&byte));
    let [b':', first, ..] = text[colon..end] else { return None };
    let is_cut =
        matches!(text[end..], [] | [b'"' | b'\''] | [b'"' | b'\'', b',' | b'}' | b']' | b')', ..])
            || text[..end].ends_with(b"...")
            || text[..end].ends_with("…".as_bytes());
    let password = &text[colon + 1..end];
    let port = &password[..run_end(password, 0, |byte| !b"?;#".contains(&byte))];
    let is_port = first.is_ascii_digit() && Texture::of(port).letters() == 0
        || port.eq_ignore_ascii_case(b"port");
    (is_cut && !is_port && !is_placeholder(password) && !is_constant(password))
        .then(|| Finding::shape(colon + 1..end, DetectorId::URL_PASSWORD))
}

fn is_password(password: &[u8]) -> bool {
    password.iter().all(u8::is_ascii_alphanumeric)
        && !password.iter().all(|byte| byte | 0x20 == b'x')
        || !is_placeholder(password)
}

/// The `@` before the host, where the password holds some of its own.
fn last_sign(text: &[u8], mut at: usize) -> usize {
    let text = &text[..text.len().min(at + TAIL_BYTES)];
    loop {
        let next = run_end(text, at + 1, |byte| is_in_url(byte) && byte != b'@');
        let between = &text[at + 1..next];
        let host =
            &between[..run_end(between, 0, |byte| is_word(byte) || byte == b'.' || byte == b':')];
        let is_host = host.contains(&b'.') || host.contains(&b':') || host == b"localhost";
        let ends_url = host.len() < between.len() && is_host
            || between.contains(&b'=')
            || between.windows(2).any(|pair| pair == b"//");
        if text.get(next) != Some(&b'@') || ends_url {
            return at;
        }
        at = next;
    }
}

/// The password of `user:password@tcp(host)`, `user:password@host:port`, Python's `netloc=` or Oracle's
/// `thin:user/password@host`.
fn without_scheme(text: &[u8], start: usize, at: usize) -> Option<Range<usize>> {
    let (before, after) = (&text[start..at], &text[at + 1..]);
    if before.contains(&b'/')
        && let Some(driver) = before.windows(6).position(|bytes| bytes == b":thin:")
    {
        return Some(start + driver + memchr::memchr(b'/', &before[driver..])? + 1..at);
    }
    let password = start + memchr::memrchr(b':', before)? + 1..at;
    let host = run_end(after, 0, |byte| is_word(byte) || byte == b'.');
    let is_dsn = before.starts_with(b"//") && !before[2..].contains(&b'/')
        || before.starts_with(b"netloc='")
        || after.starts_with(b"tcp(")
        || after.starts_with(b"unix(");
    let has_port =
        matches!(after[host..], [b':', b'0'..=b'9', b'0'..=b'9', ..]) && !after.starts_with(b"sha");
    (is_dsn || has_port && Texture::of(&text[password.clone()]).is_mixed()).then_some(password)
}
