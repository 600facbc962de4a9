//! A value in a sentence in another script: `密码是…`, `пароль …`.

use super::key::REACH;
use super::link::Link;
use super::reader::Reader;
use super::value::{self, Value};
use crate::judge::name::Binding;
use crate::lexicon::languages::{LINKS, may_end_in_name};
use crate::text::cursor::Line;

/// As in `密码已重置为“…”`.
const MOST_LINKS: usize = 4;

/// Reads the ASCII text at `start` as the value of the name before it, if there is one.
pub(crate) fn read(reader: &mut Reader<'_>, line: Line<'_>, start: usize) {
    let (mut lead, mut is_linked) = (line.before(start).trim_ascii_end(), false);
    for _ in 0..MOST_LINKS {
        let Some(rest) = LINKS.iter().find_map(|link| lead.strip_suffix(link.as_bytes())) else {
            break;
        };
        (lead, is_linked) = (rest.trim_ascii_end(), true);
    }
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
    let is_loose = !is_linked && name.is_credential();
    let link = Link::bare(if is_loose { Binding::InSentence } else { Binding::Adjacent }, start);
    let line = line.up_to(line.run(start, |byte| byte.is_ascii()));
    if let Value::Scalar(scalar) = value::at(reader.names, line, name, link, None) {
        scalar.judge(reader, name, Some(words..end));
    }
}
