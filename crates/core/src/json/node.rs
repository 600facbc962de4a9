//! The list that a parse makes of a text.

use super::reader::Kind;

/// One value or key. A container's contents follow it, each key before its value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) escaped: bool,
    /// Whether it is an object that might have a key twice.
    pub(super) may_repeat_key: bool,
    pub(super) is_key: bool,
    pub(super) start: u32,
    pub(super) end: u32,
    /// How many nodes it takes, with its contents.
    pub(super) width: u32,
}

impl Node {
    #[inline(always)]
    pub(super) fn new(kind: Kind, escaped: bool, start: usize, end: usize) -> Self {
        let (start, end) = (start as u32, end as u32);
        Self { kind, escaped, may_repeat_key: false, is_key: false, start, end, width: 1 }
    }
}
