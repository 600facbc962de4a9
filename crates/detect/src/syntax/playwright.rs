//! What Playwright's call log shows to have been typed into a field.
//!
//! ```text
//!   - waiting for locator('#password')
//!     - locator resolved to <input/>
//!     - fill("…")
//! ```

use std::ops::Range;

use super::reader::{Form, Reader};
use crate::judge::name::{Binding, Name};
use crate::text::cursor::Line;
use crate::text::quote::Literal;

const WAITING: &[u8] = b"- waiting for ";
const FILL: &[u8] = b"- fill(";

/// How many steps after the locator the text is looked for.
const MOST_STEPS: u8 = 3;

#[derive(Clone)]
struct CallLog {
    field: Name,
    steps_left: u8,
}

/// Reads the steps under `line`, if that waits for a field with the name at `word`.
pub(super) fn read(reader: &mut Reader<'_>, line: Line<'_>, word: &Range<usize>) {
    if line.bytes().ends_with(b")") && line.has(line.blanks(line.start), WAITING) {
        let field = reader.names.judge(line.get(word.clone())).bound(Binding::AfterEquals);
        if field.is_sensitive() {
            reader.continue_on_next_lines(CallLog { field, steps_left: MOST_STEPS }, line);
        }
    }
}

impl Form for CallLog {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        let step = line.blanks(line.start);
        if line.has(step, FILL)
            && let Some(text) = Literal::at(line, step + FILL.len())
        {
            reader.judge_string(self.field, text.contents);
            return false;
        }
        self.steps_left -= 1;
        self.steps_left > 0 && line.has(step, b"- ") && !line.has(step, WAITING)
    }
}
