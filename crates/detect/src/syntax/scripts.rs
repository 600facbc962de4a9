//! A value in a sentence in another script: `密码是…`, `пароль …`.

use super::key::REACH;
use super::link::Link;
use super::reader::Reader;
use super::value::{self, Value};
use crate::judge::name::Binding;
use crate::lexicon::languages::{COPULAS, may_end_in_name};
use crate::text::cursor::Line;

/// Reads the ASCII text at `start` as the value of the name before it, if there is one.
pub(crate) fn read(reader: &mut Reader<'_>, line: Line<'_>, start: usize) {
    let lead = line.before(start).trim_ascii_end();
    let stated = COPULAS.iter().find_map(|copula| lead.strip_suffix(copula.as_bytes()));
    let lead = stated.unwrap_or(lead).trim_ascii_end();
    // After an operator it is read as a pair.
    if !may_end_in_name(lead) || b":=".contains(&line[start]) {
        return;
    }
    let end = line.start + lead.len();
    let words = line.from(end.saturating_sub(REACH)).run_back(end, |byte| !byte.is_ascii());
    let name = reader.names.judge(line.get(words..end));
    if !name.is_sensitive() {
        return;
    }
    let is_loose = stated.is_none() && name.is_credential();
    let link = Link::bare(if is_loose { Binding::InSentence } else { Binding::Adjacent }, start);
    let line = line.up_to(line.run(start, |byte| byte.is_ascii()));
    if let Value::Scalar(scalar) = value::at(reader.names, line, name, link, None) {
        scalar.judge(reader, name, Some(words..end));
    }
}
