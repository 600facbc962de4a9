//! A table whose cells end where their headings do, as pandas prints one. A single space may be all
//! that divides two headings, and the first column has none.

use std::ops::Range;

use super::reader::{Form, Reader};
use crate::judge::columns;
use crate::judge::name::Name;
use crate::text::bytes::{is_word, trimmed};
use crate::text::cursor::Line;

/// Wider than any screen.
const HEADING_BYTES: usize = 512;

/// For each column, its name and the number of characters up to its right edge.
#[derive(Clone)]
struct Aligned(Vec<(Name, usize)>);

/// Reads the rows under `line`, if that is such a heading.
pub(super) fn read(reader: &mut Reader<'_>, line: Line<'_>) {
    let heading = line.bytes();
    if !heading.starts_with(b"  ")
        || heading.len() > HEADING_BYTES
        || !may_precede_row(reader.text, line.end())
        || line.run(line.start, |byte| is_word(byte) || byte == b' ') < line.end()
        || reader.is_open_after::<Aligned>(line)
    {
        return;
    }
    let cells = heading.split(|&byte| byte == b' ').filter(|cell| !cell.is_empty());
    let names = columns::of_heading(reader.names, cells);
    if names.iter().any(|name| name.is_sensitive()) {
        let is_edge = |&at: &usize| {
            heading[at - 1] != b' ' && heading.get(at).is_none_or(|&next| next == b' ')
        };
        let edges = (1..=heading.len()).filter(is_edge);
        reader.continue_on_next_lines(Aligned(names.into_iter().zip(edges).collect()), line);
    }
}

/// False if the line after the one that ends at `end` is there already, and is indented. That turns
/// away most indented text at once.
fn may_precede_row(text: &[u8], end: usize) -> bool {
    !text[end..].starts_with(b"\n ")
}

impl Aligned {
    /// The cells of `line`, if each ends at the edge of its column.
    fn cells(&self, line: Line<'_>) -> Option<Vec<Range<usize>>> {
        let row = str::from_utf8(line.bytes()).ok().filter(|row| !row.starts_with(' '))?;
        let mut ends = row.char_indices().map(|(at, letter)| line.start + at + letter.len_utf8());
        let (mut start, mut width) = (line.run(line.start, |byte| byte != b' '), 0);
        let cells = self.0.iter().map(|&(_, edge)| {
            let end = ends.nth(edge - std::mem::replace(&mut width, edge) - 1)?;
            let is_edge =
                end > start && line[end - 1] != b' ' && matches!(line.byte(end), b' ' | 0);
            is_edge.then(|| trimmed(&line, std::mem::replace(&mut start, end)..end))
        });
        cells.collect::<Option<_>>().filter(|_| start == line.end())
    }
}

impl Form for Aligned {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        let Some(cells) = self.cells(line) else { return false };
        self.0.iter().zip(cells).for_each(|(&(name, _), cell)| reader.judge(name, cell));
        true
    }
}
