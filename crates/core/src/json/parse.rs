//! The parser: one pass that validates a text and lists where its values stand.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use smallvec::SmallVec;

use super::key_filter::KeyFilter;
use super::node::Node;
use super::reader::{Kind, Reader, closer_of};
use super::value::Document;

/// Containers below this depth are validated but not listed, so walks may recurse freely.
pub(crate) const MAX_DEPTH: usize = 128;

/// A node can be eight times the size of its text, so past this many the bulk of a text is unparsed.
/// That keeps the list, and the trees that are built from it, to some tens of megabytes.
const MOST_NODES: usize = 2 << 20;

/// A list that grew past this many nodes is freed after use, so one huge frame isn't paid for ever.
const KEPT_NODES: usize = 16 * 1024;

/// How much of a text to list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outline {
    /// Everything, within [`MAX_DEPTH`] and [`MOST_NODES`].
    Whole,
    /// Only what routing needs: a batch and a `result`'s members stay unparsed.
    Frame,
}

/// The `params` of a frame, at the second level, are never unparsed for their number of values if they
/// have fewer bytes than this.
const SMALL_PARAMS: usize = MOST_NODES;

/// How deep to list, and from where on to look for a key that an object has twice.
#[derive(Clone, Copy)]
struct Depths {
    listed: usize,
    unchecked: usize,
    /// Whether a `result` at the top has its members unparsed.
    is_frame: bool,
}

/// The memory for a parse, reused from one frame to the next.
#[derive(Debug, Default)]
pub(crate) struct Tape {
    nodes: Vec<Node>,
}

impl Tape {
    /// Parses `text`, which must be one JSON value with optional white space around it.
    pub(crate) fn parse<'a>(&'a mut self, text: &'a [u8], how: Outline) -> Option<Document<'a>> {
        // A log's envelope and `params` are checked by their number of members instead.
        let depths = match how {
            Outline::Whole => Depths { listed: MAX_DEPTH, unchecked: usize::MAX, is_frame: false },
            Outline::Frame => Depths { listed: MAX_DEPTH, unchecked: 2, is_frame: true },
        };
        self.parse_part(text, 0..text.len(), depths)
    }

    /// Parses only the `params` of a frame, as [`Outline::Frame`] would. They are the document's root.
    pub(crate) fn parse_params<'a>(
        &'a mut self,
        frame: &'a [u8],
        params: Range<usize>,
    ) -> Option<Document<'a>> {
        let depths = Depths { listed: MAX_DEPTH - 1, unchecked: 1, is_frame: false };
        (params.len() < SMALL_PARAMS).then(|| self.parse_part(frame, params, depths))?
    }

    #[inline(never)]
    fn parse_part<'a>(
        &'a mut self,
        text: &'a [u8],
        part: Range<usize>,
        depths: Depths,
    ) -> Option<Document<'a>> {
        u32::try_from(text.len()).ok()?;
        self.nodes.clear();
        let nodes = &mut self.nodes;
        let (is_nonstandard, may_repeat_keys) = dispatch!(Level::new(), simd => {
            list(Reader { simd, text: &text[..part.end], is_nonstandard: false }, part.start, nodes, depths)
        })?;
        Some(Document { text, nodes: &self.nodes, is_nonstandard, may_repeat_keys })
    }

    pub(crate) fn release_excess(&mut self) {
        if self.nodes.capacity() > KEPT_NODES {
            self.nodes = Vec::new();
        }
    }
}

/// A listed container that hasn't closed yet.
#[derive(Default)]
struct Open {
    node: usize,
    closer: u8,
    keys: KeyFilter,
    may_repeat_key: bool,
}

/// The containers around the open one.
type Outer = SmallVec<[Open; 8]>;

impl Open {
    #[inline(always)]
    fn finish(self, nodes: &mut [Node], end: usize) {
        let width = (nodes.len() - self.node) as u32;
        let node = &mut nodes[self.node];
        (node.end, node.width, node.may_repeat_key) = (end as u32, width, self.may_repeat_key);
    }
}

/// Lists the values of a text from `start` on. Returns `is_nonstandard` and `may_repeat_keys`.
#[inline(always)]
fn list<S: Simd>(
    mut reader: Reader<'_, S>,
    start: usize,
    nodes: &mut Vec<Node>,
    depths: Depths,
) -> Option<(bool, bool)> {
    let (text, is_frame) = (reader.text, depths.is_frame);
    let (mut outer, mut depth) = (Outer::new(), 0);
    // The whole text counts as a container that nothing closes.
    let mut open = Open::default();
    let (mut at, mut room, mut may_repeat_keys) = (reader.space(start), MOST_NODES, false);
    let mut listed_depth = if is_frame && text.get(at) == Some(&b'[') { 0 } else { depths.listed };
    loop {
        if open.closer == b'}' {
            let (escaped, end, value) = reader.key(at)?;
            nodes.push(Node { is_key: true, ..Node::new(Kind::String, escaped, at, end) });
            if depth > depths.unchecked {
                open.may_repeat_key |=
                    escaped | open.keys.may_have_had(&text[at + 1..], end - at - 1);
            } else if is_frame && depth == 1 {
                listed_depth = if &text[at..end] == b"\"result\"" { 2 } else { MAX_DEPTH };
            }
            at = value;
        }
        let start = at;
        match *text.get(at)? {
            b'{' | b'[' if depth == listed_depth => {
                at = skip_container(&mut reader, start)?;
                nodes.push(Node::new(Kind::Unparsed, false, start, at));
            }
            opener @ (b'{' | b'[') => {
                let inner =
                    Open { node: nodes.len(), closer: closer_of(opener), ..Open::default() };
                outer.push(std::mem::replace(&mut open, inner));
                let kind = if opener == b'{' { Kind::Object } else { Kind::Array };
                nodes.push(Node::new(kind, false, start, start));
                (at, depth) = (reader.space(at + 1), depth + 1);
                if *text.get(at)? != open.closer {
                    continue;
                }
            }
            _ => {
                let (kind, escaped, end) = reader.scalar(start)?;
                nodes.push(Node::new(kind, escaped, start, end));
                at = end;
            }
        }
        loop {
            match text.get(at) {
                Some(b',') if depth > 0 && nodes.len() < room => break at = reader.space(at + 1),
                Some(b',') if depth > 0 => {
                    outer.push(open);
                    if let Some(start) = unlist_bulk(&mut outer, nodes) {
                        at = skip_container(&mut reader, start)?;
                        nodes.push(Node::new(Kind::Unparsed, false, start, at));
                    }
                    open = outer.pop()?;
                    (depth, room) = (outer.len(), MOST_NODES.max(nodes.len() + MOST_NODES / 8));
                }
                Some(&byte) if byte == open.closer => {
                    let closed = std::mem::replace(&mut open, outer.pop()?);
                    (at, depth) = (at + 1, depth - 1);
                    may_repeat_keys |= closed.may_repeat_key;
                    closed.finish(nodes, at);
                }
                Some(b' ' | b'\t' | b'\r' | b'\n') => at += 1,
                None if depth == 0 => return Some((reader.is_nonstandard, may_repeat_keys)),
                _ => return None,
            }
        }
    }
}

/// [`Reader::skip_container`], kept out of the loop above so as not to take its registers.
#[inline(always)]
fn skip_container<S: Simd>(reader: &mut Reader<'_, S>, start: usize) -> Option<usize> {
    #[inline(never)]
    fn apart<S: Simd>(mut reader: Reader<'_, S>, start: usize) -> Option<(usize, bool)> {
        reader.simd.vectorize(
            #[inline(always)]
            move || Some((reader.skip_container(start)?, reader.is_nonstandard)),
        )
    }
    let (end, is_nonstandard) = apart(*reader, start)?;
    reader.is_nonstandard = is_nonstandard;
    Some(end)
}

/// Takes the innermost of the `open` containers that holds half of the list off it, and returns
/// where that starts. A frame and the objects right under it are needed for routing, and stay.
#[cold]
fn unlist_bulk(open: &mut Outer, nodes: &mut Vec<Node>) -> Option<usize> {
    let listed = nodes.len();
    let is_bulk = |&depth: &usize| {
        (depth > 2 || open[depth].closer == b']') && listed - open[depth].node >= listed / 2
    };
    let depth = (1..open.len()).rfind(is_bulk)?;
    let start = nodes[open[depth].node].start as usize;
    nodes.truncate(open[depth].node);
    open.truncate(depth);
    Some(start)
}
