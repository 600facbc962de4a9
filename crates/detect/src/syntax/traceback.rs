//! The values that loguru and its like draw under the variables of a line of source code.
//!
//! ```text
//!     connect(user, password)
//!             │     └ '…'
//! ```

use std::ops::Range;

use super::brackets;
use super::key::is_name;
use super::link::Link;
use super::margin::BORDER;
use super::reader::{Form, Reader};
use super::value::{self, Value};
use crate::judge::name::{Binding, Name};
use crate::lexicon::meaning::Kind;
use crate::text::bytes::{run_end, run_start, width};
use crate::text::cursor::Line;

const CORNER: &[u8] = "└ ".as_bytes();

/// Longer than a line of source code.
const SOURCE_BYTES: usize = 400;

/// The line of source code.
#[derive(Clone)]
struct Traceback(Vec<u8>);

/// Reads the lines under `line`, if that is indented as source code is.
pub(super) fn read(reader: &mut Reader<'_>, line: Line<'_>, word: &Range<usize>) {
    let is_variable = matches!(
        line.after(word.end),
        [] | [b',' | b')' | b']' | b'}' | b'.' | b'[', ..] | [b' ', b'+' | b'%', ..]
    );
    if is_variable
        && line.bytes().starts_with(b"  ")
        && line.bytes().len() <= SOURCE_BYTES
        && !reader.is_open_after::<Traceback>(line)
    {
        reader.continue_on_next_lines(Traceback(line.bytes().into()), line);
    }
}

impl Traceback {
    /// The name of the variable that starts in `column`, or of the argument that it is given for.
    fn name(&self, reader: &Reader<'_>, column: usize) -> Option<Name> {
        let (source, is_part) = (&self.0[..], |byte: u8| is_name(byte) && byte != b'.');
        let mut starts = (0..source.len()).filter(|&at| source[at] & 0xc0 != 0x80);
        let start = starts.nth(column)?;
        let own = reader.names.judge(&source[start..run_end(source, start, is_part)]);
        let path = run_start(source, start, is_name);
        let keyword = source[..path]
            .strip_suffix(b"=")
            .map(|lead| &lead[run_start(lead, lead.len(), is_name)..]);
        let name = keyword
            .map(|it| reader.names.judge(it))
            .filter(|it| it.is_sensitive() && !own.is_sensitive())
            .unwrap_or(own);
        // Nothing here is the key of a map or a cache.
        Some(if name.kind == Kind::Key { name.with_kind(Kind::VagueSecret) } else { name })
    }
}

impl Form for Traceback {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        let mut at = line.blanks(line.start);
        while line.after(at).starts_with(BORDER) {
            at = line.blanks(at + BORDER.len());
        }
        if !line.after(at).starts_with(CORNER) {
            return false;
        }
        if let Some(name) =
            self.name(reader, width(line.before(at))).filter(|name| name.is_sensitive())
        {
            let link = Link::bare(Binding::AfterColon, at + CORNER.len());
            match value::at(reader.names, line, name, link, None) {
                Value::Scalar(scalar) => scalar.judge(reader, name, None),
                Value::Group(_) => brackets::read_line(reader, line, name, None, link),
                Value::Nothing(_) => {}
            }
        }
        true
    }
}
