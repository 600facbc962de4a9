//! The value that Spring's validator quotes: `on field 'password': rejected value […]; codes`.

use std::ops::Range;

use super::key::{REACH, is_name};
use super::reader::{Reader, Syntax};
use crate::text::cursor::Line;

pub(super) const SYNTAX: Syntax = Syntax { literals: &["rejected value ["], read };

fn read(reader: &mut Reader<'_>, line: Line<'_>, lead: Range<usize>) {
    let Some(field) = line.before(lead.start).strip_suffix(b"': ") else { return };
    let end = lead.start - (line.before(lead.start).len() - field.len());
    let start = line.from(end.saturating_sub(REACH)).run_back(end, is_name);
    let name = reader.names.judge(line.get(start..end));
    if name.is_sensitive() {
        reader.judge(name, lead.end..line.find(lead.end, b"];").unwrap_or(line.end()));
    }
}
