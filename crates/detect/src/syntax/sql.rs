//! SQL columns, with their rows or with the parameters that a driver logs after the statement.

use std::ops::Range;

use super::extent;
use super::reader::{Form, Reader, Syntax};
use crate::judge::columns::{self, Statement};
use crate::judge::name::{Binding, Name};
use crate::lexicon::meaning::{Field, Kind};
use crate::text::bytes::{is_word, trimmed};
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
const PATIENCE: u8 = 3;

/// How far the `SET` of an `UPDATE`, or a parameter after `WHERE`, is looked for.
const CLAUSE_BYTES: usize = 160;

#[derive(Clone)]
struct Sql {
    statement: Statement,
    /// How many more lines may hold its parameters.
    patience: u8,
}

fn statement(reader: &mut Reader<'_>, line: Line<'_>, keyword: Range<usize>) {
    let near = line.up_to(keyword.end + CLAUSE_BYTES);
    let has =
        |words: &[&str]| words.iter().any(|word| near.find(keyword.end, word.as_bytes()).is_some());
    let is_sql = match line[keyword.start] | 0x20 {
        b'u' => has(&[" SET ", " set "]) && has(&["="]),
        b'w' => has(&["= ?", "=?", "= $", "=$", "= %s", "=%s"]),
        _ => true,
    };
    if !is_sql || reader.is_claimed(keyword.start) {
        return;
    }
    let mut sql = Sql { statement: Statement::default(), patience: PATIENCE };
    // In a string, the statement ends where that does.
    let mark = line.before(keyword.start).last().copied().filter(|mark| b"\"'".contains(mark));
    let end = mark
        .map_or(line.end(), |mark| Literal::closed_by(line, keyword.start, mark, 1).contents.end);
    let end = sql.read_statement(reader, line.up_to(end), keyword.start);
    let has_rows = sql.read_parameters(reader, line, end);
    if !has_rows && (sql.statement.is_inserting() || !sql.statement.parameters().is_empty()) {
        reader.follow(sql, line);
    }
}

impl Sql {
    /// Reads on in the statement, judges the values in its rows, and returns where it ends.
    fn read_statement(&mut self, reader: &mut Reader<'_>, line: Line<'_>, mut at: usize) -> usize {
        loop {
            let next = line.run(at, |byte| !is_word(byte) && !b"';]?$%:".contains(&byte));
            self.statement.read(reader.names, line.get(at..next));
            let column = self.statement.column().unwrap_or(Name::PLAIN);
            at = match line.after(next) {
                [] | [b';' | b']', ..] => return next,
                [b'\'', ..] => {
                    let literal = Literal::closed_by(line, next + 1, b'\'', 1);
                    reader.judge_string(column, literal.contents);
                    literal.end
                }
                [first, ..] => {
                    let word = next..line.run(next + 1, is_word);
                    reader.claim(next);
                    self.statement.read(reader.names, line.get(word.clone()));
                    if first.is_ascii_digit() {
                        reader.judge(column, word.clone());
                    }
                    word.end
                }
            };
        }
    }

    /// Judges the parameters that stand in `line` from `at` on, and says whether there were any.
    fn read_parameters(&self, reader: &mut Reader<'_>, line: Line<'_>, mut at: usize) -> bool {
        let (names, mut found) = (self.statement.parameters(), false);
        while !names.is_empty() && at < line.end() {
            at = line.run(at, |byte| !b"([$".contains(&byte)) + 1;
            let number = at.min(line.end())..line.run(at, |byte| byte.is_ascii_digit());
            // PostgreSQL's log has `$1 = '…'`.
            if line.before(number.start).ends_with(b"$") {
                let index = str::from_utf8(line.get(number.clone()))
                    .ok()
                    .and_then(|it| it.parse::<usize>().ok());
                if let Some(name) = index.and_then(|index| names.get(index.wrapping_sub(1)))
                    && line.has(number.end, b" = ")
                    && let Some(literal) = Literal::at(line, number.end + 3)
                {
                    reader.judge_string(*name, literal.contents);
                    (at, found) = (literal.end, true);
                }
            } else if let Some((values, end)) =
                row(line, at, false).filter(|row| row.0.len() % names.len() == 0)
            {
                values
                    .into_iter()
                    .zip(names.iter().cycle())
                    .for_each(|(value, name)| reader.judge_string(*name, value));
                (at, found) = (end, true);
            }
        }
        found
    }
}

impl Form for Sql {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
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
        self.patience -= 1;
        let is_next = [&b"INSERT "[..], b"UPDATE ", b"SELECT "]
            .iter()
            .any(|word| line.find(at, word).is_some());
        self.patience > 0 && !is_next && !self.statement.parameters().is_empty()
    }
}

/// The values of the row that starts at `at`, just inside its bracket, and where it ends. Unless
/// `is_bare`, a value has to be a string, a number, a constant or a call.
fn row(line: Line<'_>, mut at: usize, is_bare: bool) -> Option<(Vec<Range<usize>>, usize)> {
    let mut values = Vec::new();
    loop {
        at = line.blanks(at);
        let literal = Literal::at(line, at).filter(|_| !is_bare);
        let end = match &literal {
            Some(literal) => literal.end,
            None if is_bare => {
                let mut depth = 0;
                let end = line.bytes()[at - line.start..].iter().position(|byte| {
                    depth += i32::from(*byte == b'(') - i32::from(*byte == b')');
                    depth < 0 || depth == 0 && *byte == b','
                });
                line.charge(end.unwrap_or(line.end() - at));
                at + end?
            }
            None if is_word(line.byte(at)) => {
                let word = line.run(at, |byte| is_word(byte) || byte == b'.');
                if line.byte(word) == b'(' {
                    line.find(word, b")")? + 1
                } else {
                    extent::word(line, at, Some(b',')).min(word)
                }
            }
            None => {
                return (!values.is_empty() && b")]".contains(&line.byte(at)))
                    .then_some((values, at + 1));
            }
        };
        values.push(literal.map_or(trimmed(&line, at..end), |literal| literal.contents));
        at = line.blanks(end);
        match line.byte(at) {
            b',' => at += 1,
            b')' | b']' => return Some((values, at + 1)),
            _ => return None,
        }
    }
}

fn detail(reader: &mut Reader<'_>, line: Line<'_>, lead: Range<usize>) {
    let Some((cells, end)) = row(line, lead.end, true) else { return };
    if line.has(lead.start, b"Failing") {
        // The columns aren't named, so any value may be anything.
        for cell in cells.into_iter().filter(|cell| cell.len() > 4) {
            reader.judge(Name::of(Kind::Token), cell.clone());
            reader.judge(Name::of(Kind::Personal(Field::Any)).bound(Binding::Beside), cell);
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
