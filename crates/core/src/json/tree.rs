//! A changed value. Only the way down to each change is built; the rest stays borrowed.

use super::reader::Kind;
use super::string::{encode, encoded_size};
use super::value::Value;

/// Room for most logs' data, so that writing it seldom has to move it.
const USUAL_BYTES: usize = 512;

pub(crate) enum Tree<'a> {
    /// A value as it was sent.
    Same(Value<'a>),
    /// A container as it was sent, but for these of its own keys and values, in their order.
    Edited(Value<'a>, Vec<(Value<'a>, Tree<'a>)>),
    /// An object that has members, and the key of one more, which is `true`.
    Flagged(Box<Tree<'a>>, &'static str),
    /// JSON text of our own.
    Literal(&'static str),
    /// A string, decoded.
    Text(Vec<u8>),
    Array(Vec<Tree<'a>>),
    Object(Vec<(Tree<'a>, Tree<'a>)>),
}

impl<'a> Tree<'a> {
    pub(crate) fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    /// Opens one level of a borrowed container or string, so that it can be changed.
    pub(crate) fn opened(self) -> Self {
        let (value, edits) = match self {
            Self::Same(value) => (value, Vec::new()),
            Self::Edited(value, edits) => (value, edits),
            opened => return opened,
        };
        let mut edits = edits.into_iter().peekable();
        let mut tree = |old: Value<'a>| {
            edits.next_if(|edit| edit.0.span() == old.span()).map_or(Self::Same(old), |edit| edit.1)
        };
        match value.kind() {
            Kind::Array => Self::Array(value.items().map(tree).collect()),
            Kind::Object => {
                Self::Object(value.members().map(|(key, value)| (tree(key), tree(value))).collect())
            }
            _ => value.text().map_or(Self::Same(value), |text| Self::Text(text.into_owned())),
        }
    }

    /// Whether it is a string with this text.
    pub(crate) fn is(&self, text: &str) -> bool {
        match self {
            Self::Same(value) => value.is(text),
            Self::Text(own) => own == text.as_bytes(),
            _ => false,
        }
    }

    /// How many bytes [`write`](Self::write) gives.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Same(value) => value.span().len(),
            Self::Edited(value, edits) => edits
                .iter()
                .fold(value.span().len(), |size, (old, new)| size - old.span().len() + new.size()),
            Self::Flagged(object, key) => object.size() + key.len() + r#","":true"#.len(),
            Self::Literal(json) => json.len(),
            Self::Text(text) => encoded_size(text),
            Self::Array(items) => 2.max(1 + items.iter().map(|i| i.size() + 1).sum::<usize>()),
            Self::Object(members) => {
                2.max(1 + members.iter().map(|(k, v)| k.size() + v.size() + 2).sum::<usize>())
            }
        }
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Same(value) => out.extend_from_slice(value.raw()),
            Self::Edited(value, edits) => {
                let (raw, start, mut at) = (value.raw(), value.span().start, 0);
                for (old, new) in edits {
                    out.extend_from_slice(&raw[at..old.span().start - start]);
                    new.write(out);
                    at = old.span().end - start;
                }
                out.extend_from_slice(&raw[at..]);
            }
            Self::Flagged(object, key) => {
                object.write(out);
                out.pop();
                [",\"", key, "\":true}"]
                    .iter()
                    .for_each(|part| out.extend_from_slice(part.as_bytes()));
            }
            Self::Literal(json) => out.extend_from_slice(json.as_bytes()),
            Self::Text(text) => encode(text, out),
            Self::Array(items) => write_list(*b"[]", items, out, Self::write),
            Self::Object(members) => write_list(*b"{}", members, out, |(key, value), out| {
                key.write(out);
                out.push(b':');
                value.write(out);
            }),
        }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(USUAL_BYTES);
        self.write(&mut out);
        out
    }
}

fn write_list<T>(
    [open, close]: [u8; 2],
    entries: &[T],
    out: &mut Vec<u8>,
    write: impl Fn(&T, &mut Vec<u8>),
) {
    out.push(open);
    for (index, entry) in entries.iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(entry, out);
    }
    out.push(close);
}
