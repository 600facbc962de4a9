//! The sections of INI and TOML: every key under `[secrets]` holds one.

use std::ops::Range;

use super::brackets;
use super::key::Key;
use super::reader::{Form, Reader};
use super::value::{self, Value};
use crate::judge::name::Name;
use crate::text::cursor::Line;

#[derive(Clone)]
struct Section(Name);

/// Reads the keys under `line`, if that is the heading of a section with the name at `word`.
pub(super) fn read(reader: &mut Reader<'_>, line: Line<'_>, word: &Range<usize>) {
    if matches!(line.before(word.start), b"[" | b"[[")
        && matches!(line.after(word.end), b"]" | b"]]")
    {
        let name = reader.names.judge(line.get(word.clone()));
        if name.is_sensitive() {
            reader.continue_on_next_lines(Section(name), line);
        }
    }
}

impl Form for Section {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        let at = line.blanks(line.start);
        let Some((key, link)) = Key::at(reader.names, line, at) else {
            return matches!(line.after(at), [] | [b'#' | b';', ..]);
        };
        let name = self.0.member(key.name);
        match value::of_key(reader.names, line, &key, name, link) {
            Value::Scalar(scalar) => scalar.judge(reader, name, Some(key.range)),
            Value::Group(_) if name != key.name => {
                brackets::read_line(reader, line, self.0, Some(&key), link)
            }
            Value::Group(_) | Value::Nothing(_) => {}
        }
        true
    }
}
