//! How a row of the table is written.

pub(super) use crate::text::alphabet::*;

/// How much a row's mark says by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Nothing else is written this way, so any body but plain words will do.
    Token,
    /// Ordinary names start this way too, so the body must look random.
    Weak,
    /// The mark is a part of a URL. It stays, and the body is masked.
    Url,
    /// The mark is the vendor's name, and the body is the value that follows it.
    Named,
}

/// One format: a mark, then at least `least` bytes of `body`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Format {
    pub(super) id: &'static str,
    pub(super) kind: Kind,
    /// The alternatives, with spaces between them.
    pub(super) marks: &'static str,
    pub(super) body: Alphabet,
    /// Well under the real length where the mark allows, since logs cut tokens.
    pub(super) least: usize,
    /// For a mark in the middle of a token, the alphabet and least length of what precedes it.
    pub(super) head: Option<(Alphabet, usize)>,
    /// The real length of the body, at which it counts even if chance makes it read like words.
    pub(super) sure: Option<usize>,
}

type Text = &'static str;

pub(super) const fn token(id: Text, marks: Text, body: Alphabet, least: usize) -> Format {
    Format { id, kind: Kind::Token, marks, body, least, head: None, sure: None }
}

pub(super) const fn weak(id: Text, marks: Text, body: Alphabet, least: usize) -> Format {
    Format { kind: Kind::Weak, ..token(id, marks, body, least) }
}

pub(super) const fn url(id: Text, marks: Text, body: Alphabet, least: usize) -> Format {
    Format { kind: Kind::Url, ..token(id, marks, body, least) }
}

pub(super) const fn named(id: Text, marks: Text, body: Alphabet, least: usize) -> Format {
    Format { kind: Kind::Named, ..token(id, marks, body, least) }
}

impl Format {
    pub(super) const fn sure_at(self, length: usize) -> Self {
        Self { sure: Some(length), ..self }
    }

    pub(super) const fn after(self, head: Alphabet, least: usize) -> Self {
        Self { head: Some((head, least)), ..self }
    }
}
