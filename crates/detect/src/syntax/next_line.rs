//! A value that stands on a later line than its name.

use super::link::{self, Link};
use super::margin;
use super::markup;
use super::private_key;
use super::reader::{Form, Reader};
use super::value::{self, Value};
use crate::judge::name::{Binding, Name};
use crate::text::bytes::trimmed;
use crate::text::cursor::Line;
use crate::text::quote::Literal;

/// How the value is to be found.
#[derive(Clone, Copy)]
pub(super) enum Expected {
    /// As the first word of an indented line, or as the input that Pydantic quotes there.
    Indented,
    /// As the next string of a list or of a sum, with this binding.
    String(Binding),
    /// As the rest of a string that this many of this mark close.
    Rest(u8, usize),
    /// As the next string of a list that numbers its items, as `redis-cli` does: `2) "…"`.
    Numbered,
    /// After the headers of a part of a multipart form.
    Part,
    /// As the text of an element.
    Element,
    /// In the next element of a property list.
    Property,
}

#[derive(Clone)]
struct NextLine {
    name: Name,
    expected: Expected,
}

/// Reads the value of `name` from the lines after `line`.
pub(super) fn read(reader: &mut Reader<'_>, line: Line<'_>, name: Name, expected: Expected) {
    reader.continue_on_next_lines(NextLine { name, expected }, line);
}

/// What a string that ends its line leaves to the next: the rest of itself, or of a sum.
pub(super) fn after_string(line: Line<'_>, literal: &Literal) -> Option<Expected> {
    if literal.is_closed() {
        return (line.after(literal.end) == b" +").then_some(Expected::String(Binding::Delimited));
    }
    let marks = line
        .before(literal.contents.start)
        .iter()
        .rev()
        .take(3)
        .take_while(|&&byte| byte == literal.mark)
        .count();
    Some(Expected::Rest(literal.mark, if marks == 3 { 3 } else { 1 }))
}

impl NextLine {
    /// Judges the value that `link` leads to, and says whether more of it follows.
    fn judge(&mut self, reader: &mut Reader<'_>, line: Line<'_>, link: Option<Link>) -> bool {
        let value = link.map(|link| value::at(reader.names, line, self.name, link, None));
        let Some(Value::Scalar(scalar)) = value else { return false };
        scalar.judge(reader, self.name, None);
        let more = scalar.literal.and_then(|literal| after_string(line, &literal));
        more.map(|expected| self.expected = expected).is_some()
    }
}

impl Form for NextLine {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        const REJECTED: &[u8] = b", input_value=";
        let (indented, line) = (margin::indented(line), line.up_to(margin::words_end(line)));
        let start = margin::words_start(line);
        match self.expected {
            Expected::String(_) | Expected::Element | Expected::Property if start >= line.end() => {
                true
            }
            Expected::Indented => {
                let binding =
                    if self.name.is_option { Binding::Adjacent } else { Binding::InSentence };
                let rejected = line
                    .find(start, REJECTED)
                    .map(|at| Link::bare(Binding::AfterEquals, at + REJECTED.len()));
                self.judge(
                    reader,
                    line,
                    indented.map(|at| rejected.unwrap_or(Link::bare(binding, at))),
                )
            }
            Expected::String(binding) => self.judge(
                reader,
                line,
                link::item(line, link::after_remarks(line, start), binding),
            ),
            Expected::Numbered => {
                let number = line.run(start, |byte| byte.is_ascii_digit());
                let is_item = line.has(number, b") ");
                let item =
                    is_item.then(|| link::item(line, number + ") ".len(), Binding::Adjacent));
                self.judge(reader, line, item.flatten())
            }
            Expected::Rest(mark, marks) => {
                // Only a string in triple quotes is sure to go on in a line that isn't indented.
                let is_frame = line.has(start, b"at ") || line.has(start, b"File \"");
                let goes_on =
                    marks == 3 || indented.is_some() && !is_frame || line.bytes().is_empty();
                let rest = Literal::closed_by(line, start, mark, marks);
                if goes_on && !private_key::is_armour(line.after(start)) {
                    reader.judge(self.name, rest.contents.clone());
                }
                goes_on && !rest.is_closed()
            }
            Expected::Part if line.bytes().is_empty() || line.has(start, b"Content-") => true,
            Expected::Part => {
                reader.judge(self.name, trimmed(&line, start..line.end()));
                false
            }
            Expected::Element | Expected::Property
                if let Some(at) = markup::value_element(line, start) =>
            {
                markup::judge(reader, line, self.name, at);
                false
            }
            Expected::Element => {
                let end = line.run(start, |byte| byte != b'<');
                reader.judge(self.name.bound(Binding::Adjacent), trimmed(&line, start..end));
                false
            }
            Expected::Property => false,
        }
    }
}
