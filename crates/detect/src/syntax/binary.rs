//! A name and its value in a binary format such as pickle or MessagePack, where only a few bytes
//! that are no text stand between the two.

use std::ops::Range;

use super::reader::{Form, Reader};
use crate::judge::name::{Binding, Name};
use crate::text::bytes::character;
use crate::text::cursor::Line;

/// Enough for the end of a string, and the type and length of the next.
const GAP_BYTES: usize = 6;

/// The value of a name. It is on the next line if its length is the code of a line break.
#[derive(Clone)]
struct Value(Name);

fn is_text(byte: u8) -> bool {
    matches!(byte, b' '..=b'~')
}

/// Whether a control character other than a tab stands at `at`, or a byte that isn't UTF-8.
fn is_binary(line: Line<'_>, at: usize) -> bool {
    at < line.end() && line[at] != b'\t' && character(&line, at).is_none_or(char::is_control)
}

/// Judges the text that follows the name at `word`, if such bytes come first.
pub(super) fn read(reader: &mut Reader<'_>, line: Line<'_>, word: &Range<usize>) {
    if is_binary(line, word.end) {
        let start = line.up_to(word.end + GAP_BYTES).run(word.end, |byte| !is_text(byte));
        let mut value = Value(reader.names.judge(line.get(word.clone())).bound(Binding::Adjacent));
        value.read(reader, line.from(start));
        if start == line.end() && value.0.is_sensitive() {
            reader.continue_on_next_lines(value, line);
        }
    }
}

impl Form for Value {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        reader.judge(self.0, line.start..line.run(line.start, is_text));
        false
    }
}
