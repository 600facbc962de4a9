//! A list of rows whose first row is the heading, as a spreadsheet's values are.

use std::ops::Range;

use super::brackets;
use super::reader::{Lines, Reader};
use crate::judge::columns::{IN_NAME, NAME_BYTES};
use crate::text::alphabet::Alphabet;
use crate::text::bytes::{before, line_start, run_start};
use crate::text::cursor::Line;
use crate::text::quote::is_quote;

/// How far before a name the start of its list is looked for. A stream keeps more than this.
const HEADING_BYTES: usize = 1024;

const IN_HEADING: Alphabet = &IN_NAME.and(",\"'\t\r\n");

/// Reads the list of rows in whose first one the name at `word` stands, if there is one.
pub(super) fn read(reader: &mut Reader<'_>, line: Line<'_>, word: &Range<usize>) {
    let after = line.up_to(word.end + NAME_BYTES).run(word.end, |byte| IN_NAME.has(byte));
    if !is_quote(line.byte(after)) {
        return;
    }
    // What stands before an earlier name has been looked at.
    let floor = std::mem::replace(&mut reader.first_row_cell, word.start).min(word.start);
    let floor = floor.max(word.start.saturating_sub(HEADING_BYTES));
    let floor = if reader.lines == Lines::Separate { floor.max(line.start) } else { floor };
    let near = &reader.text[floor..word.start];
    let row = run_start(near, near.len(), |byte| IN_HEADING.has(byte));
    if before(near, row) == b'['
        && let [lead @ .., b'['] = near[..row - 1].trim_ascii_end()
    {
        let list = floor + lead.len();
        let first =
            if list < line.start { reader.line(line_start(reader.text, list)) } else { line };
        brackets::read_list(reader, first, list);
    }
}
