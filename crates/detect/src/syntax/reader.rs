//! What every syntax works with, and how one goes on from line to line and from text to text.

use std::any::TypeId;
use std::ops::Range;

use dyn_clone::DynClone;
use smallvec::SmallVec;

use crate::finding::{Basis, Finding};
use crate::judge::name::Name;
use crate::judge::names::Names;
use crate::judge::secret;
use crate::registry::DetectorId;
use crate::text::bytes::{line_end, next_line};
use crate::text::cursor::{Budget, Line};
use crate::text::quote::JsonStrings;
use crate::view::copy::View;
use crate::view::escaped;

/// A syntax that starts at one of a few literals.
pub(crate) struct Syntax {
    /// Matched in any letter case, at the start of a word.
    pub(crate) literals: &'static [&'static str],
    /// Called with the place of one.
    pub(crate) read: fn(&mut Reader<'_>, Line<'_>, Range<usize>),
}

/// A form that goes on past the end of a line: a bracket, an indent, a table.
pub(crate) trait Form: DynClone + Send + Sync + 'static {
    /// Reads the next line, and says whether the form goes on after it.
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool;

    /// From where on a later line may still lead to a finding. A stream holds that text back.
    fn held_from(&self) -> Option<Offset> {
        None
    }

    /// Whether it holds text back on a mere chance, which is worth only a moment's wait.
    fn holds_briefly(&self) -> bool {
        false
    }

    /// Reports what it can of the text so far, since no more of it is coming for now.
    fn pause(&mut self, _reader: &mut Reader<'_>) {}

    /// Whether it goes on from one string of a list to the next.
    fn spans_items(&self) -> bool {
        false
    }

    /// Whether it goes on from a member of one log to the same member of the next.
    fn spans_logs(&self) -> bool {
        false
    }

    /// Whether a sensitive name is open, and so reaches to whatever comes next.
    fn has_open_name(&self) -> bool {
        false
    }

    fn identity(&self) -> TypeId {
        TypeId::of::<Self>()
    }
}

dyn_clone::clone_trait_object!(Form);

/// A place in a sequence of texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Offset(u64);

/// The forms that one text of a sequence leaves open for the next.
#[derive(Clone, Default)]
pub(crate) struct Suspended {
    /// At most one of each type.
    pub(crate) forms: Vec<Box<dyn Form>>,
    /// How many bytes have been read.
    length: u64,
    /// Among [separate](Lines::Separate) lines, each form that one of them opened.
    pub(crate) left_open: Vec<LeftOpen>,
}

/// A form that would go on if its line were followed by another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LeftOpen {
    /// The start of its line.
    pub(crate) at: usize,
    pub(crate) spans_logs: bool,
}

/// What the lines of a text have to do with each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lines {
    /// They are as a program wrote them.
    Running,
    /// They are put together already from lines that a logger had wrapped.
    Joined,
    /// Each is a text of its own.
    Separate,
}

/// Appends all that is found in a copy, which follows the lines that have left these forms open.
pub(crate) type ScanView<'a> = &'a dyn Fn(&View, &mut Suspended, &mut Vec<Finding>);

/// One reading of one text.
pub(crate) struct Reader<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) names: &'a Names,
    /// The size from which a value under a name like `body` is a payload, if those are looked for.
    pub(crate) large: Option<usize>,
    pub(crate) out: &'a mut Vec<Finding>,
    pub(crate) lines: Lines,
    /// Copies that are yet to be scanned.
    pub(crate) views: Vec<View>,
    /// The start of the latest line that was tried as a table's heading, and with which divider.
    pub(super) heading: Option<(usize, &'static [u8])>,
    /// The latest name that was tried as a cell of a list's first row.
    pub(super) first_row_cell: usize,
    pub(super) strings: JsonStrings,
    budget: &'a Budget,
    scan_view: ScanView<'a>,
    /// The offset of the text's first byte.
    base: u64,
    open: Vec<Box<dyn Form>>,
    left_open: Vec<LeftOpen>,
    /// For a type of form, the end of the last line that it was open after.
    covered: SmallVec<[(TypeId, usize); 4]>,
    claimed: Places,
    /// The ends of the keys of personal fields whose values a record's reader has judged by the key alone.
    pub(super) judged_keys: Places,
}

/// A set of places in a text, with one bit for each.
#[derive(Default)]
pub(super) struct Places(Vec<u64>);

impl Places {
    pub(super) fn insert(&mut self, at: usize) {
        self.0.resize(self.0.len().max(at / 64 + 1), 0);
        self.0[at / 64] |= 1 << (at % 64);
    }

    pub(super) fn contains(&self, at: usize) -> bool {
        self.0.get(at / 64).is_some_and(|bits| bits & (1 << (at % 64)) != 0)
    }
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn new(
        text: &'a [u8],
        names: &'a Names,
        large: Option<usize>,
        budget: &'a Budget,
        scan_view: ScanView<'a>,
        out: &'a mut Vec<Finding>,
    ) -> Self {
        let (views, open, covered, claimed) = Default::default();
        Self {
            text,
            names,
            large,
            out,
            views,
            lines: Lines::Running,
            left_open: Vec::new(),
            heading: None,
            first_row_cell: 0,
            strings: JsonStrings::default(),
            budget,
            scan_view,
            base: 0,
            open,
            covered,
            claimed,
            judged_keys: Places::default(),
        }
    }

    #[inline]
    pub(crate) fn line(&self, start: usize) -> Line<'a> {
        Line::new(self.text, start, self.budget)
    }

    pub(super) fn part_of_line(&self, range: Range<usize>) -> Line<'a> {
        Line::rest(&self.text[..range.end], range.start, self.budget)
    }

    /// Scans a copy now. The forms in `open` read it first, and those that it opens are left there.
    pub(super) fn scan_view(&mut self, view: &View, open: &mut Suspended) {
        (self.scan_view)(view, open, self.out);
    }

    pub(crate) fn offset(&self, at: usize) -> Offset {
        Offset(self.base + at as u64)
    }

    /// Where an offset is in this text, unless that part is gone.
    pub(crate) fn find(&self, mark: Offset) -> Option<usize> {
        Some(mark.0.checked_sub(self.base)? as usize)
    }

    /// Lets the forms of `context` read on from `start`. The text before that has been read.
    #[inline]
    pub(crate) fn resume(&mut self, context: &mut Suspended, start: usize) {
        // A stream may have passed over the middle of a very long line.
        self.base = context.length.saturating_sub(start as u64);
        if context.forms.is_empty() {
            return;
        }
        for mut form in std::mem::take(&mut context.forms) {
            if self.drive(&mut *form, start, None) {
                self.open.push(form);
            }
        }
    }

    /// Has the open forms pause: all of them, or those that don't hold text back.
    #[inline]
    pub(crate) fn pause(&mut self, all: bool) {
        for index in 0..self.open.len() {
            if all || self.open[index].held_from().is_none() {
                let mut open = std::mem::take(&mut self.open);
                open[index].pause(self);
                self.open = open;
            }
        }
    }

    /// Leaves the open forms in `context`, and returns from where on they hold the text back.
    #[inline]
    pub(crate) fn suspend(&mut self, context: &mut Suspended) -> Option<usize> {
        let held = self.open.iter().filter_map(|form| form.held_from()).min();
        std::mem::swap(&mut context.forms, &mut self.open);
        std::mem::swap(&mut context.left_open, &mut self.left_open);
        context.length = self.base + self.text.len() as u64;
        held.map(|mark| self.find(mark).unwrap_or(0))
    }

    /// Whether a form of this type is open at the end of `line`.
    pub(crate) fn is_open_after<F: Form>(&self, line: Line<'_>) -> bool {
        self.covered.iter().any(|&(form, end)| form == TypeId::of::<F>() && end >= line.end())
    }

    /// Has `form` read the lines after `line`. No two of one type read a line, so the time is linear.
    pub(crate) fn continue_on_next_lines<F: Form>(&mut self, mut form: F, line: Line<'_>) {
        let margin = &self.text[line.end()..];
        if memchr::memchr3(b'"', b'\n', b'\r', margin).is_some_and(|end| margin[end] == b'"') {
            // The line is the contents of a string.
            return form.pause(self);
        }
        if self.lines == Lines::Separate {
            self.left_open.push(LeftOpen { at: line.start, spans_logs: form.spans_logs() });
            self.covered.retain(|covered| covered.0 != form.identity());
            self.covered.push((form.identity(), line_end(self.text, line.end())));
            return form.pause(self);
        }
        if self.is_open_after::<F>(line) {
            return form.pause(self);
        }
        let end = line_end(self.text, line.end());
        if self.drive(&mut form, next_line(self.text, end), Some(end)) {
            self.open.push(Box::new(form));
        }
    }

    /// Says whether the form is still open at the end of the text.
    fn drive(&mut self, form: &mut dyn Form, mut start: usize, mut covered: Option<usize>) -> bool {
        let (budget, mut is_open) = (self.budget, true);
        budget.uncharged(|| {
            while is_open && start < self.text.len() {
                let line = self.line(start);
                budget.allow(line);
                is_open = form.read(self, line);
                self.mask_if_spent(line, line.start);
                covered = if is_open { Some(line.end()) } else { covered };
                start = next_line(self.text, line.end());
            }
        });
        self.covered.retain(|covered| covered.0 != form.identity());
        self.covered.extend(covered.map(|end| (form.identity(), end)));
        is_open
    }

    /// What can't be examined must not pass: masks `line` from `start` on if its budget is spent.
    #[inline]
    pub(crate) fn mask_if_spent(&mut self, line: Line<'_>, start: usize) {
        if self.budget.is_spent() {
            self.out.push(Finding::new(start..line.end(), DetectorId::SECRET, Basis::Unread));
        }
    }

    /// Notes that a record's reader has seen the key at `at`, so that no second one starts there.
    pub(crate) fn claim(&mut self, at: usize) {
        self.claimed.insert(at);
    }

    pub(crate) fn is_claimed(&self, at: usize) -> bool {
        self.claimed.contains(at)
    }

    /// Whether `key` is all of one of the [`judged_keys`](Self::judged_keys).
    pub(super) fn has_judged(&self, key: &Range<usize>) -> bool {
        self.judged_keys.contains(key.end) && self.is_claimed(key.start)
    }

    /// Judges a value by its name.
    pub(crate) fn judge(&mut self, name: Name, value: Range<usize>) {
        secret::judge(name, self.text, value, self.out);
    }

    /// Judges the contents of a string literal by its name, as they are with their escapes undone.
    pub(crate) fn judge_string(&mut self, name: Name, contents: Range<usize>) {
        if !name.is_sensitive() || !self.text[contents.clone()].contains(&b'\\') {
            return self.judge(name, contents);
        }
        let (first, decoded) = (self.out.len(), escaped::string(self.text, contents));
        secret::judge(name, &decoded.text, 0..decoded.text.len(), self.out);
        decoded.restore(self.out, first);
    }
}
