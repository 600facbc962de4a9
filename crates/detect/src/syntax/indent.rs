//! Maps, lists and blocks that an indent holds together, as in YAML.

use super::brackets;
use super::extent;
use super::key::{self, Key};
use super::link::{self, Link};
use super::margin::{self, Prefix};
use super::private_key;
use super::reader::{Form, Offset, Reader};
use super::stack::Stack;
use super::value::{self, Value};
use crate::judge::name::{Binding, Name};
use crate::text::cursor::Line;

/// How many lines of a record are read for clues.
const RECORD_LINES: usize = 64;

/// Deeper levels count as the deepest of these.
const MOST_LEVELS: usize = 64;

#[derive(Clone)]
struct Indent {
    stack: Stack,
    /// The column of the members of each level.
    columns: Vec<usize>,
    /// A key whose value is on the lines below it.
    parent: Option<Parent>,
    prefix: Prefix,
    /// The indent of the first line, until it is known whether the others repeat its prefix.
    first_indent: Option<usize>,
    lines: usize,
}

#[derive(Clone, Copy)]
struct Parent {
    name: Name,
    column: usize,
    /// Whether those lines are one text, as after `|`.
    is_block: bool,
}

/// Whether the value that `link` leads to is on the lines below, and if so whether it is a block.
pub(super) fn is_below(line: Line<'_>, link: Link) -> Option<bool> {
    let end = match line.after(link.at) {
        [b'|' | b'>', ..] => {
            line.run(link.at + 1, |byte| matches!(byte, b'-' | b'+' | b'1'..=b'9'))
        }
        _ => link.at,
    };
    line.ends_at(end).then_some(end > link.at)
}

/// Reads the member `key`, what is indented under it, and the rest of its record.
pub(super) fn read(reader: &mut Reader<'_>, line: Line<'_>, key: &Key, link: Link) {
    let mut indent = Indent {
        stack: Stack::new(Name::PLAIN, reader.offset(line.start)),
        columns: vec![key.range.start - line.start],
        parent: None,
        prefix: Prefix::of(line, key.range.start),
        first_indent: (!key.starts_line(line)).then(|| line.blanks(line.start) - line.start),
        lines: 0,
    };
    indent.member(reader, line, key, link, key.range.start - line.start);
    reader.continue_on_next_lines(indent, line);
}

impl Indent {
    fn member(
        &mut self,
        reader: &mut Reader<'_>,
        line: Line<'_>,
        key: &Key,
        link: Link,
        column: usize,
    ) {
        if let Some(is_block) = is_below(line, link) {
            reader.claim(key.range.start);
            self.parent = Some(Parent { name: key.name, column, is_block });
            return;
        }
        let name = self.stack.name(Some(key));
        match value::of_key(reader.names, line, key, name, link) {
            Value::Scalar(scalar) => {
                reader.claim(key.range.start);
                self.stack.scalar(reader, Some(key), &scalar);
            }
            Value::Group(group) if line.ends_at(group.opener + 1) => {
                self.parent = Some(Parent { name: key.name, column, is_block: false });
            }
            // Under its own name it is read from its own anchor, and followed to other lines.
            Value::Group(_) if name != key.name => {
                brackets::read_line(
                    reader,
                    line,
                    Name::PLAIN,
                    Some(&Key { name, ..key.clone() }),
                    link,
                );
            }
            Value::Group(_) | Value::Nothing(_) => {}
        }
    }

    /// Reads a line that has no key: an item of a list, or a value below its name.
    fn item(&mut self, reader: &mut Reader<'_>, line: Line<'_>, at: usize, is_listed: bool) {
        let (name, binding) = (
            self.stack.name(None),
            if is_listed { Binding::AfterColon } else { Binding::Adjacent },
        );
        let link = Link { quoted: Binding::Delimited, ..Link::bare(binding, at) };
        match value::at(reader.names, line, name, link, None) {
            Value::Scalar(scalar) => self.stack.scalar(reader, None, &scalar),
            Value::Group(_) => brackets::read_line(reader, line, name, None, link),
            Value::Nothing(_) => {}
        }
    }

    /// Opens and closes levels for a line whose words start in `column`, after a dash in `dash`.
    /// Says whether the line is still inside the outermost.
    fn indent_to(
        &mut self,
        reader: &mut Reader<'_>,
        at: usize,
        column: usize,
        dash: Option<usize>,
    ) -> bool {
        if let Some(parent) = self.parent.take()
            && column > parent.column
            && dash.is_none_or(|dash| dash >= parent.column)
            && self.columns.len() < MOST_LEVELS
        {
            self.stack.enter_indent(reader, parent.name, at);
            self.columns.push(column);
        }
        while self.columns.len() > 1 && self.columns.last().is_some_and(|&last| last > column) {
            self.columns.pop();
            self.stack.leave_indent();
        }
        self.columns.len() > 1
            || column >= self.columns[0] && dash.is_none_or(|dash| dash >= self.columns[0])
    }
}

impl Form for Indent {
    fn read(&mut self, reader: &mut Reader<'_>, whole: Line<'_>) -> bool {
        let line = self.prefix.strip(whole);
        if let Some(indent) = self.first_indent.take().filter(|_| line.start == whole.start) {
            self.columns[0] = indent;
            self.parent.iter_mut().for_each(|parent| parent.column = indent);
        }
        let line = line.up_to(margin::words_end(line));
        let first = line.blanks(line.start);
        self.stack.next_line();
        if matches!(line.after(first), [] | [b'#', b' ', ..]) {
            return self.parent.is_some() || self.stack.depth() > 0;
        }
        if let Some(parent) =
            self.parent.filter(|it| it.is_block && first - whole.start > it.column)
        {
            let name = self.stack.name(Some(&Key { range: first..first, name: parent.name }));
            if !private_key::is_armour(line.after(first)) {
                reader.judge(name, first..extent::rest_of_line(line, first));
            }
            return true;
        }
        let dash = line.after(first).starts_with(b"- ").then_some(first - whole.start);
        let at = if dash.is_some() { line.blanks(first + 1) } else { first };
        let heading =
            self.parent.filter(|parent| parent.column == at - whole.start && dash.is_none());
        if let Some(parent) = heading.filter(|_| Key::at(reader.names, line, at).is_none()) {
            // A form for people has a value on the line after its label.
            let link = Link::bare(Binding::Adjacent, at);
            if let Value::Scalar(scalar) = value::at(reader.names, line, parent.name, link, None) {
                scalar.judge(reader, parent.name, None);
            }
            return false;
        }
        if !self.indent_to(reader, at, at - whole.start, dash) {
            return false;
        }
        if dash.is_some() {
            self.stack.next_record();
        }
        let is_outermost = self.stack.depth() == 0;
        self.lines += usize::from(is_outermost);
        match Key::at(reader.names, line, at).or_else(|| spaced_key(reader, line, at)) {
            Some((key, link)) => self.member(reader, line, &key, link, at - whole.start),
            None if is_outermost => {
                return at - whole.start > self.columns[0] && self.lines < RECORD_LINES;
            }
            None => self.item(reader, line, at, dash.is_some()),
        }
        self.lines < RECORD_LINES || self.parent.is_some() || !is_outermost
    }

    fn held_from(&self) -> Option<Offset> {
        self.stack.held_from()
    }
}

/// A key of several words, as in `Date of birth: …`.
fn spaced_key(reader: &Reader<'_>, line: Line<'_>, at: usize) -> Option<(Key, Link)> {
    let end = line.up_to(at + key::REACH / 2).run(at, |byte| key::is_name(byte) || byte == b' ');
    let is_key =
        line.byte(at).is_ascii_alphabetic() && matches!(line.after(end), [b':'] | [b':', b' ', ..]);
    let link = link::assignment(line, end).filter(|_| is_key)?;
    Some((Key::new(reader.names, line, at..end), link))
}
