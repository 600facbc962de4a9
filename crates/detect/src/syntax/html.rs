//! A table in HTML: each `<th>` of its first row names a column, and one before a `<td>` names that.

use std::ops::Range;

use super::reader::{Form, Reader, Syntax};
use crate::judge::columns;
use crate::judge::name::Name;
use crate::text::bytes::trimmed;
use crate::text::cursor::Line;

pub(super) const SYNTAX: Syntax = Syntax { literals: &["<th>", "<th "], read };

#[derive(Clone, Default)]
struct Html {
    columns: Vec<Name>,
    /// The place of the next cell in its row, once the heading is over.
    place: Option<usize>,
    /// What the latest cell of the row means as a name, if that is a `<th>`.
    label: Name,
    cell: Option<Cell>,
}

/// A cell that is open. Its text may stand in further tags, or on the next line.
#[derive(Clone, Copy)]
struct Cell {
    name: Name,
    is_heading: bool,
    has_text: bool,
}

fn read(reader: &mut Reader<'_>, line: Line<'_>, tag: Range<usize>) {
    let mut table = Html::default();
    if !reader.is_claimed(tag.start)
        && !reader.is_open_after::<Html>(line)
        && table.read(reader, line.from(tag.start))
    {
        reader.continue_on_next_lines(table, line);
    }
}

impl Form for Html {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        let (mut at, was_in_cell) = (line.start, self.cell.is_some());
        while let Some(tag) = line.find(at, b"<") {
            self.text(reader, line, at..tag);
            at = line.end().min(line.run(tag, |byte| byte != b'>') + 1);
            let is = |name: &[u8]| {
                line.has(tag + 1, name) && b"> ".contains(&line.byte(tag + 1 + name.len()))
            };
            if is(b"/table") {
                return false;
            } else if is(b"tr") {
                (self.place, self.label, self.cell) = (Some(0), Name::PLAIN, None);
            } else if is(b"th") || is(b"td") {
                reader.claim(tag);
                self.open_cell(is(b"th"));
            } else if is(b"/th") || is(b"/td") {
                self.cell = None;
            }
        }
        self.text(reader, line, at..line.end());
        // One that was cut off must not make secrets of the lines after it.
        self.cell.take_if(|cell| cell.has_text);
        at > line.start || was_in_cell && self.cell.is_none()
    }
}

impl Html {
    fn open_cell(&mut self, is_heading: bool) {
        let column = self.place.and_then(|place| self.columns.get(place)).copied();
        let label = std::mem::take(&mut self.label);
        let name = if label.is_sensitive() && !is_heading { Some(label) } else { column };
        self.cell = Some(Cell { name: name.unwrap_or_default(), is_heading, has_text: false });
        match &mut self.place {
            Some(place) => *place += 1,
            None => columns::push(&mut self.columns, Name::PLAIN),
        }
    }

    /// Reads what stands between two tags.
    fn text(&mut self, reader: &mut Reader<'_>, line: Line<'_>, text: Range<usize>) {
        let text = trimmed(&line, text);
        let Some(cell) = self.cell.as_mut().filter(|_| !text.is_empty()) else { return };
        reader.judge(cell.name, text.clone());
        if std::mem::replace(&mut cell.has_text, true) {
            return;
        }
        if cell.is_heading {
            self.label = reader.names.judge(line.get(text));
        }
        match self.place {
            None if cell.is_heading => {
                self.columns.pop();
                columns::push(&mut self.columns, self.label);
            }
            // With a value in its first row, the table has its names down the side.
            None => (self.columns, self.place) = (Vec::new(), Some(0)),
            Some(_) => {}
        }
    }
}
