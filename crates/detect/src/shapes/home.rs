//! The user name in the path of a home directory.

use std::ops::Range;

use super::context::name_before;
use crate::lexicon::network::{MOUNTS, NOT_USERS, ROUTE_WORDS};
use crate::text::alphabet::URL64;
use crate::text::bytes::{before, byte_at};

/// Unix allows 32 bytes, and Windows 20 characters of up to three bytes.
const LONGEST_NAME: usize = 64;

/// The name that follows `parent`, one of `HOME_PARENTS`.
pub(super) fn user(text: &[u8], parent: Range<usize>) -> Option<Range<usize>> {
    let lead = &text[..parent.start];
    let backslashed = text[parent.start] == b'\\';
    let on_drive = match lead {
        [.., drive, b':'] => drive.is_ascii_alphabetic(),
        [.., b'/', drive] => drive.is_ascii_alphabetic() && text[parent.start + 1] == b'U',
        _ => false,
    };
    let is_rooted = || {
        let is_flag = matches!(lead, [.., b' ', b'-', b'I' | b'L']);
        let is_root = !URL64.has(before(text, parent.start))
            && !matches!(lead, [.., b'.' | b'~' | b'}' | b'@']);
        matches!(&text[parent.clone()], b"/home/" | b"/Users/")
            && (is_root || is_flag || MOUNTS.ends(lead))
            && !ROUTE_WORDS.has(name_before(text, parent.start))
    };
    let is_windows = || on_drive || backslashed && (text[parent.start + 1] != b'H');
    if !is_windows() && !is_rooted() {
        return None;
    }
    // Each level of JSON escaping doubles the backslashes.
    let start = parent.end + text[parent.end..].iter().take(7).take_while(|&&b| b == b'\\').count();
    let rest = &text[start..text.len().min(start + LONGEST_NAME)];
    let in_name = |byte: &u8| URL64.has(*byte) || matches!(byte, b'.' | b'@' | 0x80..);
    let mut length = rest.iter().take_while(|byte| in_name(byte)).count();
    if length > 0 && (on_drive || backslashed) {
        let spaced = rest.iter().take_while(|byte| in_name(byte) || b" '~".contains(byte)).count();
        let spaces = rest[..spaced].iter().filter(|&&byte| byte == b' ').count();
        if byte_at(rest, spaced) == text[parent.start] && spaces <= 2 && rest[spaced - 1] != b' ' {
            length = spaced;
        }
    }
    while before(rest, length) == b'.' {
        length -= 1;
    }
    let name = &rest[..length];
    (length > 0 && length < LONGEST_NAME && name[0] != b'.' && !NOT_USERS.has(name))
        .then_some(start..start + length)
}
