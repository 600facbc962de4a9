//! String literals, as JSON, Python, JavaScript, shells, SQL and CSV write them.

use std::ops::Range;

use super::alphabet::{Alphabet, WORD};
use super::bytes::{line_end, run_start};
use super::cursor::Line;

#[inline]
pub(crate) const fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

/// A quoted string.
#[derive(Clone)]
pub(crate) struct Literal {
    /// The quotation mark.
    pub(crate) mark: u8,
    pub(crate) contents: Range<usize>,
    /// Past the closing quote. A string that has none was cut off, and ends with its line.
    pub(crate) end: usize,
}

impl Literal {
    /// The string that opens at `at`, perhaps after a prefix such as the `b` of `b'…'`.
    #[inline]
    pub(crate) fn at(line: Line<'_>, at: usize) -> Option<Self> {
        let (mark, open) = match *line.after(at) {
            [mark, ..] if is_quote(mark) => (mark, at),
            [b'b' | b'r' | b'u' | b'f' | b'E' | b'L' | b'N' | b'@', mark @ (b'"' | b'\''), ..] => {
                (mark, at + 1)
            }
            // A binary of Erlang's.
            [b'<', b'<', b'"', ..] => (b'"', at + 2),
            _ => return None,
        };
        let marks = match *line.after(open + 1) {
            [second, third, ..] if second == mark && third == mark => 3,
            // JSON in a cell of CSV.
            [b'"', next, ..] if mark == b'"' && next.is_ascii_alphanumeric() => 2,
            _ => 1,
        };
        Some(Self::closed_by(line, open + marks, mark, marks))
    }

    /// The rest of a string from `start` on, which this many of `mark` close.
    pub(crate) fn closed_by(line: Line<'_>, start: usize, mark: u8, marks: usize) -> Self {
        let mut from = start;
        while let Some(at) = line.find_either(from, mark, b'\\') {
            let run =
                if marks > 1 { line.up_to(at + marks).run(at, |it| it == mark) - at } else { 1 };
            from = match *line.after(at) {
                [b'\\', ..] => at + 2,
                _ if marks > 1 && run < marks => at + run,
                // How shells, and then SQL, YAML and CSV, put a quote inside quotes.
                [b'\'', b'\\', b'\'', b'\'', ..] => at + 4,
                [b'\'', b'"', b'\'', b'"', b'\'', ..] => at + 5,
                [_, next, ..] if marks == 1 && next == mark => at + 2,
                // Many programs don't escape the quotes in what they print.
                [_, next, ..] if marks == 1 && !may_follow_string(next) => at + 1,
                _ => return Self { mark, contents: start..at, end: at + marks },
            };
        }
        let end = line.run_back(line.end(), |byte| byte == b' ').max(start);
        Self { mark, contents: start..end, end }
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.end > self.contents.end
    }
}

fn may_follow_string(byte: u8) -> bool {
    const GOES_ON: Alphabet = &WORD.and("!@#$%^*~({");
    !GOES_ON.has(byte)
}

/// Finds the string of JSON around a place. It remembers the latest, so that a text is searched once.
#[derive(Default)]
pub(crate) struct JsonStrings {
    /// A stretch with no double quote and no backslash.
    stretch: Range<usize>,
    is_string: bool,
}

impl JsonStrings {
    /// The contents of the string around `at`, if that has no escapes and stands as a value of JSON
    /// does. `lines` is one whole line or several.
    pub(crate) fn around(&mut self, lines: Line<'_>, at: usize) -> Option<Range<usize>> {
        if !self.stretch.contains(&at) {
            let start = memchr::memrchr2(b'"', b'\\', lines.before(at));
            let end = memchr::memchr2(b'"', b'\\', lines.after(at));
            self.stretch = start.map_or(lines.start, |sign| lines.start + sign + 1)
                ..end.map_or(lines.end(), |length| at + length);
            self.is_string = is_json_value(lines, self.stretch.clone());
        }
        self.is_string.then(|| self.stretch.clone())
    }
}

fn is_json_value(lines: Line<'_>, contents: Range<usize>) -> bool {
    let [lead @ .., b'"'] = lines.before(contents.start) else { return false };
    let opens = match lead[..run_start(lead, lead.len(), |byte| byte == b' ')] {
        [] | [.., b'\n' | b'\r'] => lead.ends_with(b" "),
        [.., b'"', b':'] | [.., b'[' | b','] => true,
        _ => false,
    };
    let closes = matches!(
        lines.after(contents.end),
        [b'"'] | [b'"', b',' | b'}' | b']' | b'\n' | b'\r', ..]
    );
    opens && closes && line_end(&lines[..contents.end], contents.start) == contents.end
}

/// The outermost strings of a line, in order. `enters` picks those whose insides count as outside.
pub(crate) fn literals(
    line: Line<'_>,
    enters: impl Fn(&Literal) -> bool,
) -> impl Iterator<Item = Literal> {
    let (mut from, mut entered) = (line.start, 0..0);
    std::iter::from_fn(move || {
        loop {
            let at = line.find_either(from, b'"', b'\'')?;
            from = at + 1;
            // An apostrophe opens nothing, and neither does the end of a string that began earlier.
            let lead = match line.before(at) {
                [lead @ .., b'b' | b'u' | b'r'] => lead,
                lead => lead,
            };
            let is_inner = entered.contains(&at) && line[at] == line[entered.start];
            if !is_inner && lead.last().is_none_or(|byte| b" \t([{,:=>+".contains(byte)) {
                let literal = Literal::closed_by(line, at + 1, line[at], 1);
                if !enters(&literal) {
                    from = literal.end;
                    return Some(literal);
                }
                entered = at..literal.end;
            }
        }
    })
}
