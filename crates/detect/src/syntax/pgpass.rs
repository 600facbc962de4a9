//! A line of PostgreSQL's password file.

use super::extent;
use super::reader::{Reader, Syntax};
use crate::judge::name::Name;
use crate::lexicon::meaning::Kind;
use crate::text::bytes::is_word;
use crate::text::cursor::Line;

/// The usual ports of PostgreSQL and its poolers.
pub(super) const SYNTAX: Syntax = Syntax {
    literals: &["5432:", "5433:", "6432:", "6543:", "25060:"],
    read: |reader, line, port| read(reader, line, port.start),
};

/// `host:port:database:user:password`, around `at`.
pub(crate) fn read(reader: &mut Reader<'_>, line: Line<'_>, at: usize) {
    let is_field = |byte: u8| is_word(byte) || b".*".contains(&byte);
    let start =
        line.from(at.saturating_sub(128)).run_back(at, |byte| is_field(byte) || byte == b':');
    let mut fields = [0..0, 0..0, 0..0, 0..0];
    let mut next = start;
    for field in &mut fields {
        *field = next..line.up_to(next + 128).run(next, is_field);
        if field.start == field.end || line.byte(field.end) != b':' {
            return;
        }
        next = field.end + 1;
    }
    let fields @ [_, port, _, user] = fields.map(|field| line.get(field));
    let is_address = fields.iter().all(|field| field.iter().all(u8::is_ascii_hexdigit));
    if (user == b"*" || user[0].is_ascii_alphabetic())
        && !is_address
        && (port == b"*" || port.iter().all(u8::is_ascii_digit))
    {
        let end = if start == line.start { line.end() } else { extent::word(line, next, None) };
        reader.judge(Name::of(Kind::Password), next..end);
    }
}
