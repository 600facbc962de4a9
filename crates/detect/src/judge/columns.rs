//! Names that reach their values by position: a table's heading, and the columns of SQL.

use super::name::Name;
use super::names::Names;
use super::personal::is_capitalised;
use super::placeholder::{is_ordinary, is_placeholder};
use crate::lexicon::keys::{SELECTORS, SQL_OPERATORS};
use crate::lexicon::meaning::{Field, Kind, Role};
use crate::text::alphabet::{Alphabet, URL64};
use crate::text::bytes::{is_word, run_end};

/// PostgreSQL allows a table 1,600 columns. A statement with more parameters repeats its rows.
const MOST_PARAMETERS: usize = 2048;

/// No column's name is longer.
pub(crate) const NAME_BYTES: usize = 48;

/// What a column's name is written in.
pub(crate) const IN_NAME: Alphabet = &URL64.and(" .()#/").and_foreign();

/// The name of each column of a heading. Beside a phone or an email, `name` is a person's.
pub(crate) fn of_heading<'a>(names: &Names, cells: impl Iterator<Item = &'a [u8]>) -> Vec<Name> {
    with_people(cells.map(|cell| names.judge(cell)).collect())
}

/// The first row of a list of rows, which may name its columns.
#[derive(Clone, Default)]
pub(crate) struct Heading {
    columns: Vec<Name>,
    /// How many of its cells aren't written as names are.
    odd_cells: usize,
    /// Whether a second cell would rather be the value of the first, as in a list of headers.
    is_pair: bool,
}

impl Heading {
    /// Adds the next cell, and says whether the row may still be a heading.
    pub(crate) fn push(&mut self, names: &Names, cell: &[u8]) -> bool {
        if cell.len() > NAME_BYTES {
            return false;
        }
        let column = is_name(cell).then(|| names.judge(cell));
        self.odd_cells += usize::from(column.is_none());
        let column = column.unwrap_or_default();
        match self.columns[..] {
            [] => self.is_pair = SELECTORS.ends(cell),
            [first] if first.is_sensitive() && column.is_idle() => {
                self.is_pair = !is_capitalised(cell) || !is_ordinary(cell) || is_placeholder(cell);
            }
            _ => {}
        }
        push(&mut self.columns, column);
        true
    }

    /// Its columns, if it is a heading and any of them matters.
    pub(crate) fn columns(self) -> Option<Vec<Name>> {
        let Self { columns, odd_cells, is_pair } = self;
        let is_heading = !(is_pair && columns.len() == 2) && 3 * odd_cells <= columns.len();
        (is_heading && columns.iter().any(|column| column.is_sensitive())).then_some(columns)
    }
}

/// Whether `cell` is written as a column's name may be.
pub(crate) fn is_name(cell: &[u8]) -> bool {
    cell.len() <= NAME_BYTES
        && IN_NAME.spells(cell)
        && cell.split(|&byte| byte == b' ').count() <= 4
        && !cell.first().is_some_and(|first| first.is_ascii_digit() || *first == b'-')
}

/// Adds the next column of a list of them.
pub(crate) fn push(columns: &mut Vec<Name>, column: Name) {
    if columns.len() < MOST_PARAMETERS {
        columns.push(column);
        // No other column changes anything.
        if column.describes_person() || is_person_name(column) {
            *columns = with_people(std::mem::take(columns));
        }
    }
}

fn is_person_name(column: Name) -> bool {
    matches!(column.role, Role::Name | Role::DisplayName)
}

fn with_people(mut columns: Vec<Name>) -> Vec<Name> {
    if columns.iter().any(|column| column.describes_person()) {
        let named = columns.iter_mut().filter(|it| is_person_name(**it));
        named.for_each(|column| column.kind = Kind::Personal(Field::MaybePerson));
    }
    columns
}

/// The name of each parameter of an SQL statement, or none if no parameter matters.
pub(crate) fn of_statement(names: &Names, statement: &[u8]) -> Vec<Name> {
    let mut sql = Statement::default();
    sql.read(names, statement);
    sql.parameters()
}

/// An SQL statement that is being read.
#[derive(Clone, Default)]
pub(crate) struct Statement {
    /// The columns of an `INSERT`.
    columns: Vec<Name>,
    parameters: Vec<Name>,
    part: Part,
    /// The name before the latest operator.
    compared: Name,
    /// Whether that operator is a word, such as `IN`.
    is_matching: bool,
    depth: usize,
    /// The place in a row of `VALUES`.
    place: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Other,
    /// After `INTO`, up to the end of the list of columns.
    Columns,
    Values,
}

impl Statement {
    /// Reads the next piece of it. A string is passed over.
    pub(crate) fn read(&mut self, names: &Names, text: &[u8]) {
        let mut at = 0;
        while let Some(&byte) = text.get(at) {
            let end = run_end(text, at + 1, is_word);
            at = match (byte, &text[at + 1..end]) {
                (b'\'', _) => run_end(text, at + 1, |byte| byte != b'\'') + 1,
                (b'?', _) | (b'%', b"s") | (b'@', [b'p', b'0'..=b'9', ..]) => {
                    self.parameter(None, end)
                }
                (b'$' | b':', digits @ [b'1'..=b'9', ..]) => {
                    self.parameter(str::from_utf8(digits).ok().and_then(|it| it.parse().ok()), end)
                }
                _ if is_word(byte) => {
                    self.word(names, &text[at..end]);
                    end
                }
                _ => {
                    self.sign(byte);
                    at + 1
                }
            };
        }
    }

    fn word(&mut self, names: &Names, word: &[u8]) {
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
        match self.part {
            Part::Columns if self.depth > 0 && self.columns.len() < MOST_PARAMETERS => {
                self.columns.push(names.judge(word));
            }
            _ if is("into") => {
                (self.part, self.columns, self.depth) = (Part::Columns, Vec::new(), 0)
            }
            Part::Columns if is("values") => {
                self.columns = with_people(std::mem::take(&mut self.columns));
                self.part = Part::Values;
            }
            Part::Values if self.depth == 0 => self.part = Part::Other,
            Part::Other if SQL_OPERATORS.has(word) => self.is_matching = true,
            Part::Other => (self.compared, self.is_matching) = (names.judge(word), false),
            _ => {}
        }
    }

    fn sign(&mut self, byte: u8) {
        match byte {
            b'(' if self.depth == 0 => (self.depth, self.place) = (1, 0),
            b'(' | b'[' => self.depth += 1,
            b')' | b']' => self.depth = self.depth.saturating_sub(1),
            b',' if self.depth == 1 => self.place += 1,
            _ => {}
        }
    }

    /// Notes the next parameter, or the one with this number. Returns `end`.
    fn parameter(&mut self, number: Option<usize>, end: usize) -> usize {
        let name = self.column().unwrap_or(self.compared);
        self.is_matching = false;
        let number = number.unwrap_or(self.parameters.len() + 1);
        if number <= MOST_PARAMETERS {
            self.parameters.resize(number.max(self.parameters.len()), Name::PLAIN);
            self.parameters[number - 1] = name;
        }
        end
    }

    /// The column that a value belongs to, if it stands at the place up to which it has been read.
    pub(crate) fn column(&self) -> Option<Name> {
        self.columns
            .get(self.place)
            .copied()
            .filter(|_| self.part == Part::Values && self.depth > 0)
    }

    /// The column that a string at that place is matched with, as in `name LIKE '…'`.
    pub(crate) fn matched(&self) -> Option<Name> {
        self.is_matching.then_some(self.compared)
    }

    /// Whether it has been read up to the middle of an `INSERT`.
    pub(crate) fn is_inserting(&self) -> bool {
        self.part != Part::Other
    }

    /// How many parameters it has so far.
    pub(crate) fn parameter_count(&self) -> usize {
        self.parameters.len()
    }

    /// The name of each parameter so far, or none if no parameter matters.
    pub(crate) fn parameters(&self) -> Vec<Name> {
        let matters = self.parameters.iter().any(|name| name.is_sensitive());
        if matters { with_people(self.parameters.clone()) } else { Vec::new() }
    }
}
