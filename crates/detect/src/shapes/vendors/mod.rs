//! The table of token formats, and its look-up by mark.

mod ai;
mod cloud;
mod code;
mod commerce;
mod data;
mod encoded;
mod identity;
pub(super) mod matcher;
mod messaging;
mod notation;
mod short;
#[cfg(test)]
mod tests;
mod unmarked;
mod urls;

use std::ops::Range;

use notation::{Format, Kind};

use crate::finding::{Basis, Finding};
use crate::registry::{Detector, DetectorId, Group};
use crate::text::alphabet::INNER;
use crate::text::bytes::{before, byte_at, is_word};
use crate::text::mix::Mix;

const FIELDS: &[&[Format]] = &[
    ai::FORMATS,
    cloud::FORMATS,
    code::FORMATS,
    commerce::FORMATS,
    data::FORMATS,
    identity::FORMATS,
    messaging::FORMATS,
    urls::FORMATS,
    encoded::FORMATS,
    short::FORMATS,
    unmarked::FORMATS,
];

/// One alternative of one row.
#[derive(Clone, Copy)]
struct Mark {
    literal: &'static str,
    format: &'static Format,
    row: usize,
}

/// Lists the marks of all rows while compiling, as many as fit. Also counts marks and rows.
const fn flatten<const N: usize>() -> ([Mark; N], usize, usize) {
    let mut marks = [Mark { literal: "", format: &FIELDS[0][0], row: 0 }; N];
    let (mut fields, mut count, mut row) = (FIELDS, 0, 0);
    while let [field, later @ ..] = fields {
        let mut formats = *field;
        while let [format, others @ ..] = formats {
            let mut rest = format.marks;
            while !rest.is_empty() {
                let mut length = 0;
                while length < rest.len() && rest.as_bytes()[length] != b' ' {
                    length += 1;
                }
                let (literal, tail) = rest.split_at(length);
                if count < N {
                    marks[count] = Mark { literal, format, row };
                }
                (rest, count) = (tail.trim_ascii_start(), count + 1);
            }
            (formats, row) = (others, row + 1);
        }
        fields = later;
    }
    (marks, count, row)
}

/// The number of rows.
pub(super) const COUNT: usize = flatten::<0>().2;

/// The number of tags that [`prefixes`] may use.
pub(super) const TAGS: usize = flatten::<0>().1;

static MARKS: [Mark; TAGS] = flatten().0;

/// The marks that the anchor pass can't look for: those of two bytes, which would stop it at too
/// many words, and those in the middle of a word. They are found from the long word of the body.
struct Unanchored {
    tags: [u16; u32::BITS as usize],
    /// For each byte, one bit for each of `tags` that has it first, and that has it second.
    first: [u32; 256],
    second: [u32; 256],
}

static UNANCHORED: Unanchored = {
    let mut index = Unanchored { tags: [0; _], first: [0; _], second: [0; _] };
    let (mut tag, mut count) = (0, 0);
    while tag < TAGS {
        if !MARKS[tag].is_anchored() {
            let literal = MARKS[tag].literal.as_bytes();
            index.tags[count] = tag as u16;
            index.first[literal[0] as usize] |= 1 << count;
            index.second[literal[1] as usize] |= 1 << count;
            count += 1;
        }
        tag += 1;
    }
    index
};

impl Mark {
    const fn is_anchored(&self) -> bool {
        let inside = self.literal.as_bytes()[0].is_ascii_alphanumeric();
        self.literal.len() > 2 && !(inside && self.format.head.is_some())
    }

    #[inline(never)]
    fn report(&self, text: &[u8], at: usize, out: &mut Vec<Finding>) {
        let found = matcher::find(self.format, self.literal.as_bytes(), text, at);
        // Ids are hex or UUIDs too. A cloud's key id is named as an id, and is still half of a credential.
        let is_lookalike = |range: &Range<usize>| {
            self.format.kind == Kind::Weak
                && self.literal.as_bytes()[0].is_ascii_lowercase()
                && Mix::of(&text[(at + self.literal.len()).min(range.end)..range.end]).is_hex()
        };
        out.extend(found.map(|range| {
            let basis = if is_lookalike(&range) { Basis::Lookalike } else { Basis::Shape };
            Finding::new(range, DetectorId::vendor(self.row), basis)
        }));
    }
}

pub(super) fn detectors() -> impl Iterator<Item = Detector> {
    FIELDS.iter().copied().flatten().map(|format| {
        let about = match format.kind {
            Kind::Token | Kind::Weak => "a token with a known prefix or infix",
            Kind::Url => "the secret part of a URL",
            Kind::Named => "a key after its vendor's name",
        };
        Detector::new(format.id, Group::Credentials, about)
    })
}

pub(super) fn prefixes() -> impl Iterator<Item = (&'static str, usize)> {
    let anchored = MARKS.iter().enumerate().filter(|(_, mark)| mark.is_anchored());
    anchored.map(|(tag, mark)| (mark.literal, tag))
}

pub(super) fn at_prefix(text: &[u8], at: usize, tag: usize, out: &mut Vec<Finding>) {
    MARKS[tag].report(text, at, out);
}

/// Tries the unanchored marks at the start of `word`, and if it has both letter cases, all through
/// the token that it is a part of. Nothing before `from` is tried. Returns how far it has looked.
#[inline]
pub(super) fn in_long_word(
    text: &[u8],
    word: Range<usize>,
    from: usize,
    cased: bool,
    out: &mut Vec<Finding>,
) -> usize {
    /// As long as the longest token with a mark inside it.
    const REACH: usize = 128;
    let (start, end) = match cased {
        true => (INNER.start(text, word.start, REACH), INNER.end(text, word.end, REACH)),
        false => (word.start, word.start + 1),
    };
    let mut at = start.max(from);
    let marks = |at: usize| {
        UNANCHORED.first[usize::from(text[at])]
            & UNANCHORED.second[usize::from(byte_at(text, at + 1))]
    };
    while at < end {
        let Some(next) = (at..end).find(|&at| marks(at) != 0) else { return end };
        at = next;
        let (first, mut candidates) = (out.len(), marks(at));
        while candidates != 0 {
            let mark = &MARKS[usize::from(UNANCHORED.tags[candidates.trailing_zeros() as usize])];
            if mark.format.head.is_some() || !is_word(before(text, at)) {
                mark.report(text, at, out);
            }
            candidates &= candidates - 1;
        }
        at = out[first..].iter().fold(at + 1, |at, found| at.max(found.end));
    }
    at
}
