//! Text with the escapes of URLs and of HTML, which is read again with those undone.

use std::ops::Range;

use smallvec::SmallVec;

use super::reader::{Form, Offset, Reader, Suspended};
use super::wrapped::MESSAGE_BYTES;
use crate::text::bytes::{line_end, run_end, run_start};
use crate::text::cursor::Line;
use crate::text::escapes;
use crate::view::escaped;

/// How far from an escape a name may stand and still be read with it.
const REACH: usize = 96;

/// The stretches of a text whose escapes stand close together in one line.
#[derive(Default)]
pub(crate) struct WebEscapes {
    /// Each is inside one string value of JSON. An escape there must not change what that string's
    /// neighbours mean.
    in_strings: Stretches,
    loose: Stretches,
}

type Stretches = SmallVec<[Range<usize>; 2]>;

/// What the decoded lines so far have left open, such as a bracket of JSON in a page of HTML.
#[derive(Clone, Default)]
struct Decoded {
    open: Suspended,
    /// The lines with a value that a later line may yet name. They are read again as one text.
    held: Option<Range<Offset>>,
}

fn is_in_line(byte: u8) -> bool {
    byte != b'\n' && byte != b'\r'
}

impl WebEscapes {
    /// Notes the escape at `at`, if there is one.
    pub(crate) fn add(&mut self, reader: &mut Reader<'_>, at: usize) {
        let Some(escape) = escapes::web(reader.text, at) else { return };
        let is_in_string = string_around(reader, at).is_some();
        let stretches = if is_in_string { &mut self.in_strings } else { &mut self.loose };
        // Entities and percent signs arrive a little out of order.
        let place = stretches.partition_point(|stretch| stretch.start < at);
        stretches.insert(place, at..escape.end);
        for next in [place + 1, place] {
            if let Some([first, second]) = stretches.get_mut(next.wrapping_sub(1)..next + 1)
                && let between = reader.text.get(first.end..second.start).unwrap_or_default()
                && are_near(between)
                && !(is_in_string && between.contains(&b'"'))
            {
                first.end = first.end.max(second.end);
                stretches.remove(next);
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.in_strings.is_empty() && self.loose.is_empty()
    }

    /// Reads each stretch with the whole words around it.
    #[inline(never)]
    pub(crate) fn read(self, reader: &mut Reader<'_>) {
        for stretch in self.in_strings.into_iter().chain(self.loose) {
            let bounds = string_around(reader, stretch.start).unwrap_or(0..reader.text.len());
            let words = words_around(reader.text, bounds, stretch);
            let line = reader.part_of_line(words.clone());
            let mut decoded = Decoded::default();
            if !reader.is_open_after::<Decoded>(line)
                && decoded.read(reader, line)
                && !reader.text.get(words.end).copied().is_some_and(is_in_line)
            {
                reader.continue_on_next_lines(decoded, line);
            }
        }
    }
}

fn string_around(reader: &mut Reader<'_>, at: usize) -> Option<Range<usize>> {
    let lines = reader.part_of_line(0..reader.text.len());
    reader.strings.around(lines, at)
}

fn are_near(between: &[u8]) -> bool {
    (between.len() <= 2 * REACH || !between.contains(&b' '))
        && between.iter().copied().all(is_in_line)
}

/// `stretch` with the words within [`REACH`] of it, as far as its line and `bounds` go.
fn words_around(text: &[u8], bounds: Range<usize>, stretch: Range<usize>) -> Range<usize> {
    let (text, floor) = (&text[..bounds.end], bounds.start);
    let back = |from: usize, to: usize, accept: fn(u8) -> bool| {
        from + run_start(&text[from..], to - from, accept)
    };
    let start = back(stretch.start.saturating_sub(REACH).max(floor), stretch.start, is_in_line);
    let end = run_end(&text[..text.len().min(stretch.end + REACH)], stretch.end, is_in_line);
    back(floor, start, |byte| byte > b' ')..run_end(text, end, |byte| byte > b' ')
}

impl Form for Decoded {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        reader.scan_view(&escaped::web(&line, line.start..line.end()), &mut self.open);
        let is_holding = self.open.forms.iter().any(|form| form.held_from().is_some());
        let own = reader.offset(line.start)..reader.offset(line.end());
        match &mut self.held {
            None => self.held = is_holding.then_some(own),
            Some(held) => {
                held.end = own.end;
                let is_long =
                    reader.find(held.start).is_none_or(|it| line.end() - it > MESSAGE_BYTES);
                if !is_holding || is_long {
                    self.pause(reader);
                    self.held = None;
                }
            }
        }
        !self.open.forms.is_empty()
    }

    fn held_from(&self) -> Option<Offset> {
        self.held.as_ref().map(|held| held.start)
    }

    fn pause(&mut self, reader: &mut Reader<'_>) {
        if let Some(held) = &self.held
            && let Some((start, end)) = reader.find(held.start).zip(reader.find(held.end))
            && line_end(reader.text, start) < end
        {
            reader.scan_view(&escaped::web(reader.text, start..end), &mut Suspended::default());
        }
    }
}
