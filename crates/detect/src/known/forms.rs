//! How known values are found: whole, encoded, quoted, and in pieces.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

use super::index::{END_PIECE, GRAM, Index, Match, PIECE, Pieces};
use super::words::{SHORTEST, ShortWords, stands_alone};
use crate::finding::{Basis, Finding};
use crate::lexicon::dictionary::VOCABULARY;
use crate::registry::DetectorId;
use crate::text::alphabet::{ALNUM, Alphabet};
use crate::text::bytes::{line_end, line_start};
use crate::text::escapes;
use crate::text::texture::Texture;
use crate::view::escaped;

/// A piece of this length counts even if it is only words.
const WORDY_PIECE: usize = 16;

/// How far on each side of a quote or an escape a value is looked for.
const QUOTING_REACH: usize = 64;

/// What the finding for a value says.
#[derive(Clone, Copy)]
pub(super) struct Tag {
    pub(super) source: u32,
    pub(super) is_person: bool,
    pub(super) is_seen: bool,
}

/// The forms in which the values of one set may stand in a text.
#[derive(Clone, Default)]
pub(crate) struct Forms {
    index: Index<Tag>,
    words: ShortWords<Tag>,
    /// Whether some value has a character that a shell or a string literal would escape.
    has_quotable: bool,
}

impl Forms {
    /// Forgets all values, and keeps room for as many.
    pub(super) fn clear(&mut self) {
        self.index.clear();
        (self.words, self.has_quotable) = Default::default();
    }

    /// Indexes a value, and the encodings of it that no decoding of a text would undo.
    pub(super) fn add(&mut self, value: &[u8], tag: Tag) {
        let mut add = |form: &[u8], pieces: Pieces| match form.len() {
            END_PIECE.. => {
                self.index.insert(form, if tag.is_person { Pieces::None } else { pieces }, tag)
            }
            _ => self.words.insert(form, tag),
        };
        add(value, Pieces::All);
        if value.iter().any(|&byte| escaped::starts_quoting(byte)) {
            let unquoted = escaped::unquoted(value, 0..value.len()).text;
            if unquoted != value {
                add(&unquoted, Pieces::All);
            }
        }
        if value.contains(&b' ') {
            add(
                &value
                    .iter()
                    .map(|&byte| if byte == b' ' { b'+' } else { byte })
                    .collect::<Vec<_>>(),
                Pieces::AtEnds,
            );
        }
        // What is learned from output is learned often, and so has to be cheap.
        for alignment in
            (0..3).filter(|_| value.len() >= END_PIECE && !tag.is_person && !tag.is_seen)
        {
            // The characters at each end also depend on the bytes around the value.
            let aligned = [&[0; 2][..alignment], value].concat();
            let certain = (alignment * 4).div_ceil(3)..aligned.len() * 4 / 3;
            let [standard, url] = [STANDARD_NO_PAD, URL_SAFE_NO_PAD].map(|it| it.encode(&aligned));
            add(&standard.as_bytes()[certain.clone()], Pieces::AtEnds);
            if url != standard {
                add(&url.as_bytes()[certain], Pieces::AtEnds);
            }
        }
        const NEVER_ESCAPED: Alphabet = &ALNUM.and("-_.+/=:@, ");
        self.has_quotable |= !NEVER_ESCAPED.spells(value);
    }

    #[inline(never)]
    fn find_at(&self, text: &[u8], at: usize, out: &mut Vec<Finding>) {
        self.index.matches(text, at).for_each(|piece| _ = report(text, &piece, GRAM, out));
    }
}

/// Appends each value of `sets` in `text`, under any quoting, and each piece of one that counts.
#[inline]
pub(crate) fn find<'a>(
    sets: impl Iterator<Item = &'a Forms> + Clone,
    text: &[u8],
    out: &mut Vec<Finding>,
) {
    if text.len() >= SHORTEST {
        find_as_it_stands(sets.clone(), text, out);
        if sets.clone().any(|set| set.has_quotable) {
            find_quoted(sets, text, out);
        }
    }
}

#[inline]
fn find_as_it_stands<'a>(
    sets: impl Iterator<Item = &'a Forms> + Clone,
    text: &[u8],
    out: &mut Vec<Finding>,
) {
    for set in sets.clone().filter(|set| !set.words.is_empty()) {
        set.words.find(text, |range, tag| out.push(tag.finding(range)));
    }
    find_pieces(&mut sets.map(|set| &set.index).filter(|index| !index.is_empty()), text, out);
}

fn find_pieces(
    indexes: &mut dyn Iterator<Item = &Index<Tag>>,
    text: &[u8],
    out: &mut Vec<Finding>,
) {
    let mut accept = |piece: Match<'_, Tag>| {
        let is_at_end =
            piece.offset == 0 || piece.offset + piece.in_text.len() == piece.string.len();
        report(text, &piece, if is_at_end { END_PIECE } else { PIECE }, out)
    };
    while let Some(first) = indexes.next() {
        match indexes.next() {
            Some(second) => Index::find([first, second], text, &mut accept),
            None => Index::find([first], text, &mut accept),
        }
    }
}

/// Searches again, with quotes and escapes left out, wherever a line has a backslash or two
/// quotes in a row.
#[inline(never)]
fn find_quoted<'a>(
    sets: impl Iterator<Item = &'a Forms> + Clone,
    text: &[u8],
    out: &mut Vec<Finding>,
) {
    let next = |from: usize| escapes::next_quoting(text, from);
    let end_within = |at: usize, reach: usize| line_end(&text[..text.len().min(at + reach)], at);
    let mut sign = next(0);
    while let Some(first) = sign {
        let mut last = first;
        sign = next(first + 1);
        while let Some(near) = sign.filter(|near| *near < end_within(last, 2 * QUOTING_REACH)) {
            (last, sign) = (near, next(near + 1));
        }
        let from = first.saturating_sub(QUOTING_REACH);
        let around =
            from + line_start(&text[from..], first - from)..end_within(last, QUOTING_REACH);
        let (before, view) = (out.len(), escaped::unquoted(text, around));
        find_as_it_stands(sets.clone().filter(|set| set.has_quotable), &view.text, out);
        view.restore(out, before);
    }
}

/// Appends a short piece at either end of `words`, which are those of a line of `text`. A logger may
/// have wrapped a value there.
#[inline(always)]
pub(crate) fn find_at_edges<'a>(
    sets: impl Iterator<Item = &'a Forms> + Clone,
    text: &[u8],
    words: Range<usize>,
    out: &mut Vec<Finding>,
) {
    let line = text.get(words.clone()).unwrap_or_default();
    let (Some(first), Some(last)) = (line.first_chunk(), line.last_chunk()) else { return };
    for set in sets {
        if set.index.may_hold(first) || set.index.may_hold(last) {
            set.find_at(text, words.start, out);
            set.find_at(text, words.end - GRAM, out);
        }
    }
}

impl Tag {
    fn finding(self, range: Range<usize>) -> Finding {
        let detector = if self.is_person { DetectorId::PERSON } else { DetectorId::KNOWN_VALUE };
        let mut found = Finding::new(
            range,
            detector,
            if self.is_seen { Basis::FromOutput } else { Basis::Known },
        );
        found.source = self.source;
        found
    }
}

/// Appends a match if it is a whole value, or a piece of `least` bytes that ordinary text wouldn't have.
fn report(text: &[u8], piece: &Match<'_, Tag>, least: usize, out: &mut Vec<Finding>) -> bool {
    let (range, is_whole) = (piece.in_text.clone(), piece.in_text.len() == piece.string.len());
    let counts = match (piece.tag.is_person, range.len()) {
        (true, _) => is_whole && stands_alone(text, &range),
        _ if is_whole => true,
        (_, WORDY_PIECE..) => true,
        (_, length) => length >= least && !is_ordinary_piece(text, piece),
    };
    if !counts {
        return false;
    }
    // A quote or a separator at either end of a piece is as likely to be the text's own.
    let is_inner = |byte: u8| !b"\"':;,= ".contains(&byte);
    let (first, last) = (
        range.clone().find(|&at| is_inner(text[at])),
        range.clone().rfind(|&at| is_inner(text[at])),
    );
    let range =
        first.zip(last).filter(|_| !is_whole).map_or(range, |(first, last)| first..last + 1);
    out.push(piece.tag.finding(range).in_characters(text));
    true
}

/// The `database` of `my-database-42` stands in many lines that have nothing to do with it, and so
/// does the `sk_live_` of a key, or a date.
fn is_ordinary_piece(text: &[u8], piece: &Match<'_, Tag>) -> bool {
    let (shown, rest) = (&text[piece.in_text.clone()], &text[piece.in_text.end..]);
    let texture = Texture::of(shown);
    let is_cut_short = rest.starts_with(b"...") || rest.starts_with("…".as_bytes());
    let is_prefix = || matches!(shown, [.., b'_' | b'-']) || VOCABULARY.has_all(shown);
    let is_first_word = || piece.offset == 0 && stands_alone(text, &piece.in_text) && !is_prefix();
    let is_vendors = matches!(shown, [b'a'..=b'z', .., b'_' | b'-'])
        && texture.symbols == 0
        && texture.digits <= 2
        && !shown.iter().any(u8::is_ascii_uppercase);
    match texture.letters() {
        _ if piece.offset == 0 && is_vendors => true,
        _ if is_cut_short => false,
        0 => shown.len() < PIECE || texture.is_words(),
        _ => texture.is_words() && !is_first_word(),
    }
}
