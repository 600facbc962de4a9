//! The table of the literals at which the built-in rules start.

use std::borrow::Cow;

use fearless_simd::Level;

use crate::anchor::prefixes::{Prefixes, literals_for};
use crate::judge::names::Names;
use crate::shapes;
use crate::syntax::SYNTAXES;
use crate::text::escapes;

/// The rule that a literal leads to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Tag {
    Name,
    /// A name, if a word of this length ends there.
    WholeName(u8),
    Entity,
    Syntax {
        index: u8,
        length: u8,
    },
    Shape(shapes::Tag),
}

/// The built-in rules and their literals.
#[derive(Debug)]
pub(crate) struct Rules {
    pub(crate) names: Names,
    pub(crate) prefixes: Prefixes<Tag>,
    /// The vector instructions of this processor.
    pub(crate) level: Level,
    /// One of the policy's names has no literal, so every name before an operator is read.
    pub(crate) reads_every_name: bool,
}

impl Rules {
    pub(crate) fn new(names: Names) -> Self {
        let shapes =
            shapes::prefixes().into_iter().map(|(literal, tag)| (literal, Tag::Shape(tag)));
        let syntaxes = SYNTAXES.iter().zip(0..).flat_map(|(syntax, index)| {
            syntax
                .literals
                .iter()
                .map(move |it| (*it, Tag::Syntax { index, length: it.len() as u8 }))
        });
        let fixed = syntaxes
            .chain(escapes::ENTITIES.iter().map(|entity| (entity.0, Tag::Entity)))
            .map(|(literal, tag)| (Cow::Borrowed(literal.as_bytes()), tag));
        let whole = Names::whole_triggers().flat_map(|word| {
            literals_for(word).into_iter().map(|it| (it, Tag::WholeName(word.len() as u8)))
        });
        let triggers = whole.chain(names.triggers().map(|it| (it, Tag::Name)));
        let prefixes = Prefixes::new(shapes.chain(fixed).chain(triggers));
        Self { reads_every_name: names.lacks_triggers(), names, prefixes, level: Level::new() }
    }
}
