//! A table in HTML: each `<th>` of its first row names a column.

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
        let mut at = line.start;
        while let Some(tag) = line.find(at, b"<") {
            let start = line.run(tag, |byte| byte != b'>') + 1;
            at = line.run(start, |byte| byte != b'<');
            let is = |name: &[u8]| {
                line.has(tag + 1, name) && b"> ".contains(&line.byte(tag + 1 + name.len()))
            };
            if is(b"/table") {
                return false;
            } else if is(b"tr") {
                self.place = Some(0);
            } else if is(b"th") || is(b"td") {
                reader.claim(tag);
                self.cell(reader, line, trimmed(&line, start.min(at)..at));
            }
        }
        at > line.start
    }
}

impl Html {
    fn cell(&mut self, reader: &mut Reader<'_>, line: Line<'_>, cell: Range<usize>) {
        match &mut self.place {
            None => columns::push(&mut self.columns, reader.names.judge(line.get(cell))),
            Some(place) => {
                reader.judge(self.columns.get(*place).copied().unwrap_or_default(), cell);
                *place += 1;
            }
        }
    }
}
