//! Reads a log frame however sloppy it is, and writes it again so that every client accepts it.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};

use super::{Log, METHOD};
use crate::clean::OMITTED;
use crate::json::{Document, Kind, Tree, Value, pick};
use crate::level::Level;

/// Up to this many keys, comparing them with each other is faster than a table.
const FEW_KEYS: usize = 24;

impl<'a> Log<'a> {
    /// `has_plain_envelope` says that the frame has `"jsonrpc":"2.0"`, `method`, `params` and nothing else.
    #[inline]
    pub(crate) fn read(
        document: &'a Document<'a>,
        params: Option<Value<'a>>,
        has_plain_envelope: bool,
    ) -> Self {
        let [level, data, logger, meta, message] =
            params.map_or([None; 5], |it| pick!(it, "level", "data", "logger", "_meta", "message"));
        let level = level.and_then(Value::text);
        let exact = level.as_deref().and_then(Level::from_name);
        let logger = logger.filter(|logger| logger.kind() == Kind::String);
        let meta = meta.filter(|meta| meta.kind() == Kind::Object);
        let expected = 2 + usize::from(logger.is_some()) + usize::from(meta.is_some());
        Self {
            document,
            level: exact.or_else(|| Level::meant_by(&level?)).unwrap_or(Level::Info),
            logger,
            data: data.or(message),
            meta,
            is_regular: has_plain_envelope
                && exact.is_some()
                && data.is_some()
                && params.is_some_and(|params| params.members().count() == expected),
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        self.is_regular
            && !self.document.is_nonstandard()
            && is_utf8(self.document.text())
            && !self.document.suspect_objects().any(repeats_a_key)
    }

    /// Whether [`repaired`](Self::repaired) leaves out a part that is too deep or too large to read.
    pub(super) fn is_partly_unparsed(&self) -> bool {
        self.data.into_iter().chain(self.meta).any(Value::has_unparsed)
    }

    pub(super) fn repaired(&self) -> Vec<u8> {
        let mut params = vec![(Tree::text("level"), Tree::text(self.level.name()))];
        params.extend(self.logger.map(|logger| (Tree::text("logger"), mended(logger))));
        params.push((Tree::text("data"), self.data.map_or(Tree::Literal("null"), mended)));
        params.extend(self.meta.map(|meta| (Tree::text("_meta"), mended(meta))));
        let frame = Tree::Object(vec![
            (Tree::text("jsonrpc"), Tree::text("2.0")),
            (Tree::text("method"), Tree::text(METHOD)),
            (Tree::text("params"), Tree::Object(params)),
        ]);
        frame.to_bytes()
    }
}

/// Nearly every frame is ASCII, which takes less time to tell than simdutf8 takes to start.
#[inline]
fn is_utf8(text: &[u8]) -> bool {
    let is_ascii = text.last_chunk::<16>().is_some_and(|last| {
        let blocks = text.as_chunks().0.iter().map(|block| u128::from_ne_bytes(*block));
        blocks.fold(u128::from_ne_bytes(*last), |bits, block| bits | block).to_ne_bytes().is_ascii()
    });
    is_ascii || simdutf8::basic::from_utf8(text).is_ok()
}

fn repeats_a_key(object: Value<'_>) -> bool {
    let keys = || object.members().map(|(key, _)| key);
    let count = keys().count();
    if count > FEW_KEYS || keys().any(Value::is_escaped) {
        return last_places(object).len() < count;
    }
    keys().enumerate().any(|(index, key)| keys().take(index).any(|other| other.raw() == key.raw()))
}

/// For each key, the index of the member that clients read.
fn last_places(object: Value<'_>) -> HashMap<Cow<'_, [u8]>, usize> {
    let mut places = HashMap::new();
    places.extend(object.members().enumerate().map(|(index, (key, _))| (valid_text(key), index)));
    places
}

fn valid_text(string: Value<'_>) -> Cow<'_, [u8]> {
    let text = string.text_up_to(usize::MAX);
    match String::from_utf8_lossy(&text) {
        Cow::Borrowed(_) => text,
        Cow::Owned(valid) => valid.into_bytes().into(),
    }
}

fn mended(value: Value<'_>) -> Tree<'_> {
    match value.kind() {
        Kind::NotFinite => Tree::Literal("null"),
        Kind::String => Tree::Text(valid_text(value).into_owned()),
        Kind::Array => Tree::Array(value.items().map(mended).collect()),
        Kind::Object => {
            let places = last_places(value);
            let members = value.members().enumerate();
            let read = members.filter(|(index, (key, _))| places[&valid_text(*key)] == *index);
            Tree::Object(read.map(|(_, (key, value))| (mended(key), mended(value))).collect())
        }
        Kind::Unparsed => Tree::text(OMITTED),
        Kind::Null | Kind::Bool | Kind::Number => Tree::Same(value),
    }
}
