//! Reading a parsed text.

use std::borrow::Cow;
use std::ops::Range;

use super::node::Node;
use super::reader::{self, Kind};
use super::string::unescape;

/// A text, and where its values stand.
pub(crate) struct Document<'a> {
    pub(super) text: &'a [u8],
    pub(super) nodes: &'a [Node],
    pub(super) is_nonstandard: bool,
    pub(super) may_repeat_keys: bool,
}

impl Document<'_> {
    /// How many values and keys it lists.
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn root(&self) -> Value<'_> {
        Value { document: self, index: 0 }
    }

    pub(crate) fn text(&self) -> &[u8] {
        self.text
    }

    /// Whether it holds `NaN`, a lone surrogate or a bare control character.
    pub(crate) fn is_nonstandard(&self) -> bool {
        self.is_nonstandard
    }

    /// Some of the listed objects from the third level down, among them all that have a key twice.
    #[inline]
    pub(crate) fn suspect_objects(&self) -> impl Iterator<Item = Value<'_>> {
        let nodes = if self.may_repeat_keys { self.nodes } else { &[] };
        let suspects = nodes.iter().enumerate().filter(|(_, node)| node.may_repeat_key);
        suspects.map(|(index, _)| Value { document: self, index })
    }
}

/// A value or a key in a [`Document`].
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    document: &'a Document<'a>,
    index: usize,
}

impl<'a> Value<'a> {
    #[inline]
    fn node(self) -> &'a Node {
        &self.document.nodes[self.index]
    }

    pub(crate) fn document(self) -> &'a Document<'a> {
        self.document
    }

    /// Its number among all the values and keys of its document.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.index
    }

    #[inline]
    pub(crate) fn kind(self) -> Kind {
        self.node().kind
    }

    #[inline]
    pub(crate) fn is_container(self) -> bool {
        matches!(self.kind(), Kind::Array | Kind::Object | Kind::Unparsed)
    }

    /// Whether it is unparsed, or anything in it is.
    pub(crate) fn has_unparsed(self) -> bool {
        let nodes = &self.document.nodes[self.index..][..self.node().width as usize];
        nodes.iter().any(|node| node.kind == Kind::Unparsed)
    }

    /// Whether it is a string whose bytes differ from what [`encode`](super::string::encode) gives its text.
    #[inline]
    pub(crate) fn is_escaped(self) -> bool {
        self.node().escaped
    }

    #[inline]
    pub(crate) fn span(self) -> Range<usize> {
        self.node().start as usize..self.node().end as usize
    }

    /// Its bytes as they were sent.
    #[inline]
    pub(crate) fn raw(self) -> &'a [u8] {
        &self.document.text[self.span()]
    }

    /// A string's bytes between its quotes, not decoded.
    #[inline]
    pub(crate) fn inside(self) -> &'a [u8] {
        let span = self.span();
        &self.document.text[span.start + 1..span.end - 1]
    }

    /// A string's text.
    #[inline]
    pub(crate) fn text(self) -> Option<Cow<'a, [u8]>> {
        (self.kind() == Kind::String).then(|| self.text_up_to(usize::MAX))
    }

    /// The text of a value known to be a string; decoding may stop after `wanted` bytes.
    #[inline]
    pub(crate) fn text_up_to(self, wanted: usize) -> Cow<'a, [u8]> {
        if self.is_escaped() {
            unescape(self.inside(), wanted).into()
        } else {
            self.inside().into()
        }
    }

    /// The text of a key, which is decoded into `spare` if it has to be.
    #[inline(always)]
    pub(crate) fn key_text<'s>(self, spare: &'s mut Vec<u8>) -> &'s [u8]
    where
        'a: 's,
    {
        if !self.is_escaped() {
            return self.inside();
        }
        *spare = unescape(self.inside(), usize::MAX);
        spare
    }

    /// Whether it is a string with this text.
    #[inline(always)]
    pub(crate) fn is(self, text: &str) -> bool {
        if self.is_escaped() {
            return self.unescapes_to(text);
        }
        matches!(self.raw(), [b'"', inside @ .., _] if inside == text.as_bytes())
    }

    #[cold]
    fn unescapes_to(self, text: &str) -> bool {
        unescape(self.inside(), text.len() + 1) == text.as_bytes()
    }

    /// Its bytes as they were sent, with zeros in front, if they fit. It takes no loop and no branch
    /// on the length, because it reads the bytes that stand before it too, and clears those.
    #[inline(always)]
    pub(crate) fn padded(self) -> Option<[u128; 2]> {
        const SIZE: usize = 32;
        const MASKS: [[u8; SIZE]; 2] = [[0; SIZE], [0xff; SIZE]];
        let (span, mut spare) = (self.span(), [0; SIZE]);
        let mask: &[u8; SIZE] = MASKS.as_flattened().get(span.len()..)?.first_chunk()?;
        let lead = &self.document.text[..span.end];
        let window: &[u8; SIZE] = lead.last_chunk().unwrap_or_else(|| {
            spare[SIZE - lead.len()..].copy_from_slice(lead);
            &spare
        });
        let half = |bytes: &[u8; SIZE], half: usize| u128::from_le_bytes(bytes.as_chunks().0[half]);
        Some([0, 1].map(|index| half(window, index) & half(mask, index)))
    }

    pub(crate) fn number(self) -> Option<f64> {
        (self.kind() == Kind::Number).then(|| str::from_utf8(self.raw()).ok()?.parse().ok())?
    }

    /// Itself and the values in it, at any depth and in order.
    #[inline]
    pub(crate) fn descendants(self) -> impl Iterator<Item = Value<'a>> {
        let nodes = &self.document.nodes[..self.index + self.node().width as usize];
        let mut next = self.index;
        std::iter::from_fn(move || {
            let index = next + usize::from(nodes.get(next)?.is_key);
            next = index + 1;
            Some(Value { index, ..self })
        })
    }

    /// An array's items; nothing for any other value.
    #[inline]
    pub(crate) fn items(self) -> impl Iterator<Item = Value<'a>> + Clone {
        self.contents(Kind::Array, 0)
    }

    /// An object's keys and values, shadowed ones too; nothing for any other value.
    #[inline]
    pub(crate) fn members(self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> + Clone {
        self.contents(Kind::Object, 1).map(|key| (key, Value { index: key.index + 1, ..key }))
    }

    #[inline]
    fn contents(self, kind: Kind, keys: usize) -> impl Iterator<Item = Value<'a>> + Clone {
        let end = if self.kind() == kind { self.index + self.node().width as usize } else { 0 };
        let mut next = self.index + 1;
        std::iter::from_fn(move || {
            let index = next;
            (index < end).then(|| {
                next += keys + self.document.nodes[index + keys].width as usize;
                Value { index, ..self }
            })
        })
    }

    /// The member with this name. As in every client, the last one wins.
    #[inline(always)]
    pub(crate) fn get(self, name: &str) -> Option<Value<'a>> {
        self.members()
            .fold(None, |found, (key, value)| if key.is(name) { Some(value) } else { found })
    }
}

/// The texts of the items of `value` if it is an array, even an unparsed one.
pub(crate) fn elements(value: Value<'_>) -> impl Iterator<Item = &[u8]> {
    reader::elements(value.raw())
}

/// Gets several members of an object in one pass: `let [id, method] = pick!(frame, "id", "method")`.
///
/// It is a macro so that each name is compared as a constant, which takes no call.
macro_rules! pick {
    ($object:expr, $($name:expr),+ $(,)?) => {{
        let mut found = [$({ let _ = $name; None }),+];
        let mut spare = Vec::new();
        for (key, value) in $object.members() {
            let text = key.key_text(&mut spare);
            let mut places = found.iter_mut();
            $(if let Some(place) = places.next()
                && text == $name.as_bytes()
            {
                *place = Some(value);
                continue;
            })+
        }
        found
    }};
}
pub(crate) use pick;
