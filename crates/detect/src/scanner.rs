//! The detectors as one unit: text in, findings out.

use std::fmt;

use crate::allowlist;
use crate::batch::{Batch, Scanned};
use crate::custom::{CustomRule, CustomRules, RuleError};
use crate::dispatch::find_at_edges;
use crate::finding::Finding;
use crate::judge::columns::Heading;
use crate::judge::name::Name;
use crate::judge::names::Names;
use crate::judge::placeholder::{is_id, is_ordinary};
use crate::judge::record::Record;
use crate::judge::secret;
use crate::known::values::KnownValues;
use crate::pass::{Context, Part, Pass};
use crate::registry::{DETECTORS, Detector};
use crate::resolve::resolve;
use crate::rules::Rules;
use crate::search::Search;
use crate::shapes;
use crate::syntax::commands::Command;
use crate::syntax::reader::Lines;
use crate::text::cursor::Budget;
use crate::text::markers;
use crate::text::texture::Texture;
use crate::tidy::{self, harmless};

/// No shape is shorter, and a shorter number is never learned.
const SHORTEST_NUMBER: usize = 8;

/// The built-in detectors and the user's own.
///
/// Each scan appends its findings to `out`. Where the text is valid UTF-8 they start and end between
/// characters, and the masks of an earlier run are passed over. Except for [`scan`](Self::scan),
/// they may overlap, so that a policy can drop some before it calls [`resolve`].
#[derive(Debug)]
pub struct Scanner {
    detectors: Vec<Detector>,
    rules: Rules,
    custom: Option<CustomRules>,
}

/// The JSON type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// A string, with its escapes decoded.
    String,
    /// A number, as it was written.
    Number,
}

/// A string or a number, and what is known of it.
#[derive(Clone, Copy)]
pub struct Scalar<'a> {
    /// The name that it stands under.
    pub name: Name,
    /// Its bytes.
    pub text: &'a [u8],
    /// Its type.
    pub kind: ValueKind,
    /// What a [`Batch`] has found in it, if it was in one.
    pub scanned: Option<Scanned<'a>>,
}

impl fmt::Debug for Scalar<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scalar").field("name", &self.name).finish_non_exhaustive()
    }
}

/// What a string follows.
#[derive(Debug)]
pub enum Sequence<'a> {
    /// Nothing.
    None,
    /// Earlier messages. It is read as if it stood on the line after the last.
    Messages(&'a mut Context),
    /// The strings before it in its list. A private key, a folded token or a command line that began
    /// in one of them is followed.
    Items(&'a mut Context),
    /// The same member of earlier logs. A private key that began in one of them is followed.
    Members(&'a mut Context),
}

/// The user's additions to the built-in detectors.
#[derive(Clone, Debug, Default)]
pub struct Additions {
    /// Patterns.
    pub custom: Vec<CustomRule>,
    /// Names whose every value is a secret.
    pub secret_names: Vec<String>,
    /// Names whose every value is personal.
    pub personal_names: Vec<String>,
}

impl Default for Scanner {
    fn default() -> Self {
        Self::new(&Additions::default()).expect("there is no rule to refuse")
    }
}

impl Scanner {
    /// The built-in detectors, with the user's additions.
    pub fn new(additions: &Additions) -> Result<Self, RuleError> {
        let mut detectors = DETECTORS.iter().cloned().chain(shapes::detectors()).collect();
        let custom = CustomRules::new(&additions.custom, &mut detectors)?;
        let rules = Rules::new(Names::new(&additions.secret_names, &additions.personal_names));
        Ok(Self { detectors, rules, custom })
    }

    /// Every detector, in the order of their ids.
    pub fn detectors(&self) -> &[Detector] {
        &self.detectors
    }

    /// Judges the name of a JSON member, a variable, an option or a header.
    pub fn name(&self, key: &[u8]) -> Name {
        // An id says nothing, and neither does a mask, though it may hold a word such as `token`.
        if is_id(key) || key.contains(&b'[') && markers::find(key).next().is_some() {
            return Name::PLAIN;
        }
        self.rules.names.judge(key)
    }

    /// Whether `text` is only words of the vocabulary, and so holds nothing that output has taught.
    pub fn is_ordinary(&self, text: &[u8]) -> bool {
        is_ordinary(text) && !Texture::of(text).is_mixed()
    }

    /// Has `record` take note of a member with a string or a number, or of a string in its list.
    pub fn note(&self, record: &mut Record, key: Name, value: &[u8]) {
        record.note(&self.rules.names, key, value);
    }

    /// The names of the columns of a list of rows, if its first row of strings is a heading.
    pub fn heading(&self, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Option<Vec<Name>> {
        let mut heading = Heading::default();
        let is_heading =
            cells.into_iter().all(|cell| heading.push(&self.rules.names, cell.as_ref()));
        heading.columns().filter(|_| is_heading)
    }

    /// The finding for all of `list`, if `name` makes its numbers a key's bytes or a date.
    pub fn scan_numbers<'a>(
        &self,
        name: Name,
        list: &[u8],
        items: impl Iterator<Item = &'a [u8]>,
    ) -> Option<Finding> {
        name.numbers_from()?;
        let add = |(count, largest): (usize, u64), item| {
            Some((count + 1, largest.max(secret::number(item)?)))
        };
        let (count, largest) = items.into_iter().try_fold((0, 0), add)?;
        secret::numbers(name, count, largest, 0..list.len())
    }

    /// Scans a text of any number of lines, which may be cut off at its end. The findings are in
    /// order, and don't overlap.
    pub fn scan(&self, text: &[u8], known: &[&KnownValues], out: &mut Vec<Finding>) {
        let mut found = Vec::new();
        self.scan_value(
            Name::PLAIN,
            text,
            ValueKind::String,
            &Search { known, payloads: None },
            &mut found,
        );
        resolve(&mut found, |found| !found.is_credential());
        out.append(&mut found);
    }

    /// Scans a whole value, and judges it by its name.
    pub fn scan_value(
        &self,
        name: Name,
        value: &[u8],
        kind: ValueKind,
        search: &Search<'_>,
        out: &mut Vec<Finding>,
    ) {
        self.scan_next(
            Sequence::None,
            Scalar { name, text: value, kind, scanned: None },
            search,
            out,
        );
    }

    /// Like [`scan_value`](Self::scan_value), for a value that may follow others.
    pub fn scan_next(
        &self,
        mut sequence: Sequence<'_>,
        value: Scalar<'_>,
        search: &Search<'_>,
        out: &mut Vec<Finding>,
    ) {
        let (Scalar { name, text, kind, scanned }, first) = (value, out.len());
        let mut read = |context: &mut Context, scanned: Option<Scanned<'_>>| match scanned {
            Some(scanned) if !context.is_open() => scanned.append_to(out),
            _ => _ = self.read(context, Part { text, start: 0, may_wait: false }, search, out),
        };
        match &mut sequence {
            Sequence::None => read(&mut Context::default(), scanned),
            Sequence::Messages(context) => {
                // A batch doesn't look for a known value that was wrapped at the edge of a line.
                let mut at_edges = Vec::new();
                find_at_edges(search.known, text, 0, &mut at_edges);
                read(context, scanned.filter(|it| it.left_open.is_empty() && at_edges.is_empty()));
            }
            Sequence::Items(context) => {
                read(context, scanned.filter(|it| it.left_open.is_empty()));
                context.suspended.forms.retain(|form| form.spans_items());
            }
            Sequence::Members(context) => {
                read(
                    context,
                    scanned.filter(|it| !it.left_open.iter().any(|form| form.spans_logs)),
                );
                context.suspended.forms.retain(|form| form.spans_logs());
            }
        }
        if out.len() > first {
            // The name speaks for the start of its value, not for the rest of a sentence there.
            Finding::retain(out, first, |found| {
                found.start > 0 || !harmless::makes_harmless(name, found)
            });
        }
        if name.is_sensitive() {
            let first = out.len();
            secret::judge(name, text, 0..text.len(), out);
            if out.len() > first {
                tidy::pass_over_markers(text, 0, out, first);
            }
        }
        if let Sequence::Items(context) = sequence {
            Command::item(&mut context.command, text, out);
        }
        if kind == ValueKind::Number {
            out[first..].iter_mut().for_each(|found| *found = found.at(0..text.len()));
        }
    }

    /// Scans the texts of a batch, whatever their names will be.
    #[inline]
    pub fn scan_batch(&self, batch: &mut Batch, search: &Search<'_>) {
        let (budget, mut context) = (Budget::default(), Context::default());
        let pass = Pass { lines: Lines::Separate, ..self.pass(search, &budget) };
        let part = Part { text: &batch.lines, start: 0, may_wait: false };
        pass.read_plain(&mut context, part, false, &mut batch.findings);
        batch.left_open = context.suspended.left_open;
        batch.index();
    }

    /// The length from which a number may hold a finding, whatever its name.
    pub fn shortest_number(&self) -> usize {
        if self.custom.is_some() { 1 } else { SHORTEST_NUMBER }
    }

    /// Appends each run of words that are neither in the vocabulary nor `is_allowed`, and not in one
    /// of `findings`, which are in order.
    ///
    /// Short numbers, measures with a unit, masks, and the time stamp that starts a line stay.
    pub fn unknown_words(
        &self,
        text: &[u8],
        is_allowed: impl Fn(&str) -> bool,
        findings: &mut Vec<Finding>,
    ) {
        let (count, words) = (findings.len(), allowlist::unknown_words(text, findings, is_allowed));
        findings.extend(words);
        self.tidy(text, findings, count);
    }

    /// Fits the findings from index `first` on to the links, the masks and the JSON around them.
    pub(crate) fn tidy(&self, text: &[u8], out: &mut Vec<Finding>, first: usize) {
        if out.len() > first {
            tidy::run(&self.rules.names, text, &Budget::default(), out, first);
        }
    }

    /// How many bytes the rules look at in `text`, as the budget counts them.
    #[doc(hidden)]
    pub fn work(&self, text: &[u8]) -> usize {
        let (budget, part) = (Budget::default(), Part { text, start: 0, may_wait: false });
        self.pass(&Search::default(), &budget).read(&mut Context::default(), part, &mut Vec::new());
        budget.spent()
    }

    /// Appends the findings of `part`. Returns from where on a later part may add to them.
    #[inline]
    pub(crate) fn read(
        &self,
        context: &mut Context,
        part: Part<'_>,
        search: &Search<'_>,
        out: &mut Vec<Finding>,
    ) -> Option<usize> {
        self.pass(search, &Budget::default()).read(context, part, out)
    }

    fn pass<'a>(&'a self, search: &'a Search<'a>, budget: &'a Budget) -> Pass<'a> {
        Pass {
            rules: &self.rules,
            custom: self.custom.as_ref(),
            search,
            budget,
            depth: 0,
            lines: Lines::Running,
        }
    }
}
