//! Bytes that are printed as numbers, or in lines that start with an offset: `curl --trace`,
//! `xxd`, `hexdump -C`, Node's `<Buffer …>`, and a list of byte values.

use std::ops::Range;

use super::reader::{Form, Offset, Reader, Syntax};
use super::wrapped::MESSAGE_BYTES;
use crate::text::bytes::{is_blank, next_line};
use crate::text::cursor::Line;
use crate::view::copy::{Gap, View};

pub(super) const OFFSETS: Syntax =
    Syntax { literals: &["0000:", "00000000 ", "00000000:", "0x0000:"], read };

pub(super) const BUFFERS: Syntax = Syntax { literals: &["<Buffer "], read: buffer };

/// Fewer bytes hold no secret that could be recognised.
const SHORTEST: usize = 8;

#[derive(Clone)]
struct Dump {
    /// The start of the first line that hasn't been put together, and of the latest.
    first: Offset,
    latest: Offset,
    offset: usize,
}

/// The offset that a line starts with, and where its bytes start.
fn offset(line: Line<'_>) -> Option<(usize, usize)> {
    let start = line.blanks(line.start);
    let start = start + if line.has(start, b"0x") { 2 } else { 0 };
    let end = line.up_to(start + 8).run(start, |byte| byte.is_ascii_hexdigit());
    let rest = end + usize::from(line.byte(end) == b':');
    let offset = usize::from_str_radix(str::from_utf8(line.get(start..end)).ok()?, 16).ok()?;
    (end - start >= 4 && matches!(line.after(rest), [] | [b' ', ..]))
        .then_some((offset, line.end().min(rest + 1)))
}

fn read(reader: &mut Reader<'_>, line: Line<'_>, _: Range<usize>) {
    if let Some((offset @ 0, _)) = offset(line)
        && !reader.is_open_after::<Dump>(line)
    {
        let start = reader.offset(line.start);
        reader.continue_on_next_lines(Dump { first: start, latest: start, offset }, line);
    }
}

/// Appends the bytes that stand in hex from `at` on, `most` at the most. Returns where they end.
fn hex_bytes(line: Line<'_>, mut at: usize, most: usize, view: &mut View) -> usize {
    for _ in 0..most {
        let start = line.up_to(at + 2).run(at, is_blank);
        let digits = line.after(start).get(..2).filter(|it| it.iter().all(u8::is_ascii_hexdigit));
        let Some(byte) =
            digits.and_then(|it| u8::from_str_radix(str::from_utf8(it).ok()?, 16).ok())
        else {
            break;
        };
        at = start + 2;
        view.replace(start..at, &[byte]);
    }
    at
}

impl Form for Dump {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        let Some((offset, _)) = offset(line).filter(|(offset, _)| *offset > self.offset) else {
            self.pause(reader);
            return false;
        };
        if reader.find(self.first).is_none_or(|first| line.end() - first > MESSAGE_BYTES) {
            self.pause(reader);
            self.first = self.latest;
        }
        (self.latest, self.offset) = (reader.offset(line.start), offset);
        true
    }

    fn held_from(&self) -> Option<Offset> {
        Some(self.first)
    }

    /// Puts together the column of numbers and the column of text. A dump may have either or both.
    fn pause(&mut self, reader: &mut Reader<'_>) {
        const ROW: usize = 16;
        let (Some(mut start), Some(latest)) = (reader.find(self.first), reader.find(self.latest))
        else {
            return;
        };
        let (mut numbers, mut text, mut expected) = (View::joined(), View::joined(), None);
        while start <= latest && start < reader.text.len() {
            let line = reader.line(start);
            start = next_line(reader.text, line.end());
            let Some((offset, at)) = offset(line) else { break };
            // `curl` leaves out the line breaks, but counts them.
            if expected.is_some_and(|expected| offset > expected) {
                text.replace(at..at, b"\n");
            }
            let (mut row, mut shown) = (View::default(), at..line.end());
            let end = hex_bytes(line, at, ROW, &mut row);
            let column = line.end() - usize::from(line.bytes().ends_with(b"|"));
            if line.byte(end) == b' '
                && column >= end + 1 + row.text.len()
                && line.blanks(end) + 1 + row.text.len() >= column
                && !row.text.is_empty()
            {
                hex_bytes(line, at, ROW, &mut numbers);
                shown = column - row.text.len()..column;
                // The text has a dot for what it can't show.
                shown
                    .clone()
                    .zip(&row.text)
                    .for_each(|(at, byte)| text.replace(at..at + 1, &[*byte]));
            } else {
                text.copy(reader.text, shown.clone());
            }
            expected = Some(offset + shown.len());
            numbers.gap(Gap::Sure);
            text.gap(Gap::Sure);
        }
        reader.views.extend([numbers, text]);
    }
}

fn buffer(reader: &mut Reader<'_>, line: Line<'_>, lead: Range<usize>) {
    let mut view = View::default();
    line.charge(hex_bytes(line, lead.end, usize::MAX, &mut view) - lead.end);
    reader.views.push(view);
}

/// Reads a run of digits, commas and spaces, if it is a list of the bytes of a text.
pub(crate) fn decimal(reader: &mut Reader<'_>, line: Line<'_>, run: Range<usize>) {
    if run.len() < 3 * SHORTEST
        || !matches!(line.before(run.start), [.., b'[' | b'{'] | [.., b'[', b' '])
    {
        return;
    }
    let (mut view, mut at) = (View::default(), run.start);
    while at < run.end {
        let end = line.run(at, |byte| byte.is_ascii_digit());
        let byte =
            str::from_utf8(line.get(at..end)).ok().and_then(|digits| digits.parse::<u8>().ok());
        let Some(byte) = byte.filter(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
        else {
            return;
        };
        view.replace(at..end, &[byte]);
        at = line.run(end, |byte| byte == b',' || byte == b' ');
    }
    reader.views.push(view);
}
