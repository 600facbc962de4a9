//! A name and its value in a binary format such as pickle or MessagePack, where only a few bytes
//! that are no text stand between the two.

use std::ops::Range;

use super::reader::Reader;
use crate::judge::name::Binding;
use crate::text::bytes::character;
use crate::text::cursor::Line;

/// Enough for the end of a string, and the type and length of the next.
const GAP_BYTES: usize = 6;

fn is_text(byte: u8) -> bool {
    matches!(byte, b' '..=b'~')
}

/// Judges the text that follows the name at `word`, if such bytes come first.
pub(super) fn read(reader: &mut Reader<'_>, line: Line<'_>, word: &Range<usize>) {
    if matches!(line.byte(word.end), b'\t' | b' '..=b'~')
        || character(&line, word.end).is_none_or(char::is_control) != (word.end < line.end())
    {
        return;
    }
    let start = line.up_to(word.end + GAP_BYTES).run(word.end, |byte| !is_text(byte));
    let name = reader.names.judge(line.get(word.clone())).bound(Binding::Adjacent);
    reader.judge(name, start..line.run(start, is_text));
}
