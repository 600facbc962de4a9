//! A value that a validator or a database quotes when it refuses it.

use std::ops::Range;

use super::key::{REACH, is_name};
use super::reader::{Reader, Syntax};
use crate::text::cursor::Line;
use crate::text::quote::Literal;

/// Longer than a validator's message.
const MESSAGE_BYTES: usize = 256;

/// Spring's `on field 'password': rejected value […]; codes`.
pub(super) const FIELDS: Syntax = Syntax { literals: &["rejected value ["], read: field };

/// MySQL's `Duplicate entry '…' for key 'users.api_key'`.
pub(super) const DUPLICATES: Syntax = Syntax { literals: &["Duplicate entry '"], read: duplicate };

/// Convict's `password: must be …: value was "…"`, and Yup's ``password must be … the value `"…"` ``.
pub(super) const VALUES: Syntax =
    Syntax { literals: &["value was \"", "the value `\""], read: value };

fn value(reader: &mut Reader<'_>, line: Line<'_>, lead: Range<usize>) {
    let near = line.from(lead.start.saturating_sub(MESSAGE_BYTES)).up_to(lead.start);
    let Some(verb) = near.find(near.start, b" must ") else { return };
    let end = verb - usize::from(near.before(verb).ends_with(b":"));
    let name = reader.names.judge(line.get(near.run_back(end, is_name)..end));
    reader.judge_string(name, Literal::closed_by(line, lead.end, b'"', 1).contents);
}

fn duplicate(reader: &mut Reader<'_>, line: Line<'_>, lead: Range<usize>) {
    const JOINT: &[u8] = b"' for key '";
    let Some(end) = line.find(lead.end, JOINT) else { return };
    let key = end + JOINT.len()..line.run(end + JOINT.len(), is_name);
    reader.judge(reader.names.judge(line.get(key)), lead.end..end);
}

fn field(reader: &mut Reader<'_>, line: Line<'_>, lead: Range<usize>) {
    let Some(field) = line.before(lead.start).strip_suffix(b"': ") else { return };
    let end = lead.start - (line.before(lead.start).len() - field.len());
    let start = line.from(end.saturating_sub(REACH)).run_back(end, is_name);
    let name = reader.names.judge(line.get(start..end));
    if name.is_sensitive() {
        reader.judge(name, lead.end..line.find(lead.end, b"];").unwrap_or(line.end()));
    }
}
