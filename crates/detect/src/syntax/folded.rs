//! A credential that fills its line, and goes on in the next.

use std::ops::Range;

use super::margin;
use super::reader::{Form, Reader};
use crate::finding::Finding;
use crate::registry::DetectorId;
use crate::text::alphabet::BASE64;
use crate::text::bytes::{is_word, line_start};
use crate::text::cursor::Line;
use crate::text::texture::Texture;

/// A logger folds only a word that is wider than its column, and no column is narrower.
const FOLDED_BYTES: usize = 20;

/// The lengths at which encoders break base64: Ruby's, PEM's and MIME's.
const BASE64_LINES: [usize; 3] = [60, 64, 76];

/// More than the padding and the margin of a line.
const MARGIN_BYTES: usize = 256;

#[derive(Clone)]
struct Folded {
    first: Finding,
    /// The width of its lines, if an encoder broke them and no indent is needed.
    width: Option<usize>,
}

/// Follows `found` to the next lines, if it ends its own.
pub(crate) fn read(reader: &mut Reader<'_>, found: Finding) {
    let rest = &reader.text[found.end..reader.text.len().min(found.end + MARGIN_BYTES)];
    let is_near_end = rest.len() < MARGIN_BYTES || memchr::memchr2(b'\n', b'\r', rest).is_some();
    if !is_near_end
        || !matches!(rest, [] | [b' ' | b'\r' | b'\n', ..])
        || !found.is_credential()
        || found.detector == DetectorId::PRIVATE_KEY
    {
        return;
    }
    let from = found.end.saturating_sub(MARGIN_BYTES);
    let line = reader.line(from + line_start(&reader.text[from..], found.end - from));
    if margin::words_end(line) == found.end && is_long(line, found.end) {
        let is_base64 = |width: &usize| {
            BASE64_LINES.contains(width) && BASE64.spells(&reader.text[found.range()])
        };
        let width =
            Some(found.range().len()).filter(|width| found.end == line.end() && is_base64(width));
        reader.continue_on_next_lines(Folded { first: found, width }, line);
    }
}

/// Whether a word that ends at `end` is wide enough to have been folded.
pub(super) fn is_long(line: Line<'_>, end: usize) -> bool {
    line.before(end)
        .last_chunk::<FOLDED_BYTES>()
        .is_some_and(|word| word.iter().fold(true, |all, &byte| all & (byte > b' ')))
}

/// The word at `start`, if it could be the rest of a token.
pub(super) fn piece(line: Line<'_>, start: usize) -> Option<Range<usize>> {
    let end = line.run(start, |byte| is_word(byte) || b"+/=.~".contains(&byte));
    let word = line.get(start..end);
    // An assignment or a key begins a new entry of a list.
    let is_entry = line.byte(end) == b':'
        || word.windows(2).any(|pair| pair[0] == b'=' && pair[1] != b'=')
        || word.ends_with(b"=") && matches!(line.after(end), [b'"' | b'\'', b'!'..=b'~', ..]);
    if is_entry || word.len() < 2 {
        return None;
    }
    let texture = Texture::of(word);
    let is_short_noise =
        word.len() < 12 && !word.iter().any(|byte| b"./".contains(byte)) && texture.is_mixed();
    (texture.is_random() || is_short_noise).then_some(start..end)
}

impl Form for Folded {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        let start = margin::indented(line).or(self.width.map(|_| line.start));
        let Some(piece) = start.and_then(|start| piece(line, start)) else { return false };
        reader.out.push(Finding::new(piece.clone(), self.first.detector, self.first.basis));
        self.width.take_if(|width| *width != piece.len());
        margin::words_end(line) == piece.end && is_long(line, piece.end)
    }

    fn spans_items(&self) -> bool {
        true
    }
}
