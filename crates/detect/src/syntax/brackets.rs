//! Lists and records in brackets: JSON, and what Python, Node, Go, Java, Ruby and Rust print.

use super::key::Key;
use super::link::Link;
use super::margin::Prefix;
use super::reader::{Form, Offset, Reader};
use super::stack::Stack;
use super::value::{self, Value};
use crate::judge::name::{Binding, Name};
use crate::lexicon::meaning::{Kind, Payload};
use crate::text::bytes::is_blank;
use crate::text::cursor::Line;
use crate::text::quote::Literal;

/// What a look at one member, item or bracket counts as, in bytes of a line.
const ENTRY_COST: usize = 8;
/// What it counts as besides, if it opens a string or a level.
const STRING_COST: usize = 8;
const LEVEL_COST: usize = 16;

#[derive(Clone)]
struct Brackets {
    stack: Stack,
    prefix: Prefix,
    /// The indent of the first line.
    indent: usize,
    /// A key whose value is on the next line.
    pending: Option<Name>,
    /// Where the last line's words end, and whether they promise more, as a comma does.
    end: Offset,
    promises_more: bool,
}

/// Reads the member `key`, and the rest of the record that it stands in.
pub(super) fn read(reader: &mut Reader<'_>, line: Line<'_>, key: &Key, link: Link) {
    let mut brackets = Brackets::new(reader, line, Name::PLAIN);
    let at = brackets.value(reader, line, Some(key), link);
    if brackets.read_from(reader, line, at) {
        brackets.prefix = Prefix::of(line, key.range.start);
        reader.continue_on_next_lines(brackets, line);
    }
}

/// Reads the list that opens at `at`, and those beside it.
pub(super) fn read_list(reader: &mut Reader<'_>, line: Line<'_>, at: usize) {
    let mut brackets = Brackets::new(reader, line, Name::PLAIN);
    if !reader.is_claimed(at) && brackets.read_from(reader, line, at) {
        reader.continue_on_next_lines(brackets, line);
    }
}

/// Reads the member `key` of a record under `outer`, as far as its line goes.
pub(super) fn read_line(
    reader: &mut Reader<'_>,
    line: Line<'_>,
    outer: Name,
    key: Option<&Key>,
    link: Link,
) {
    let mut brackets = Brackets::new(reader, line, outer);
    let at = brackets.value(reader, line, key, link);
    brackets.read_from(reader, line, at);
}

impl Brackets {
    fn new(reader: &Reader<'_>, line: Line<'_>, outer: Name) -> Self {
        Self {
            stack: Stack::new(outer, reader.offset(line.start)),
            prefix: Prefix::default(),
            indent: line.blanks(line.start) - line.start,
            pending: None,
            end: reader.offset(line.end()),
            promises_more: false,
        }
    }

    /// Reads the rest of a line, and says whether the record may go on after it.
    fn read_from(&mut self, reader: &mut Reader<'_>, line: Line<'_>, mut at: usize) -> bool {
        loop {
            line.charge(ENTRY_COST);
            at = line.run(at, |byte| is_blank(byte) || byte == b',' || byte == b';');
            at = match *line.after(at) {
                [] => break,
                // The end of the record, or of an XML tag.
                [b')' | b']' | b'}' | b'>', ..] | [b'/', b'>', ..] if self.stack.depth() == 0 => {
                    return false;
                }
                [b')' | b']' | b'}', ..] => {
                    self.stack.leave(reader, at + 1);
                    at + 1
                }
                _ => self.entry(reader, line, at).max(at + 1),
            };
        }
        let end = line.run_back(line.end(), is_blank);
        self.end = reader.offset(end);
        self.promises_more = self.pending.is_some()
            || line.before(end).last().is_some_and(|last| b",([{+".contains(last));
        self.promises_more || self.stack.depth() > 0
    }

    /// Reads the member or the item at `at`, and returns how far it has read.
    fn entry(&mut self, reader: &mut Reader<'_>, line: Line<'_>, at: usize) -> usize {
        if let Some(name) = self.pending.take() {
            return self.value(
                reader,
                line,
                Some(&Key { range: at..at, name }),
                Link::bare(Binding::AfterColon, at),
            );
        }
        let literal = Literal::at(line, at);
        if let Some((key, link)) = Key::given_literal(reader.names, line, at, literal.as_ref()) {
            return self.value(reader, line, Some(&key), link);
        }
        let name = self.stack.name(None);
        let value = match literal {
            Some(literal) => value::quoted(line, literal, Binding::Delimited),
            None => {
                let link = Link::bare(item_binding(line, at), at);
                value::bare(reader.names, line, name, link, Some(b','))
            }
        };
        self.take(reader, line, None, name, value)
    }

    fn value(
        &mut self,
        reader: &mut Reader<'_>,
        line: Line<'_>,
        key: Option<&Key>,
        link: Link,
    ) -> usize {
        let name = self.stack.name(key);
        let value = match key {
            Some(key) => value::of_key(reader.names, line, key, name, link),
            None => value::at(reader.names, line, name, link, Some(b',')),
        };
        if let Some(key) = key {
            reader.claim(key.range.start);
            self.pending = (link.at == line.end()).then_some(key.name);
        }
        self.take(reader, line, key, name, value)
    }

    /// Takes the `value` of `key`, or the next item, which counts as `name`. Returns how far it has read.
    #[inline]
    fn take(
        &mut self,
        reader: &mut Reader<'_>,
        line: Line<'_>,
        key: Option<&Key>,
        name: Name,
        value: Value,
    ) -> usize {
        match value {
            Value::Scalar(scalar) => {
                line.charge(if scalar.literal.is_some() { STRING_COST } else { 0 });
                self.stack.scalar(reader, key, &scalar);
                if matches!(name.kind, Kind::Personal(_))
                    && let Some(key) = key.filter(|key| key.name == name && !key.range.is_empty())
                {
                    reader.judged_keys.insert(key.range.end);
                }
                scalar.end()
            }
            Value::Group(group) => {
                // "unrecognized arguments: ['-x']" is a sentence.
                let is_sentence = |key: &&Key| {
                    line[group.opener] == b'['
                        && line.byte(key.range.end) == b':'
                        && self.stack.depth() == 0
                        && !key.starts_line(line)
                        && key.name.payload == Payload::IfLargeOrContainer
                };
                let harmless =
                    key.filter(is_sentence).map(|key| Key { name: Name::PLAIN, ..key.clone() });
                line.charge(LEVEL_COST);
                reader.claim(group.opener);
                self.stack.enter(reader, harmless.as_ref().or(key), group);
                group.opener + 1
            }
            Value::Nothing(end) => end,
        }
    }
}

/// A word may be a variable or a part of a sentence, unless it is a number or all of its list.
fn item_binding(line: Line<'_>, at: usize) -> Binding {
    if b"([{".contains(&line[at]) {
        return Binding::AfterColon;
    }
    let end = line.run(at, |byte| byte > b' ' && !b",)]}".contains(&byte));
    match (line.before(at).last(), line.byte(end)) {
        _ if line.get(at..end).iter().all(u8::is_ascii_digit) => Binding::Delimited,
        (Some(b'['), b']') => Binding::AfterColon,
        _ if line.get(at..end).iter().any(|byte| b"({".contains(byte)) => Binding::AfterColon,
        _ => Binding::Adjacent,
    }
}

impl Form for Brackets {
    fn read(&mut self, reader: &mut Reader<'_>, whole: Line<'_>) -> bool {
        let line = self.prefix.strip(whole);
        let at = line.blanks(line.start);
        // A record that was cut short must not take in the lines after it.
        let is_inside = at - line.start > self.indent || b")]}".contains(&line.byte(at));
        let is_sibling = self.promises_more
            && at < line.end()
            && (at > line.start
                || b"\"'{[".contains(&line[at])
                || self.stack.depth() == 0 && Key::at(reader.names, line, at).is_some()
                || line.bytes().ends_with(b","));
        if !is_inside && !is_sibling {
            self.pause(reader);
            return false;
        }
        self.stack.next_line();
        self.read_from(reader, line, at)
    }

    fn held_from(&self) -> Option<Offset> {
        self.stack.held_from()
    }

    fn has_open_name(&self) -> bool {
        self.stack.has_open_name()
    }

    fn pause(&mut self, reader: &mut Reader<'_>) {
        if let Some(end) = reader.find(self.end) {
            self.stack.pause(reader, end);
        }
    }
}
