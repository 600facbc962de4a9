//! A normalised copy of a text, and the way back from it.

use std::ops::Range;

use crate::finding::{Basis, Finding};
use crate::registry::{DetectorId, Group};

/// A stretch of the copy, which reaches to the next one, and what it came from.
#[derive(Clone, Copy)]
struct Piece {
    at: u32,
    start: u32,
    end: u32,
}

/// A place in the copy where the original has a margin or a line break, which must stay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gap {
    Sure,
    /// The two sides may not belong together. The second looks like the rest of a token.
    BeforeToken,
    /// The two sides may not belong together. The second looks like a word of its own.
    BeforeWord,
}

#[derive(Default)]
pub(crate) struct View {
    pub(crate) text: Vec<u8>,
    pieces: Vec<Piece>,
    gaps: Vec<(usize, Gap)>,
    /// It puts together what the original has on several lines.
    pub(crate) is_joined: bool,
    /// It is the contents of a string in double quotes, so a quote in it is written `\"`.
    pub(crate) is_json_string: bool,
}

impl View {
    /// An empty copy that will put together what the original has apart.
    pub(crate) fn joined() -> Self {
        Self { is_joined: true, ..Self::default() }
    }

    /// Makes room for a copy of this many bytes.
    pub(crate) fn reserve(&mut self, bytes: usize) {
        /// Fewer bytes to a piece are seldom seen outside JSON in a string.
        const USUAL_PIECE: usize = 8;
        self.text.reserve(bytes);
        self.pieces.reserve(bytes.min(4096) / USUAL_PIECE);
    }

    /// Appends `original[range]` as it is.
    pub(crate) fn copy(&mut self, original: &[u8], range: Range<usize>) {
        self.replace(range.clone(), &original[range]);
    }

    /// Appends `bytes`, which stand for `range` of the original.
    pub(crate) fn replace(&mut self, range: Range<usize>, bytes: &[u8]) {
        if !bytes.is_empty() {
            let (at, start, end) = (self.text.len() as u32, range.start as u32, range.end as u32);
            self.pieces.push(Piece { at, start, end });
            self.text.extend_from_slice(bytes);
        }
    }

    /// Notes that a finding must be split here.
    pub(crate) fn gap(&mut self, gap: Gap) {
        self.gaps.push((self.text.len(), gap));
    }

    /// What the byte at `at` came from.
    pub(crate) fn source(&self, at: usize) -> Range<usize> {
        let index = self.pieces.partition_point(|piece| piece.at as usize <= at) - 1;
        let piece = self.pieces[index];
        let next = self.pieces.get(index + 1).map_or(self.text.len() as u32, |next| next.at);
        if next - piece.at != piece.end - piece.start {
            return piece.start as usize..piece.end as usize;
        }
        let start = piece.start as usize + (at - piece.at as usize);
        start..start + 1
    }

    /// Where in the copy the original's line at `start` starts.
    pub(crate) fn position(&self, start: usize) -> usize {
        let index = self.pieces.partition_point(|piece| piece.end as usize <= start);
        self.pieces.get(index).map_or(self.text.len(), |piece| {
            piece.at as usize + start.saturating_sub(piece.start as usize)
        })
    }

    fn sources(&self, range: Range<usize>) -> Range<usize> {
        self.source(range.start).start..self.source(range.end - 1).end
    }

    /// Moves the findings from index `first` on from the copy to the original.
    pub(crate) fn restore(&self, out: &mut Vec<Finding>, first: usize) {
        if out.len() == first {
            return;
        }
        for mut found in out.split_off(first) {
            if self.is_json_string {
                found.quote = found.quote.map(|backslashes| 2 * backslashes + 1);
            }
            let name = found.name().map(|name| self.sources(name));
            for part in self.parts(&found) {
                let mut part = found.at(self.sources(part));
                part.set_name(name.clone());
                // What stands for a line break has no source.
                out.extend((part.start < part.end).then_some(part));
            }
        }
    }

    /// The parts of `found` between the gaps.
    fn parts(&self, found: &Finding) -> impl Iterator<Item = Range<usize>> {
        let gaps = &self.gaps[self.gaps.partition_point(|gap| gap.0 <= found.start)..];
        let gaps = &gaps[..gaps.partition_point(|gap| gap.0 < found.end)];
        // A credential takes in any word that is glued to it, and so proves nothing.
        let is_open_ended = found.is_credential()
            && found.basis != Basis::Known
            && found.detector != DetectorId::URL_PASSWORD
            && !matches!(self.text[found.end..], [b'"' | b'\'', ..]);
        let stop = gaps.iter().position(|gap| is_open_ended && gap.1 == Gap::BeforeWord);
        let is_unlikely = found.detector.listed_group() == Some(Group::Internal)
            && gaps.iter().any(|gap| gap.1 != Gap::Sure);
        let count = if is_unlikely { 0 } else { stop.unwrap_or(gaps.len()) + 1 };
        let ends = gaps.iter().map(|gap| gap.0).chain([found.end]).take(count);
        let parts = ends.scan(found.start, |start, end| Some(std::mem::replace(start, end)..end));
        parts.filter(|part| !part.is_empty())
    }
}
