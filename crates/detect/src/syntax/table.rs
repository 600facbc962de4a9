//! A heading names its column: CSV, TSV, and the tables that programs draw.

use std::ops::Range;

use super::margin::Prefix;
use super::reader::{Form, Reader};
use crate::judge::columns::{self, IN_NAME, NAME_BYTES, is_name};
use crate::judge::name::Name;
use crate::text::alphabet::Alphabet;
use crate::text::bytes::{is_blank, is_word, trimmed};
use crate::text::cursor::Line;
use crate::text::quote::{Literal, is_quote};
use crate::text::texture::Texture;

/// Longer than any heading that fits a screen, or that a database exports.
const HEADING_BYTES: usize = 4096;

/// What may divide the cells of a row. Two spaces stand for any wider gap.
const DIVIDERS: [&str; 10] = ["|", "│", "┃", "║", "┆", "┊", "\t", ",", ";", "  "];

/// What a heading is written in.
const IN_HEADING: Alphabet = &IN_NAME.and("|\t,;\"'`");
/// The length of a bar that is drawn with a box-drawing character.
const BAR_BYTES: usize = 3;

#[derive(Clone)]
struct Table {
    divider: &'static [u8],
    columns: Vec<Name>,
    prefix: Prefix,
    /// Whether a line has to be drawn under the heading before it counts as one.
    needs_rule: bool,
    /// The column of a quoted cell that goes on in the next line.
    open: Option<usize>,
}

/// Reads the rows under `line`, if that is a heading with the name at `word`.
pub(super) fn read(reader: &mut Reader<'_>, line: Line<'_>, word: &Range<usize>) {
    let Some(divider) = divider_beside(line, word) else { return };
    // Each name of a heading leads here, and one reading is enough.
    let is_read = reader.heading.replace((line.start, divider)) == Some((line.start, divider));
    if is_read || line.bytes().len() > HEADING_BYTES {
        return;
    }
    let line = reader.line(line.start);
    if line.run(word.end, |byte| IN_HEADING.has(byte)) < line.end()
        || reader.is_open_after::<Table>(line)
    {
        return;
    }
    let (mut heading, is_open) = cells(line, line.start, divider);
    // A logger's prefix may stand before the first name.
    let first =
        heading.first().filter(|cell| !is_name(line.get((*cell).clone())) && divider != b"  ");
    let start = first.map_or(line.start, |cell| line.run_back(cell.end, |byte| !is_blank(byte)));
    heading.iter_mut().take(1).for_each(|cell| cell.start = cell.start.max(start));
    let names = || heading.iter().map(|cell| line.get(cell.clone()));
    let is_csv = matches!(divider, b"," | b";" | b"\t");
    let is_prose = is_csv && line.find(start, &[divider[0], b' ']).is_some() && heading.len() < 3;
    if is_open
        || is_prose
        || heading.len() < 2
        || !names().all(is_name)
        || names().next_back().is_some_and(<[u8]>::is_empty) && is_csv
    {
        return;
    }
    let columns = columns::of_heading(reader.names, names());
    // With a random cell it is a row of a table that has its names down the side.
    if columns.iter().any(|column| column.is_sensitive())
        && !names().any(|name| Texture::of(name).is_all_random())
    {
        let is_shouted = !line.bytes().iter().any(u8::is_ascii_lowercase);
        let needs_rule = if divider == b"  " {
            heading.len() < 3 && !is_shouted
        } else {
            !is_csv && line.byte(word.end) == b' '
        };
        reader.continue_on_next_lines(
            Table { divider, columns, prefix: Prefix::of(line, start), needs_rule, open: None },
            line,
        );
    }
}

/// The divider that follows the name at `word`, or stands before it if it ends the line.
fn divider_beside(line: Line<'_>, word: &Range<usize>) -> Option<&'static [u8]> {
    let end = word.end + usize::from(line.byte(word.end) == b'"');
    // The name may have a second word.
    let second = if matches!(line.after(end), [b' ', b'A'..=b'Z' | b'a'..=b'z', ..]) {
        line.run(end + 1, is_word)
    } else {
        end
    };
    let dividers = || DIVIDERS.iter().map(|divider| divider.as_bytes());
    if !line.ends_at(second) {
        let next = line.run(second, |byte| byte == b' ');
        if next < second + 2 && !matches!(line.byte(next), b'|' | b'\t' | b',' | b';' | 0xe2) {
            return None;
        }
        let is_there = |divider: &&[u8]| {
            line.after(next).starts_with(divider) || *divider == b"  " && next >= second + 2
        };
        return dividers().find(is_there);
    }
    let near = line.from(word.start.saturating_sub(NAME_BYTES));
    let cell = near.run_back(word.start, |byte| is_word(byte) || b" \"".contains(&byte));
    dividers().find(|divider| {
        near.before(cell).ends_with(divider)
            || *divider == b"  " && near.up_to(word.start).find(cell, divider).is_some()
    })
}

/// Where the next divider is. One table may draw its frame, heading and rows with different bars.
fn next_divider(line: Line<'_>, mut at: usize, divider: &[u8]) -> Option<usize> {
    if divider.len() != BAR_BYTES {
        return line.find(at, divider);
    }
    loop {
        at = line.find(at, &divider[..1])?;
        if DIVIDERS.iter().any(|bar| line.after(at).starts_with(bar.as_bytes())) {
            return Some(at);
        }
        at += 1;
    }
}

/// The contents of the cells from `at` on, and whether the last one is a string that goes on.
fn cells(line: Line<'_>, mut at: usize, divider: &[u8]) -> (Vec<Range<usize>>, bool) {
    let (mut cells, is_drawn) = (Vec::new(), !matches!(divider, b"," | b";" | b"\t"));
    let pad = |at: usize| line.run(at, |byte| byte == b' ');
    if is_drawn && next_divider(line, pad(at), divider) == Some(pad(at)) {
        at = pad(at) + divider.len();
    }
    loop {
        at = pad(at);
        if is_drawn && at == line.end() {
            return (cells, false);
        }
        let literal =
            is_quote(line.byte(at)).then(|| Literal::closed_by(line, at + 1, line[at], 1));
        let literal = literal.filter(|it| it.is_closed() || !is_drawn && it.mark == b'"');
        let mut from = literal.as_ref().map_or(at, |literal| literal.end);
        // Where bars have spaces around them, one inside a word is a part of the value.
        let end = loop {
            match next_divider(line, from, divider) {
                Some(end)
                    if divider == b"|"
                        && line.before(at).ends_with(b" ")
                        && end > at
                        && line[end - 1] != b' ' =>
                {
                    from = end + 1
                }
                end => break end,
            }
        };
        let whole = trimmed(&line, at..end.unwrap_or(line.end()));
        let literal = literal.filter(|literal| literal.end >= whole.end);
        cells.push(literal.as_ref().map_or(whole, |literal| literal.contents.clone()));
        match end {
            Some(end) => at = end + divider.len(),
            None => return (cells, literal.is_some_and(|literal| !literal.is_closed())),
        }
    }
}

/// Whether a line is only drawn.
fn is_rule(line: Line<'_>) -> bool {
    let is_stroke = |byte: &u8| b"-=+|: ".contains(byte) || matches!(byte, 0xe2 | 0x80..=0xbf);
    let strokes = || line.bytes().iter().filter(|byte| b"-=\xe2".contains(byte)).count();
    line.bytes().iter().all(is_stroke) && strokes() >= 3
}

impl Form for Table {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        let line = self.prefix.strip(line);
        if self.open.is_none() && is_rule(line) {
            self.needs_rule = false;
            return true;
        }
        let (mut first, mut at) = (0, line.start);
        if let Some(column) = self.open.take() {
            let rest = Literal::closed_by(line, at, b'"', 1);
            reader.judge(self.columns[column], rest.contents.clone());
            self.open = (!rest.is_closed()).then_some(column);
            (first, at) = (column + 1, rest.end + self.divider.len());
            if at > line.end() {
                return true;
            }
        }
        let (row, is_open) = cells(line, at, self.divider);
        let columns = &self.columns[first..];
        // A data frame numbers its rows in a column that has no heading.
        let extra = usize::from(self.divider == b"  " && row.len() == columns.len() + 1);
        let fits = row.len() - extra == columns.len() || is_open && row.len() < columns.len();
        // A row with an empty cell or a stray divider can't be read, but the next one may.
        let is_row = (first + row.len() > 1 || is_open)
            && (fits || self.divider != b"  " && row.len() > columns.len());
        if self.needs_rule || !is_row {
            return false;
        }
        for (index, column) in columns.iter().enumerate().take(row.len() - extra) {
            let surplus = row.len() - extra - columns.len().min(row.len() - extra);
            // The surplus may be the divider in a value of this column, or of an earlier one.
            let cell = row[extra + index].start..row[extra + index + surplus].end;
            let is_heading = reader.names.exact_kind(line.get(cell.clone())) == Some(column.kind);
            if column.is_sensitive() && !is_heading {
                reader.judge_string(*column, cell);
            }
        }
        self.open = is_open.then(|| (first + row.len() - 1).min(self.columns.len() - 1));
        true
    }
}
