//! JSON strings: finding their end, decoding and encoding.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

#[inline(always)]
fn specials<S: Simd>(simd: S, block: &[u8; 32]) -> u64 {
    let block = u8x32::from_slice(simd, block);
    (block.simd_eq(b'"') | block.simd_eq(b'\\') | block.simd_le(0x1f)).to_bitmask()
}

/// The next quote, backslash or control character from `at` on.
#[inline(always)]
fn next_special<S: Simd>(simd: S, text: &[u8], mut at: usize) -> Option<usize> {
    while let Some(block) = text.get(at..)?.first_chunk() {
        match specials(simd, block) {
            0 => at += block.len(),
            mask => return Some(at + mask.trailing_zeros() as usize),
        }
    }
    let Some(last) = text.last_chunk() else { return in_short_text(text, at) };
    let mask = specials(simd, last) >> (at + last.len() - text.len());
    (mask != 0).then(|| at + mask.trailing_zeros() as usize)
}

#[inline(never)]
fn in_short_text(text: &[u8], at: usize) -> Option<usize> {
    text[at..].iter().position(|&byte| encoded_width(byte) > 1).map(|found| at + found)
}

fn find_special(text: &[u8], at: usize) -> Option<usize> {
    dispatch!(Level::new(), simd => next_special(simd, text, at))
}

/// From just inside a string, where it ends and whether it has escapes.
/// Sets `is_nonstandard` if only a lenient client would accept it.
#[inline(always)]
pub(super) fn skip<S: Simd>(
    simd: S,
    text: &[u8],
    at: usize,
    is_nonstandard: &mut bool,
) -> Option<(usize, bool)> {
    let at = next_special(simd, text, at)?;
    if text[at] == b'"' {
        return Some((at + 1, false));
    }
    let (end, was_nonstandard) = skip_escapes(simd, text, at)?;
    *is_nonstandard |= was_nonstandard;
    Some((end, true))
}

#[inline(never)]
fn skip_escapes<S: Simd>(simd: S, text: &[u8], mut at: usize) -> Option<(usize, bool)> {
    let mut is_nonstandard = false;
    simd.vectorize(
        #[inline(always)]
        move || loop {
            let (character, width) = match text[at] {
                b'"' => return Some((at + 1, is_nonstandard)),
                b'\\' => escape(&text[at..])?,
                _ => (None, 1),
            };
            is_nonstandard |= character.is_none();
            at += width;
            // Text in another script is often one escape after another.
            if text.get(at) != Some(&b'\\') {
                at = next_special(simd, text, at)?;
            }
        },
    )
}

/// What the escape at the start of `text` means (nothing for a lone surrogate), and its length.
#[inline(always)]
fn escape(text: &[u8]) -> Option<(Option<char>, usize)> {
    const SHORT: [u8; 256] = {
        let (mut table, mut i) = ([0; 256], 0);
        while i < 8 {
            table[b"\"\\/bfnrt"[i] as usize] = b"\"\\/\x08\x0c\n\r\t"[i];
            i += 1;
        }
        table
    };
    let short = SHORT[usize::from(*text.get(1)?)];
    if short != 0 {
        return Some((Some(char::from(short)), 2));
    }
    let unit = code_unit(text)?;
    if (0xd800..0xdc00).contains(&unit)
        && let Some(low @ 0xdc00..0xe000) = code_unit(&text[6..])
    {
        return Some((char::from_u32(0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00)), 12));
    }
    Some((char::from_u32(unit), 6))
}

#[inline(always)]
fn code_unit(text: &[u8]) -> Option<u32> {
    const HEX: [i8; 256] = {
        let (mut table, mut digit) = ([-1; 256], 0);
        while digit < 16 {
            table[b"0123456789abcdef"[digit] as usize] = digit as i8;
            table[b"0123456789ABCDEF"[digit] as usize] = digit as i8;
            digit += 1;
        }
        table
    };
    let [b'\\', b'u', digits @ ..] = text.first_chunk::<6>()? else { return None };
    // A byte that is no digit sets every high bit, and so the sign.
    let unit = digits.iter().fold(0, |unit, &byte| (unit << 4) | i32::from(HEX[usize::from(byte)]));
    u32::try_from(unit).ok()
}

/// Decodes the escapes in `text`, stopping once at least `wanted` bytes are there.
pub(crate) fn unescape(text: &[u8], wanted: usize) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len().min(wanted));
    let mut at = 0;
    while at < text.len() && out.len() < wanted {
        if text[at] == b'\\'
            && let Some((character, width)) = escape(&text[at..])
        {
            match character.unwrap_or(char::REPLACEMENT_CHARACTER) {
                ascii @ '\0'..='\x7f' => out.push(ascii as u8),
                other => out.extend_from_slice(other.encode_utf8(&mut [0; 4]).as_bytes()),
            }
            at += width;
        } else {
            let reach = text.len().min(at.saturating_add(wanted - out.len()));
            let rest = text.get(at + 1..reach).unwrap_or_default();
            let end = memchr::memchr(b'\\', rest).map_or(reach, |length| at + 1 + length);
            out.extend_from_slice(&text[at..end]);
            at = end;
        }
    }
    out
}

/// How many bytes [`encode`] writes for this one.
pub(crate) fn encoded_width(byte: u8) -> usize {
    match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
        ..0x20 => 6,
        _ => 1,
    }
}

/// How many bytes [`encode`] writes.
pub(super) fn encoded_size(text: &[u8]) -> usize {
    let specials = std::iter::successors(find_special(text, 0), |at| find_special(text, at + 1));
    2 + text.len() + specials.map(|at| encoded_width(text[at]) - 1).sum::<usize>()
}

/// Appends `text` as a JSON string.
pub(super) fn encode(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    let mut at = 0;
    while let Some(special) = find_special(text, at) {
        out.extend_from_slice(&text[at..special]);
        match text[special] {
            byte @ (b'"' | b'\\') => out.extend_from_slice(&[b'\\', byte]),
            b'\n' => out.extend_from_slice(b"\\n"),
            b'\r' => out.extend_from_slice(b"\\r"),
            b'\t' => out.extend_from_slice(b"\\t"),
            byte => {
                let low = b"0123456789abcdef"[usize::from(byte & 15)];
                out.extend_from_slice(&[b'\\', b'u', b'0', b'0', b'0' + (byte >> 4), low]);
            }
        }
        at = special + 1;
    }
    out.extend_from_slice(&text[at..]);
    out.push(b'"');
}
