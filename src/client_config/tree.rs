//! A configuration in any syntax, as one tree that knows where each value stands.

use std::ops::Range;

#[derive(Default)]
pub(super) struct Node {
    pub(super) span: Range<usize>,
    pub(super) value: Value,
    /// Whether its items stand between brackets or braces, as opposed to on lines.
    pub(super) is_bracketed: bool,
    /// Whether it can't be changed or moved alone: YAML with an anchor, an alias, a tag or a block.
    pub(super) is_indirect: bool,
}

#[derive(Default)]
pub(super) enum Value {
    #[default]
    Nothing,
    Text(String),
    List(Vec<Node>),
    Table(Vec<Member>),
    Other,
}

pub(super) struct Member {
    pub(super) key: String,
    pub(super) key_span: Range<usize>,
    pub(super) node: Node,
}

impl Node {
    pub(super) fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub(super) fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    pub(super) fn members(&self) -> &[Member] {
        if let Value::Table(members) = &self.value { members } else { &[] }
    }

    /// Of two members with one key, clients take the last.
    pub(super) fn member(&self, key: &str) -> Option<&Member> {
        self.members().iter().rfind(|member| member.key == key)
    }

    pub(super) fn get(&self, key: &str) -> Option<&Node> {
        self.member(key).map(|member| &member.node)
    }

    /// Calls `each` with every text in it, and the key that is nearest above that.
    pub(super) fn for_each_text(&self, key: &str, each: &mut impl FnMut(&str, &str)) {
        self.text().into_iter().for_each(|text| each(key, text));
        self.items().iter().for_each(|item| item.for_each_text(key, each));
        self.members().iter().for_each(|member| member.node.for_each_text(&member.key, each));
    }
}
