//! The parameters that Entity Framework logs on the line before their statement.
//!
//! ```text
//! Executed DbCommand [Parameters=[@p0='ada' (Size = 40), @p1='…'], CommandType='Text']
//! INSERT INTO [Users] ([Login], [Password]) VALUES (@p0, @p1);
//! ```

use std::ops::Range;

use super::reader::{Form, Offset, Reader, Syntax};
use super::sql::Sql;
use crate::judge::secret;
use crate::text::cursor::Line;
use crate::text::quote::Literal;

pub(super) const SYNTAX: Syntax = Syntax { literals: &["[Parameters=[@"], read };

/// How many lines of the statement are read.
const MOST_LINES: u8 = 64;

#[derive(Clone)]
struct Parameters {
    /// The number and the value of each that the statement hasn't used yet.
    values: Vec<(usize, Range<Offset>)>,
    sql: Sql,
    lines_left: u8,
}

fn read(reader: &mut Reader<'_>, line: Line<'_>, lead: Range<usize>) {
    if reader.is_open_after::<Parameters>(line) {
        return;
    }
    let (mut values, mut at) = (Vec::new(), lead.start);
    while let Some(digits) = line.find(at, b"@p").map(|sign| sign + "@p".len()) {
        at = line.run(digits, |byte| byte.is_ascii_digit());
        if let Some(number) = secret::number(line.get(digits..at))
            && line.has(at, b"='")
        {
            let Literal { contents, end, .. } = Literal::closed_by(line, at + "='".len(), b'\'', 1);
            values.push((
                number as usize,
                reader.offset(contents.start)..reader.offset(contents.end),
            ));
            at = end;
        }
    }
    if !values.is_empty() {
        let parameters = Parameters { values, sql: Sql::default(), lines_left: MOST_LINES };
        reader.continue_on_next_lines(parameters, line);
    }
}

impl Form for Parameters {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        self.sql.read_statement(reader, line, line.start);
        let (names, used) = (self.sql.statement.parameters(), self.sql.statement.parameter_count());
        for (number, value) in self.values.extract_if(.., |value| value.0 < used) {
            let range = reader.find(value.start).zip(reader.find(value.end));
            if let Some((&name, (start, end))) = names.get(number).zip(range) {
                reader.judge(name, start..end);
            }
        }
        self.lines_left -= 1;
        self.lines_left > 0 && !self.values.is_empty()
    }

    fn held_from(&self) -> Option<Offset> {
        self.values.first().map(|value| value.1.start)
    }
}
