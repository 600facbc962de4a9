//! SQL columns, with their rows or with the parameters that a driver logs after the statement.

use std::ops::Range;

use super::parameters::{self, row};
use super::reader::{Form, Reader, Syntax};
use crate::judge::columns::{self, Statement};
use crate::judge::name::{Binding, Name};
use crate::lexicon::meaning::{Field, Kind};
use crate::text::bytes::is_word;
use crate::text::cursor::Line;
use crate::text::quote::Literal;

pub(super) const STATEMENTS: Syntax = Syntax {
    literals: &[
        "insert into ",
        "replace into ",
        "insert or ",
        "insert ignore ",
        "UPDATE ",
        "WHERE ",
    ],
    read: statement,
};

/// PostgreSQL's `Key (a, b)=(…)` and `Failing row contains (…)`.
pub(super) const DETAILS: Syntax =
    Syntax { literals: &["Key (", "Failing row contains ("], read: detail };

/// How many lines after a statement its parameters are looked for.
const PARAMETER_LINES: u8 = 3;

/// How many lines a string in a row may go on for.
const STRING_LINES: u8 = 64;

/// How far the `SET` of an `UPDATE`, or a parameter after `WHERE`, is looked for.
const CLAUSE_BYTES: usize = 160;

#[derive(Clone, Default)]
pub(super) struct Sql {
    pub(super) statement: Statement,
    /// How many more lines may hold its parameters.
    lines_left: u8,
    /// How many more lines may belong to a string that is open.
    string_lines: u8,
}

fn statement(reader: &mut Reader<'_>, line: Line<'_>, keyword: Range<usize>) {
    let near = line.up_to(keyword.end + CLAUSE_BYTES);
    let has =
        |words: &[&str]| words.iter().any(|word| near.find(keyword.end, word.as_bytes()).is_some());
    let is_sql = match line[keyword.start] | 0x20 {
        b'u' => has(&[" SET ", " set "]) && has(&["="]),
        b'w' => {
            has(&["= ?", "=?", "= $", "=$", "= %s", "=%s", "= @p", "IN ('", "LIKE '", "= lower('"])
        }
        _ => true,
    };
    if !is_sql || reader.is_claimed(keyword.start) {
        return;
    }
    let mut sql =
        Sql { statement: Statement::default(), lines_left: PARAMETER_LINES, string_lines: 0 };
    // In a string, the statement ends where that does.
    let mark = line.before(keyword.start).last().copied().filter(|mark| b"\"'".contains(mark));
    let end = mark
        .map_or(line.end(), |mark| Literal::closed_by(line, keyword.start, mark, 1).contents.end);
    let end = sql.read_statement(reader, line.up_to(end), keyword.start);
    let has_rows = sql.read_parameters(reader, line, end);
    if !has_rows && (sql.statement.is_inserting() || !sql.statement.parameters().is_empty()) {
        reader.continue_on_next_lines(sql, line);
    }
}

impl Sql {
    /// Reads on in the statement, judges the values in its rows, and returns where it ends.
    pub(super) fn read_statement(
        &mut self,
        reader: &mut Reader<'_>,
        line: Line<'_>,
        mut at: usize,
    ) -> usize {
        let mut arrays = 0;
        loop {
            let next = line.run(at, |byte| !is_word(byte) && !b"'\";[]?$%:@".contains(&byte));
            self.statement.read(reader.names, line.get(at..next));
            let (column, word) = (self.statement.column(), next..line.run(next + 1, is_word));
            at = match line.after(next) {
                [] | [b';', ..] | [b'-', b'-', b' ', ..] => return next,
                // SQL Server's quotes around a name.
                [b'[', b'a'..=b'z' | b'A'..=b'Z', ..] if line.byte(word.end) == b']' => {
                    self.statement.read(reader.names, line.get(next + 1..word.end));
                    word.end + 1
                }
                [b'[', ..] if column.is_none() => return next,
                [b']', ..] if arrays == 0 => return next,
                [bracket @ (b'[' | b']'), ..] => {
                    arrays += if *bracket == b'[' { 1 } else { -1 };
                    self.statement.read(reader.names, &[*bracket]);
                    next + 1
                }
                // Outside a row, double quotes hold a name.
                [b'"', ..] if column.is_none() => next + 1,
                [quote @ (b'\'' | b'"'), ..] => {
                    self.read_string(reader, line, Literal::closed_by(line, next + 1, *quote, 1))
                }
                [first, ..] => {
                    // No second statement starts inside this one.
                    if STATEMENTS.literals.iter().any(|keyword| line.has(next, keyword.as_bytes()))
                    {
                        reader.claim(next);
                    }
                    self.statement.read(reader.names, line.get(word.clone()));
                    if first.is_ascii_digit() {
                        reader.judge(column.unwrap_or(Name::PLAIN), word.clone());
                    }
                    word.end
                }
            };
        }
    }

    /// Judges a string of the statement, and returns where it ends.
    fn read_string(&mut self, reader: &mut Reader<'_>, line: Line<'_>, string: Literal) -> usize {
        let (column, Range { start, end }) = (self.statement.column(), string.contents);
        if let Some(column) = column {
            reader.judge_string(column, start..end);
            // One that was cut off must not make secrets of the lines after it.
            let goes_on = string.end == end && string.mark == b'\'' && !column.is_sensitive();
            self.string_lines = if goes_on { STRING_LINES } else { 0 };
        } else if let Some(matched) = self.statement.matched() {
            let start = line.up_to(end).run(start, |byte| byte == b'%');
            reader
                .judge_string(matched, start..line.from(start).run_back(end, |byte| byte == b'%'));
        }
        string.end
    }

    /// Judges the parameters that stand in `line` from `at` on, and says whether those were all.
    fn read_parameters(&mut self, reader: &mut Reader<'_>, line: Line<'_>, at: usize) -> bool {
        let names = self.statement.parameters();
        let values =
            if names.is_empty() { Vec::new() } else { parameters::of(line, at, names.len()) };
        for (index, value) in &values {
            reader.judge_string(names[index % names.len()], value.clone());
        }
        // Some drivers log one on each line.
        if !values.is_empty() {
            self.lines_left = PARAMETER_LINES;
        }
        values.len() > 1 || values.last().is_some_and(|last| last.0 + 1 >= names.len())
    }
}

impl Form for Sql {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        if self.string_lines > 0 {
            self.string_lines -= 1;
            let rest = Literal::closed_by(line, line.start, b'\'', 1);
            if !rest.is_closed() {
                return self.string_lines > 0;
            }
            self.string_lines = 0;
            return self.read_statement(reader, line, rest.end) == line.end();
        }
        let at = line.blanks(line.start);
        let goes_on = ["(", ")", "VALUES", "AND ", "OR ", "SET ", "WHERE ", "RETURNING "]
            .iter()
            .any(|word| line.has(at, word.as_bytes()))
            || at > line.start && self.statement.is_inserting();
        if self.read_parameters(reader, line, at) {
            return false;
        }
        if goes_on {
            return self.read_statement(reader, line, at) == line.end()
                || !self.statement.parameters().is_empty();
        }
        self.lines_left -= 1;
        let is_next = [&b"INSERT "[..], b"UPDATE ", b"SELECT "]
            .iter()
            .any(|word| line.find(at, word).is_some());
        self.lines_left > 0 && !is_next && !self.statement.parameters().is_empty()
    }
}

fn detail(reader: &mut Reader<'_>, line: Line<'_>, lead: Range<usize>) {
    let Some((cells, end)) = row(line, lead.end, true) else { return };
    if line.has(lead.start, b"Failing") {
        // The columns aren't named, so any value may be anything.
        for cell in cells.into_iter().filter(|cell| cell.len() > 4) {
            reader.judge(Name::of(Kind::Token), cell.clone());
            reader.judge(Name::of(Kind::Personal(Field::Any)).bound(Binding::Adjacent), cell);
        }
    } else if line.has(end, b"=(")
        && let Some((values, _)) = row(line, end + 2, true)
    {
        let names = columns::of_heading(reader.names, cells.into_iter().map(|cell| line.get(cell)));
        // A value may hold commas, which then belong to the last column.
        let last = values.last().map_or(0, |value| value.end);
        for (index, (name, value)) in names.iter().zip(values).enumerate() {
            reader
                .judge(*name, value.start..if index + 1 == names.len() { last } else { value.end });
        }
    }
}
