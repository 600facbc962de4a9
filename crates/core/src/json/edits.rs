//! Changes to a few places of a frame. Every other byte stays as it was sent.

use std::ops::Range;

use super::tree::Tree;
use super::value::Value;

/// Room for masks that are longer than what they hide, so that the output seldom has to grow.
const SPARE_BYTES: usize = 128;

/// Replacements that don't overlap, in any order.
#[derive(Default)]
pub(crate) struct Edits<'a> {
    list: Vec<(Range<usize>, Tree<'a>)>,
}

impl<'a> Edits<'a> {
    /// Replaces `old`, if there is something to replace it with.
    pub(crate) fn replace(&mut self, old: Value<'_>, new: Option<Tree<'a>>) {
        self.list.extend(new.map(|new| (old.span(), new)));
    }

    /// Adds `"name":value` text to the end of an object.
    pub(crate) fn append(&mut self, object: Value<'_>, member: &'static str) {
        let end = object.span().end - 1;
        if object.members().next().is_some() {
            self.list.push((end..end, Tree::Literal(",")));
        }
        self.list.push((end..end, Tree::Literal(member)));
    }

    /// The changed text, or nothing if there were no changes.
    pub(crate) fn apply(mut self, text: &[u8]) -> Option<Vec<u8>> {
        if self.list.is_empty() {
            return None;
        }
        self.list.sort_by_key(|(span, _)| span.start);
        let mut out = Vec::with_capacity(text.len().min(64 * 1024) + SPARE_BYTES);
        let mut at = 0;
        for (span, new) in &self.list {
            out.extend_from_slice(&text[at..span.start]);
            new.write(&mut out);
            at = span.end;
        }
        out.extend_from_slice(&text[at..]);
        Some(out)
    }
}
