//! The pipeline, top to bottom: colours, open forms, anchors, decoded copies, known values, tidying.

use std::fmt;

use crate::custom::CustomRules;
use crate::dispatch::Dispatch;
use crate::finding::{Basis, Finding};
use crate::registry::DetectorId;
use crate::rules::Rules;
use crate::search::{PayloadRules, Search};
use crate::syntax::commands::Command;
use crate::syntax::reader::{Lines, Offset, Reader, Suspended};
use crate::syntax::{folded, private_key};
use crate::text::bytes::{line_start, next_line};
use crate::text::cursor::Budget;
use crate::text::escapes;
use crate::tidy;
use crate::view::colours::{self, ESCAPE};
use crate::view::copy::View;
use crate::view::escaped::{self, Escaped};

/// How many copies deep a text is decoded. JSON in a string of JSON on a wrapped line takes three.
/// What is still encoded there is masked.
const MOST_DEPTH: usize = 6;

/// How far before the new text a custom pattern may start.
const PATTERN_REACH: usize = 512;

/// What one text of a sequence leaves open for the next.
#[derive(Clone, Default)]
pub struct Context {
    pub(crate) suspended: Suspended,
    /// A command whose arguments are the items of a list.
    pub(crate) command: Option<Command>,
    /// Where an echo starts that may go on, and how many more bytes it is known to have.
    echo: Option<(Offset, usize)>,
}

impl Context {
    /// Whether the texts so far could change what is found in the next.
    #[inline]
    pub fn is_open(&self) -> bool {
        !self.suspended.forms.is_empty() || self.echo.is_some()
    }

    /// Whether all that waits for the next text does so on a mere chance.
    pub(crate) fn holds_briefly(&self) -> bool {
        let mut holding = self.suspended.forms.iter().filter(|form| form.held_from().is_some());
        self.echo.is_none() && holding.all(|form| form.holds_briefly())
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("open", &self.suspended.forms.len()).finish_non_exhaustive()
    }
}

/// A part of a sequence of texts.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub(crate) text: &'a [u8],
    /// The start of a line. What stands before it has been read, and may be looked at again.
    pub(crate) start: usize,
    /// Whether more is about to follow, so that a verdict may wait for it.
    pub(crate) may_wait: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) custom: Option<&'a CustomRules>,
    pub(crate) search: &'a Search<'a>,
    pub(crate) budget: &'a Budget,
    /// How many copies deep the text is.
    pub(crate) depth: usize,
    pub(crate) lines: Lines,
}

impl Pass<'_> {
    /// Appends the findings of `part`. Returns from where on a later part may add to them.
    #[inline]
    pub(crate) fn read(
        self,
        context: &mut Context,
        part: Part<'_>,
        out: &mut Vec<Finding>,
    ) -> Option<usize> {
        // Most texts have neither, and one search says so.
        let has_signs = memchr::memchr2(ESCAPE, b'\\', part.text).is_some();
        if has_signs && memchr::memchr(ESCAPE, part.text).is_some() {
            return self.read_coloured(context, part, out);
        }
        self.read_plain(context, part, has_signs, out)
    }

    #[inline(never)]
    fn read_coloured(
        self,
        context: &mut Context,
        part: Part<'_>,
        out: &mut Vec<Finding>,
    ) -> Option<usize> {
        let (first, (shown, links)) = (out.len(), colours::strip(part.text));
        let plain = Part { text: &shown.text, start: shown.position(part.start), ..part };
        let held = self.read_plain(context, plain, true, out);
        shown.restore(out, first);
        self.read_view(&links, out);
        // A code that was cut short takes in the first letter of what follows it.
        let first = out.len();
        self.find_known(part.text, part.start, out);
        Finding::retain(out, first, |found| escapes::ends_in_code(&part.text[..found.start]));
        held.map(|at| if at < shown.text.len() { shown.source(at).start } else { part.text.len() })
    }

    /// Like [`read`](Self::read), for a part with no colours.
    #[inline(never)]
    pub(crate) fn read_plain(
        self,
        context: &mut Context,
        part: Part<'_>,
        has_escapes: bool,
        out: &mut Vec<Finding>,
    ) -> Option<usize> {
        let (Part { text, start, .. }, first) = (part, out.len());
        let large = self.search.payloads.map(|payloads| payloads.large);
        let scan_view =
            |view: &View, open: &mut _, out: &mut _| self.read_view_after(view, open, out);
        let mut reader = Reader::new(text, &self.rules.names, large, self.budget, &scan_view, out);
        reader.lines = self.lines;
        reader.resume(&mut context.suspended, start);
        let escaped = if has_escapes { self.escaped(&reader, start) } else { Vec::new() };
        self.run_rules(&mut reader, start, &escaped, first);
        self.find_values(text, start, reader.out);
        let payloads = self
            .search
            .payloads
            .filter(|payloads| !payloads.echoes.is_empty() || context.echo.is_some());
        let echo = payloads
            .and_then(|payloads| self.find_echoes(payloads, &mut context.echo, &mut reader, start));
        reader.pause(!part.may_wait);
        if !reader.views.is_empty() || !escaped.is_empty() {
            self.read_views(&mut reader, escaped);
        }
        if reader.out.len() > first {
            self.tidy(&mut reader, first);
        }
        let held = reader.suspend(&mut context.suspended);
        held.into_iter().chain(echo).min().filter(|_| part.may_wait)
    }

    /// Scans the copies that the rules have made, and the `escaped` stretches decoded.
    #[inline(never)]
    fn read_views(self, reader: &mut Reader<'_>, escaped: Vec<Escaped>) {
        while let Some(view) = reader.views.pop() {
            self.read_view(&view, reader.out);
        }
        for Escaped { range, mark } in escaped {
            let mut view = escaped::string(reader.text, range);
            view.is_json_string = mark == Some(b'"') || mark.is_none() && view.text.contains(&b'"');
            self.read_view(&view, reader.out);
        }
    }

    /// Tidies the findings from index `first` on, and follows those that a line break has cut.
    #[inline(never)]
    fn tidy(self, reader: &mut Reader<'_>, first: usize) {
        tidy::run(&self.rules.names, reader.text, self.budget, reader.out, first);
        for index in first..reader.out.len() {
            folded::read(reader, reader.out[index]);
        }
    }

    /// The stretches from `start` on that hold backslash escapes.
    #[inline(never)]
    fn escaped(self, reader: &Reader<'_>, mut start: usize) -> Vec<Escaped> {
        let mut escaped = Vec::new();
        while let Some(length) = memchr::memchr(b'\\', &reader.text[start..]) {
            let line = reader.line(start + line_start(&reader.text[start..], length));
            escaped::find(line, &mut escaped);
            start = next_line(reader.text, line.end());
        }
        escaped
    }

    /// Runs the rules on the text from `start` on, except in the strings that will be read decoded.
    #[inline]
    fn run_rules<'r>(
        self,
        reader: &mut Reader<'r>,
        mut start: usize,
        escaped: &[Escaped],
        first: usize,
    ) where
        Self: 'r,
    {
        let text = reader.text;
        let mut dispatch = Dispatch::new(self.rules, self.search.known, self.budget, reader, start);
        self.budget.uncharged(|| {
            let mut line = None;
            for string in escaped.iter().filter(|it| it.mark.is_some()) {
                dispatch.run(start..string.range.start);
                private_key::in_string(dispatch.reader, &mut line, string.range.clone());
                start = string.range.end;
            }
            dispatch.run(start..text.len());
        });
        let web = dispatch.finish();
        if reader.out.len() > first && !(escaped.is_empty() && web.is_empty()) {
            // A backslash before a user's name is a path's.
            let is_sure = |found: &Finding| {
                found.detector == DetectorId::HOME
                    || found.basis != Basis::Shape && found.basis != Basis::Lookalike
            };
            Finding::retain(reader.out, first, |found| {
                is_sure(found) || !escapes::is_inside(text, found.start)
            });
        }
        if !web.is_empty() {
            web.read(reader);
        }
    }

    /// Finds what is known by value or by a pattern of the user's.
    #[inline]
    fn find_values(self, text: &[u8], start: usize, out: &mut Vec<Finding>) {
        self.find_known(text, start, out);
        if let Some(custom) = self.custom {
            self.find_patterns(custom, text, start, out);
        }
    }

    #[inline]
    fn find_known(self, text: &[u8], start: usize, out: &mut Vec<Finding>) {
        let first = out.len();
        self.search.find_known(&text[start..], out);
        Finding::shift(&mut out[first..], start);
    }

    #[inline(never)]
    fn find_patterns(
        self,
        custom: &CustomRules,
        text: &[u8],
        start: usize,
        out: &mut Vec<Finding>,
    ) {
        let (first, from) = (out.len(), line_start(text, start.saturating_sub(PATTERN_REACH)));
        self.in_each_text(&text[from..], out, |text, out| custom.find(text, out));
        Finding::shift(&mut out[first..], from);
        Finding::retain(out, first, |found| found.end > start);
    }

    /// Runs `find`, which knows nothing of lines, on all of `text` or on each of its separate lines.
    fn in_each_text(
        self,
        text: &[u8],
        out: &mut Vec<Finding>,
        find: impl Fn(&[u8], &mut Vec<Finding>),
    ) {
        if self.lines != Lines::Separate {
            return find(text, out);
        }
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text) {
            let first = out.len();
            find(&text[start..end], out);
            Finding::shift(&mut out[first..], start);
            start = end + 1;
        }
    }

    /// Scans a copy as a text of its own.
    fn read_view(self, view: &View, out: &mut Vec<Finding>) {
        self.read_view_after(view, &mut Suspended::default(), out);
    }

    /// Scans a copy. The forms in `open` read it first, and those that it opens are left there.
    #[inline(never)]
    fn read_view_after(self, view: &View, open: &mut Suspended, out: &mut Vec<Finding>) {
        let (first, part) = (out.len(), Part { text: &view.text, start: 0, may_wait: false });
        if view.text.is_empty() {
            return;
        } else if self.depth == MOST_DEPTH {
            out.push(Finding::new(0..view.text.len(), DetectorId::SECRET, Basis::Unread));
        } else {
            let is_joined = self.lines == Lines::Joined || view.is_joined;
            let lines = if is_joined { Lines::Joined } else { Lines::Running };
            let inner = Self { depth: self.depth + 1, lines, ..self };
            let mut context = Context { suspended: std::mem::take(open), ..Context::default() };
            self.budget.uncharged(|| inner.read(&mut context, part, out));
            *open = context.suspended;
        }
        view.restore(out, first);
    }

    /// Finds the echoes from `start` on, and the rest of the `open` one. Returns where one starts that
    /// may go on.
    #[inline(never)]
    fn find_echoes(
        self,
        payloads: PayloadRules<'_>,
        open: &mut Option<(Offset, usize)>,
        reader: &mut Reader<'_>,
        mut start: usize,
    ) -> Option<usize> {
        let text = reader.text;
        if self.lines == Lines::Separate {
            self.in_each_text(text, reader.out, |text, out| {
                _ = payloads.echoes.find(text, 0, payloads.large, out)
            });
            return None;
        }
        match open.take() {
            Some((mark, 0)) => start = reader.find(mark).unwrap_or(start),
            Some((mark, rest)) => {
                let (from, end) = (reader.find(mark).unwrap_or(0), start + rest);
                start = end.min(text.len());
                reader.out.push(Finding::payload(from..start));
                if end > start {
                    *open = Some((mark, end - start));
                    return Some(from);
                }
            }
            None => {}
        }
        let unfinished = payloads.echoes.find(text, start, payloads.large, reader.out)?;
        *open = Some((reader.offset(unfinished.start), unfinished.rest));
        Some(unfinished.start)
    }
}
