//! Calls the syntaxes and the shapes at the anchors that the anchor pass finds.

use std::ops::Range;

use crate::anchor::breaks::Breaks;
use crate::anchor::prefixes::ends_word;
use crate::anchor::{self, Anchors};
use crate::finding::Finding;
use crate::known::forms;
use crate::known::values::KnownValues;
use crate::registry::DetectorId;
use crate::rules::{Rules, Tag};
use crate::shapes;
use crate::syntax::reader::{Lines, Reader};
use crate::syntax::web::WebEscapes;
use crate::syntax::{SYNTAXES, dump, foreign_prose, margin, pairs, pgpass, wrapped};
use crate::text::alphabet::INNER;
use crate::text::bytes::before;
use crate::text::cursor::{Budget, Line};
use crate::text::mix::Mix;
use crate::text::vector::{WINDOW, bits};

/// The rules at work on one text.
pub(crate) struct Dispatch<'a, 'r> {
    rules: &'a Rules,
    known: &'a [&'a KnownValues],
    budget: &'a Budget,
    pub(crate) reader: &'r mut Reader<'a>,
    /// Where the stretch starts that the anchor pass is reading.
    base: usize,
    /// The first finding that is this text's.
    first: usize,
    after_break: usize,
    breaks: Breaks,
    /// The latest anchor, and its line.
    anchor: usize,
    line: Line<'a>,
    /// For some rules, the place up to which they have read.
    read: Progress,
    web: WebEscapes,
}

#[derive(Default)]
struct Progress {
    given_up: Range<usize>,
    name: usize,
    operator: usize,
    shape: usize,
    mark: usize,
    /// Apart from `mark`, since a window's signs are read before the long words that precede them.
    mark_at_sign: usize,
    sign: usize,
    person: usize,
}

impl<'a, 'r> Dispatch<'a, 'r> {
    #[inline]
    pub(crate) fn new(
        rules: &'a Rules,
        known: &'a [&'a KnownValues],
        budget: &'a Budget,
        reader: &'r mut Reader<'a>,
        start: usize,
    ) -> Self {
        let line = Line::rest(&[], 0, budget);
        Self {
            first: reader.out.len(),
            rules,
            known,
            budget,
            reader,
            base: 0,
            after_break: start,
            breaks: Breaks::new(start),
            line,
            anchor: 0,
            read: Progress::default(),
            web: WebEscapes::default(),
        }
    }

    /// Runs the rules that start in `text[range]`.
    #[inline]
    pub(crate) fn run(&mut self, range: Range<usize>) {
        let (Rules { level, prefixes, .. }, text) = (self.rules, self.reader.text);
        self.base = range.start;
        anchor::find(*level, &text[range.clone()], prefixes, self);
        if self.rules.reads_every_name {
            self.breaks.leave();
            for at in memchr::memchr2_iter(b':', b'=', &text[range.clone()]) {
                self.operator(range.start + at, true);
            }
        }
        self.check_budget();
    }

    /// The line that holds `at`, unless its budget is spent.
    #[inline]
    fn line_at(&mut self, at: usize) -> Option<Line<'a>> {
        self.check_budget();
        // Anchors of different kinds come a little out of order.
        if at >= self.line.end() || at < self.line.start {
            let line = self.breaks.line(self.reader.text, at);
            self.line = Line::rest(&self.reader.text[..line.end], line.start, self.budget);
            self.budget.allow(self.line);
        }
        self.anchor = at;
        (!self.read.given_up.contains(&at)).then_some(self.line)
    }

    /// Gives up the rest of the line if the latest rule has spent its budget.
    #[inline]
    fn check_budget(&mut self) {
        if self.budget.is_spent() && self.read.given_up.end != self.line.end() {
            // The rule may have looked back, and another may yet come from the window before.
            let start = self.anchor.saturating_sub(2 * WINDOW).max(self.line.start);
            self.reader.mask_if_spent(self.line, start);
            self.read.given_up = start..self.line.end();
        }
    }

    /// Runs a shape on the line around `at`. It gets the line alone, and the line's start.
    #[inline]
    fn shape<T>(
        &mut self,
        at: usize,
        run: impl FnOnce(&[u8], usize, &mut Vec<Finding>) -> T,
    ) -> Option<(T, usize)> {
        let (line, first) = (self.line_at(at)?, self.reader.out.len());
        let result = run(line.bytes(), line.start, self.reader.out);
        if self.reader.out.len() == first {
            return Some((result, 0));
        }
        let found = &mut self.reader.out[first..];
        Finding::shift(found, line.start);
        self.budget.charge(found.iter().map(|found| found.range().len()).sum());
        let own = found.iter().filter(|found| found.start <= at);
        Some((result, own.map(|found| found.end).max().unwrap_or(0)))
    }

    /// Runs a shape that reads nothing before `floor`, and returns the floor that it gives the next.
    #[inline]
    fn shape_from(
        &mut self,
        at: usize,
        floor: usize,
        run: impl FnOnce(&[u8], usize, usize, &mut Vec<Finding>) -> usize,
    ) -> usize {
        let next = self
            .shape(at, |line, base, out| base + run(line, base, floor.saturating_sub(base), out));
        next.map_or(floor, |next| next.0)
    }

    fn operator(&mut self, at: usize, is_any: bool) {
        if at >= self.read.operator
            && let Some(line) = self.line_at(at)
        {
            self.read.operator = pairs::read_before(self.reader, line, at, is_any);
        }
    }

    /// Reads the end of the line before the line break at `at`.
    #[inline(never)]
    fn line_break(&mut self, at: usize) {
        let text = self.reader.text;
        if text[at..].starts_with(b"\r\n") {
            return;
        }
        let end = at - usize::from(text[..=at].ends_with(b"\r\n"));
        let start = std::mem::replace(&mut self.after_break, at + 1).min(end);
        find_at_edges(self.known, &text[..end], start, self.reader.out);
        if text[at] == b'\n'
            && self.reader.lines == Lines::Running
            && wrapped::may_go_on(text, end, at + 1)
        {
            self.read_wrapped(end);
        }
    }

    #[inline(never)]
    fn read_wrapped(&mut self, end: usize) {
        let text = self.reader.text;
        let line = Line::rest(&text[..end], self.breaks.line(text, end).start, self.budget);
        self.budget.uncharged(|| wrapped::read(self.reader, line));
    }

    /// Reads the end of the last line, which no line break announces. Returns the text's escapes
    /// of URLs and of HTML.
    #[inline]
    pub(crate) fn finish(self) -> WebEscapes {
        if self.reader.lines != Lines::Separate {
            find_at_edges(self.known, self.reader.text, self.after_break, self.reader.out);
        }
        self.web
    }

    #[inline(never)]
    fn read_long_word(&mut self, Range { start, end }: Range<usize>, mix: Mix) {
        // A word inside a token has nothing to add, once its vendor's marks have been looked for.
        let (floor, latest) = (self.read.mark, self.reader.out[self.first..].last());
        let is_inside =
            |found: &Finding| found.is_credential() && found.start <= start && end <= found.end;
        let is_done = |found: &Finding| {
            is_inside(found) && (end <= floor || found.detector == DetectorId::JWT)
        };
        if !latest.is_some_and(is_done) {
            self.read.mark = self.shape_from(start, floor, |line, base, floor, out| {
                shapes::in_long_word(line, start - base..end - base, mix, floor, out)
            });
        }
    }

    #[inline(never)]
    fn read_number(&mut self, Range { start, end }: Range<usize>) {
        let read =
            |line: &[u8], base, out: &mut _| shapes::in_number(line, start - base..end - base, out);
        if self.shape(start, read).is_some() {
            dump::decimal(self.reader, self.line, start..end);
        }
    }
}

/// Appends the pieces of known values at either end of the line `text[start..]`.
#[inline(always)]
pub(crate) fn find_at_edges(
    known: &[&KnownValues],
    text: &[u8],
    start: usize,
    out: &mut Vec<Finding>,
) {
    forms::find_at_edges(
        known.iter().filter_map(|set| set.forms()),
        text,
        margin::words(text, start),
        out,
    );
}

impl Anchors for Dispatch<'_, '_> {
    #[inline(always)]
    fn window(&mut self, base: usize, line_breaks: u64) {
        let window = self.base + base;
        self.breaks.enter(window, line_breaks);
        if self.reader.lines != Lines::Separate {
            bits(line_breaks).for_each(|bit| self.line_break(window + bit));
        }
    }

    #[inline(never)]
    fn word(&mut self, at: usize) {
        let (at, text, covered) = (self.base + at, self.reader.text, self.read.shape);
        let starts_word =
            text[at] == b'$' || !text[..at].last().is_some_and(u8::is_ascii_alphanumeric);
        // Inside a word only a name can start, or a syntax at a capital.
        if !starts_word & (at < self.read.name) & !text[at].is_ascii_uppercase() {
            return;
        }
        for (start, tag) in self.rules.prefixes.at(text, at) {
            match tag {
                Tag::Entity => self.web.add(self.reader, start),
                Tag::WholeName(length) if !ends_word(text, start + usize::from(length)) => {}
                Tag::Name | Tag::WholeName(_) if at >= self.read.name => {
                    if let Some(line) = self.line_at(at) {
                        self.read.name = pairs::read(self.reader, line, at);
                    }
                }
                Tag::Shape(tag) if starts_word && at >= covered => {
                    let found = self.shape(at, |line, base, out| {
                        shapes::at_prefix(line, start - base, tag, out)
                    });
                    self.read.shape = self.read.shape.max(found.map_or(0, |found| found.1));
                }
                Tag::Syntax { index, length } if starts_word || text[at].is_ascii_uppercase() => {
                    if let Some(line) = self.line_at(at) {
                        (SYNTAXES[usize::from(index)].read)(
                            self.reader,
                            line,
                            start..line.end().min(start + usize::from(length)),
                        );
                    }
                }
                Tag::Name | Tag::WholeName(_) | Tag::Shape(_) | Tag::Syntax { .. } => {}
            }
        }
    }

    #[inline(never)]
    fn sign(&mut self, at: usize) {
        let at = self.base + at;
        match self.reader.text[at] {
            b'%' => self.web.add(self.reader, at),
            b'@' if at >= self.read.sign => {
                self.read.sign = self.shape_from(at, self.read.sign, |line, base, floor, out| {
                    shapes::at_sign(line, at - base, floor, out)
                });
            }
            b'+' | b'~' if INNER.has(before(self.reader.text, at)) => {
                let floor = self.read.mark.max(self.read.mark_at_sign);
                if at >= floor {
                    self.read.mark_at_sign =
                        self.shape_from(at, floor, |line, base, floor, out| {
                            shapes::at_inner_sign(line, at - base, floor, out)
                        });
                }
            }
            b':' | b'=' => self.operator(at, false),
            // The last of the three bytes of a full-width colon.
            0x9a => self.operator(at.saturating_sub(2), false),
            _ => {}
        }
    }

    #[inline(never)]
    fn second_capital(&mut self, at: usize) {
        let at = self.base + at;
        if at >= self.read.person {
            let found =
                self.shape(at, |line, base, out| shapes::at_second_capital(line, at - base, out));
            self.read.person = found.map_or(0, |found| found.1);
        }
    }

    #[inline(never)]
    fn ascii_word(&mut self, at: usize) {
        if let Some(line) = self.line_at(self.base + at) {
            foreign_prose::read(self.reader, line, self.base + at);
        }
    }

    #[inline(never)]
    fn long_word(&mut self, word: Range<usize>) {
        let word = self.base + word.start..self.base + word.end;
        if let Some(mix) = shapes::candidate_word(&self.reader.text[word.clone()]) {
            self.read_long_word(word, mix);
        }
    }

    #[inline(never)]
    fn number(&mut self, number: Range<usize>) {
        let number = self.base + number.start..self.base + number.end;
        if shapes::is_candidate_number(self.reader.text, number.clone()) {
            self.read_number(number);
        }
    }

    fn colons(&mut self, run: Range<usize>) {
        let (start, end) = (self.base + run.start, self.base + run.end);
        let is_open = self
            .shape(start, |line, base, out| shapes::in_colons(line, start - base..end - base, out))
            .is_some();
        if is_open && self.line.before(start).ends_with(b"*") {
            pgpass::read(self.reader, self.line, start);
        }
    }
}
