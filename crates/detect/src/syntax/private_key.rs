//! Private keys: lines of base64 after a header, however a logger has spread them out.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use memchr::memmem;

use super::reader::{Form, Reader, Syntax};
use crate::finding::Finding;
use crate::registry::DetectorId;
use crate::text::alphabet::{Alphabet, STANDARD64};
use crate::text::bytes::line_start;
use crate::text::cursor::Line;
use crate::text::markers;
use crate::text::texture::Texture;

/// Headers, a header in base64, and the first bytes of OpenSSH, RSA, elliptic-curve and Ed25519
/// keys that have lost their header.
pub(super) const SYNTAX: Syntax = Syntax {
    literals: &[
        "BEGIN ",
        "Private-Lines:",
        "LS0tLS1CRUdJTi",
        "b3BlbnNzaC1rZXktdjE",
        "MII",
        "MIGHAgEA",
        "MHcCAQEE",
        "MC4CAQAw",
    ],
    read,
};

/// How many other bytes may stand between two lines of a key, such as the headers of an encrypted
/// key. After that the key counts as cut short.
const MOST_BETWEEN: usize = 200;

/// A logger adds as much to each line of a key as to its header, so up to this many bytes of the
/// header's line are allowed on top of that.
const MOST_LOGGED: usize = 1024;

/// What quotes and line breaks may take between two lines of a key.
const GAP_BYTES: usize = 8;

/// Shorter runs of base64 are part of a key only at its end.
const LINE_BYTES: usize = 20;

/// What a look at one word or sign counts as, in bytes of a line.
const WORD_COST: usize = 4;

const IN_KEY: Alphabet = &STANDARD64.and("=");

#[derive(Clone)]
struct PrivateKey {
    /// How many other bytes may stand between two lines, and how many more may come now.
    allowance: usize,
    left: usize,
    /// How far the last line of the key is behind. A word counts as [`GAP_BYTES`] or more.
    others: usize,
    has_body: bool,
}

fn names_a_private_key(header: &[u8]) -> bool {
    let header = header.to_ascii_uppercase();
    memmem::find(&header, b"PRIVATE KEY").or_else(|| memmem::find(&header, b"SECRET KEY")).is_some()
}

fn read(reader: &mut Reader<'_>, line: Line<'_>, literal: Range<usize>) {
    let allowance = MOST_BETWEEN + line.bytes().len().min(MOST_LOGGED);
    let mut key = PrivateKey { allowance, left: allowance, others: 0, has_body: false };
    if let Some(body) = body(line, literal.start).filter(|_| !reader.is_claimed(literal.start))
        && key.read(reader, line.from(body))
    {
        reader.continue_on_next_lines(key, line);
    }
}

/// Follows a key out of a string with escapes, since source code has a string for each line. `line`
/// is that of an earlier string, if one has been looked up.
pub(crate) fn in_string<'a>(
    reader: &mut Reader<'a>,
    line: &mut Option<Line<'a>>,
    string: Range<usize>,
) {
    if let Some(dashes) = memmem::rfind(&reader.text[string.clone()], b"-BEGIN ") {
        let at = string.start + dashes + 1;
        line.take_if(|line| line.end() < at);
        let line = *line.get_or_insert_with(|| reader.line(line_start(reader.text, at)));
        read(reader, line, at..at);
    }
}

/// If a private key starts at the literal at `at`, where its body does.
fn body(line: Line<'_>, at: usize) -> Option<usize> {
    let near = line.up_to(at + 64);
    match near.after(at) {
        [b'B' | b'b', b'E' | b'e', ..] => {
            let label = near.run(at, |byte| byte.is_ascii_alphanumeric() || byte == b' ');
            let is_header =
                line.before(at).trim_ascii_end().ends_with(b"-") || line.byte(label) == b'-';
            (is_header && names_a_private_key(line.get(at..label)))
                .then(|| line.run(label, |byte| byte == b'-'))
        }
        [b'P', ..] => Some(near.run(at + 14, |byte| byte == b' ' || byte.is_ascii_digit())),
        encoded @ [b'L', ..] => {
            names_a_private_key(&STANDARD.decode(encoded.get(..52)?).ok()?).then_some(at)
        }
        // A DER sequence whose first member is the version, zero.
        [b'M', b'I', b'I', _, _, _, b'I', b'B', b'A', ..]
        | [b'M', b'I', b'G', b'H', ..]
        | [b'M', b'H', b'c', ..]
        | [b'M', b'C', b'4', ..]
        | [b'b', b'3', ..] => Some(at),
        _ => None,
    }
}

impl PrivateKey {
    /// Whether a run of base64, which `rest` follows on its line, belongs to the key.
    fn takes(&self, run: &[u8], rest: &[u8]) -> bool {
        let texture = || Texture::of(run);
        if run.len() >= LINE_BYTES {
            return run.len() >= 2 * LINE_BYTES || !texture().is_words();
        }
        let ends_line = matches!(rest, [] | [b'"' | b'\'' | b'.' | b'\\', ..] | [b'-', b'-', ..]);
        let is_next = self.others < GAP_BYTES;
        let is_last = || {
            self.has_body
                && run.len().is_multiple_of(4)
                && (is_next || run.ends_with(b"=") || texture().is_mixed())
        };
        is_next && is_footer(rest.trim_ascii_start())
            || ends_line && (is_last() || is_next && texture().is_mixed())
    }
}

impl Form for PrivateKey {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        let (mut at, first) = (line.start, reader.out.len());
        while at < line.end() && self.left > 0 {
            if is_footer(line.after(at)) || line.after(at).starts_with(b"Private-MAC") {
                return false;
            }
            line.charge(WORD_COST);
            let end = line.run(at, |byte| IN_KEY.has(byte));
            if end > at && self.takes(line.get(at..end), line.after(end)) {
                reader.claim(at);
                match reader.out[first..].last_mut() {
                    Some(last) if last.end + 1 == at && line[last.end] == b' ' => last.end = end,
                    _ => reader.out.push(Finding::shape(at..end, DetectorId::PRIVATE_KEY)),
                }
                (self.left, self.others, self.has_body, at) = (self.allowance, 0, true, end);
            } else {
                // A long id in a mask reads like a line of a key, and so does the `n` of `\n`.
                let length =
                    markers::length(line.after(at)).unwrap_or(1 + usize::from(line[at] == b'\\'));
                let next = end.max(at + length).min(line.end());
                self.others += match line[at] {
                    b' ' => usize::from(self.others > 0),
                    byte if byte.is_ascii_alphanumeric() => GAP_BYTES.max(next - at),
                    _ => next - at,
                };
                self.left = self.left.saturating_sub(next - at);
                at = next;
            }
        }
        self.others += 1;
        self.left = self.left.saturating_sub(1);
        self.left > 0
    }

    fn spans_logs(&self) -> bool {
        true
    }

    fn spans_items(&self) -> bool {
        true
    }
}

fn is_footer(text: &[u8]) -> bool {
    text.starts_with(b"-----END") || text.starts_with(b"---- END")
}

/// Whether `text` starts with the header or the footer of a key, which is no secret.
pub(super) fn is_armour(text: &[u8]) -> bool {
    text.starts_with(b"-----BEGIN") || is_footer(text)
}
