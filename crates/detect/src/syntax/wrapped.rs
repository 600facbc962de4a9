//! Puts together again a message that a logger has wrapped to fit a column, as Python's `rich`
//! does. It pads each line to the same width, so the padding tells how a line came to end.

use std::cmp::Ordering;

use super::folded;
use super::margin::{self, BORDER};
use super::reader::{Form, Lines, Offset, Reader};
use crate::lexicon::prose::LEVELS;
use crate::text::bytes::{next_line, width};
use crate::text::cursor::Line;
use crate::view::copy::{Gap, View};

/// A message that is indented this far stands in a column beside its level.
const COLUMN_INDENT: usize = 9;

/// The width that a program assumes when it writes to a pipe.
const PIPE_WIDTH: usize = 80;

/// No logger pads its lines to less.
const NARROWEST: usize = 40;

/// A longer message is put together in parts, which share a line.
pub(crate) const MESSAGE_BYTES: usize = 4 << 10;

/// What a line break stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Break {
    /// Nothing: it cuts a word that fills the column.
    Fold,
    /// Perhaps nothing: it follows a long word, and the column's edge is unknown.
    Guess,
    Space,
    /// A line break of the message itself.
    Own,
}

#[derive(Clone)]
struct Wrapped {
    /// The starts of the first line and of the latest.
    first: Offset,
    latest: Offset,
    breaks: Vec<Break>,
    /// The width to the right of the column, where the first line has its source position.
    reserved: Option<usize>,
    more: More,
}

/// Whether more of the message follows the latest line, as far as its layout tells.
#[derive(Clone, Copy, PartialEq, Eq)]
enum More {
    No,
    Perhaps,
    Likely,
}

impl More {
    fn after(line: Line<'_>) -> Self {
        if expects_more(line) {
            Self::Likely
        } else if may_be_cut(line) {
            Self::Perhaps
        } else {
            Self::No
        }
    }
}

/// Whether the line that ends at `end` may go on in the one at `next`. This is asked of every line.
#[inline]
pub(crate) fn may_go_on(text: &[u8], end: usize, next: usize) -> bool {
    let is_full = end
        .checked_sub(PIPE_WIDTH)
        .is_some_and(|start| matches!(text[..start], [] | [.., b'\n' | b'\r']));
    is_full || text[..end].ends_with(b" ") || !text.get(next).is_some_and(u8::is_ascii_graphic)
}

/// Reads the message that starts with `line`.
pub(crate) fn read(reader: &mut Reader<'_>, line: Line<'_>) {
    if reader.lines == Lines::Running && may_be_cut(line) && !reader.is_open_after::<Wrapped>(line)
    {
        let start = reader.offset(line.start);
        let (breaks, more) = (Vec::new(), More::after(line));
        let form = Wrapped { first: start, latest: start, breaks, reserved: None, more };
        reader.continue_on_next_lines(form, line);
    }
}

fn may_be_cut(line: Line<'_>) -> bool {
    let end = margin::words_end(line);
    line.bytes().len() < MESSAGE_BYTES / 4
        && (end < line.end() || is_full(line) || may_be_folded(line, end))
}

fn is_full(line: Line<'_>) -> bool {
    (PIPE_WIDTH..4 * PIPE_WIDTH).contains(&line.bytes().len()) && width(line.bytes()) == PIPE_WIDTH
}

fn is_one_full_word(line: Line<'_>) -> bool {
    is_full(line) && !line.bytes().contains(&b' ')
}

fn expects_more(line: Line<'_>) -> bool {
    let end = margin::words_end(line);
    let is_padded =
        end < line.end() && (line.bytes().len() >= NARROWEST || folded::is_long(line, end));
    let is_in_column =
        line.bytes().starts_with(b"[") || margin::words_start(line) >= line.start + COLUMN_INDENT;
    is_padded || is_one_full_word(line) || is_full(line) && is_in_column
}

fn first_word_width(line: Line<'_>) -> usize {
    let start = margin::words_start(line);
    width(line.get(start..line.run(start, |byte| byte > b' ')))
}

/// Whether a line goes on in a column or a box, and starts no message of its own.
fn is_in_column(line: Line<'_>) -> bool {
    let start = margin::words_start(line);
    let level = line.get(start..line.run(start, |byte| byte.is_ascii_uppercase()));
    (start >= line.start + COLUMN_INDENT || !line.before(start).is_ascii()) && !LEVELS.has(level)
}

/// Whether a line with no padding ends at a space because the next word would not fit.
fn is_cut_at_space(line: Line<'_>, next: Line<'_>) -> bool {
    let used = width(line.bytes());
    matches!(line.bytes(), [.., b'!'..=0xff, b' '])
        && used < PIPE_WIDTH
        && used + first_word_width(next) > PIPE_WIDTH
}

/// Whether the word that ends at `end` may be only the start of one.
fn may_be_folded(line: Line<'_>, end: usize) -> bool {
    folded::is_long(line, end) && !b",;()[{}>".contains(&line[end - 1])
}

fn is_likely_fold(line: Line<'_>, next: Line<'_>) -> bool {
    may_be_folded(line, margin::words_end(line))
        && (is_in_column(next)
            || margin::indented(next).and_then(|start| folded::piece(next, start)).is_some())
}

/// The break after a long word at the column's edge. A folded word has its lines to itself, and a
/// space that no longer fits after it moves to the next line.
fn fold(line: Line<'_>, next: Line<'_>) -> Break {
    let word = line.run_back(margin::words_end(line), |byte| byte != b' ');
    match width(line.before(word)).cmp(&width(next.before(margin::words_start(next)))) {
        Ordering::Equal => Break::Fold,
        Ordering::Less => Break::Space,
        Ordering::Greater => Break::Guess,
    }
}

impl Wrapped {
    /// What the break between two lines stands for, if they belong to one message.
    fn between(&mut self, line: Line<'_>, next: Line<'_>) -> Option<Break> {
        let end = margin::words_end(line);
        let is_laid_out = if margin::words_start(next) == next.start {
            is_one_full_word(line)
        } else {
            is_in_column(next) && (end < line.end() || is_full(line))
        };
        if !is_laid_out {
            let guess = || is_likely_fold(line, next).then_some(Break::Guess);
            return is_cut_at_space(line, next).then_some(Break::Space).or_else(guess);
        }
        let (padding, spaces) = (width(line.after(end)), line.blanks(end) - end);
        let free = match line.after(end + spaces) {
            [] if padding == 0 => Some(0),
            [] => self.reserved.map(|reserved| padding.saturating_sub(reserved)),
            right => {
                let free = spaces.saturating_sub(1);
                if !right.starts_with(BORDER) {
                    self.reserved = Some(padding - free);
                }
                Some(free)
            }
        };
        let next_word = first_word_width(next);
        Some(match free {
            _ if next_word == 0
                || next.after(margin::words_start(next)).starts_with("╭".as_bytes()) =>
            {
                Break::Own
            }
            Some(0) if folded::is_long(line, end) => fold(line, next),
            None if is_likely_fold(line, next) => Break::Guess,
            Some(free) if next_word < free => Break::Own,
            _ => Break::Space,
        })
    }
}

impl Form for Wrapped {
    fn read(&mut self, reader: &mut Reader<'_>, next: Line<'_>) -> bool {
        let latest = reader.find(self.latest).map(|start| reader.line(start));
        let is_short = next.bytes().len() < MESSAGE_BYTES / 4;
        let Some(kind) = latest.filter(|_| is_short).and_then(|line| self.between(line, next))
        else {
            self.pause(reader);
            return false;
        };
        if reader.find(self.first).is_none_or(|first| next.end() - first > MESSAGE_BYTES) {
            self.pause(reader);
            self.first = self.latest;
            self.breaks.clear();
        }
        self.breaks.push(kind);
        (self.latest, self.more) = (reader.offset(next.start), More::after(next));
        true
    }

    fn held_from(&self) -> Option<Offset> {
        (self.more != More::No).then_some(self.first)
    }

    fn holds_briefly(&self) -> bool {
        self.more == More::Perhaps
    }

    fn pause(&mut self, reader: &mut Reader<'_>) {
        let is_joined = self.breaks.iter().any(|kind| *kind != Break::Own);
        let Some(first) = reader.find(self.first).filter(|_| is_joined) else { return };
        let (mut view, mut line) = (View::joined(), reader.line(first));
        view.copy(reader.text, first..margin::words_end(line));
        for kind in &self.breaks {
            let end = margin::words_end(line);
            line = reader.line(next_line(reader.text, line.end()));
            let start = margin::words_start(line);
            view.gap(match kind {
                Break::Guess if folded::piece(line, start).is_some() => Gap::BeforeToken,
                Break::Guess => Gap::BeforeWord,
                _ => Gap::Sure,
            });
            if matches!(kind, Break::Space | Break::Own) {
                view.replace(end..end, if *kind == Break::Space { b" " } else { b"\n" });
                view.gap(Gap::Sure);
            }
            view.copy(reader.text, start..margin::words_end(line).max(start));
        }
        reader.views.push(view);
    }
}
