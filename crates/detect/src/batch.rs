//! Short texts that are scanned together. A structured log has many, and a scan of each alone would
//! mostly be spent on starting and ending.

use std::fmt;
use std::ops::Range;

use crate::finding::Finding;
use crate::known::values::KnownValues;
use crate::resolve;
use crate::syntax::reader::LeftOpen;

/// Texts of one line each, with no backslash or control character. Each gets the findings that it
/// would get as a string in a line of JSON.
#[derive(Default)]
pub struct Batch {
    /// The texts, each on a line.
    pub(crate) lines: Vec<u8>,
    /// The key of each text, and where it starts.
    texts: Vec<(usize, usize)>,
    /// In the order of their starts.
    pub(crate) findings: Vec<Finding>,
    pub(crate) left_open: Vec<LeftOpen>,
    /// A place in each text that holds a value which was learned after the scan.
    outdated: Vec<usize>,
    /// For each key, whether it has a text that is in none of those three lists.
    has_no_findings: Vec<bool>,
}

/// What a [`Batch`] has found in one of its texts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scanned<'a> {
    findings: &'a [Finding],
    /// Where the text starts in its batch.
    start: usize,
    pub(crate) left_open: &'a [LeftOpen],
}

impl Batch {
    /// Empties it, for texts whose keys are less than `keys`.
    #[inline]
    pub fn restart(&mut self, keys: usize) {
        self.lines.clear();
        self.texts.clear();
        self.findings.clear();
        self.left_open.clear();
        self.outdated.clear();
        self.has_no_findings.clear();
        self.has_no_findings.resize(keys, false);
    }

    /// Whether `text` is fit for a batch.
    #[inline]
    pub fn takes(text: &[u8]) -> bool {
        text.iter().fold(true, |all, &byte| all & (byte >= b' ') & (byte != b'\\'))
    }

    /// Adds a text that it [takes](Self::takes). Its `key` is greater than those of the texts before it.
    #[inline]
    pub fn push(&mut self, key: usize, text: &[u8]) {
        self.texts.push((key, self.lines.len()));
        self.lines.extend_from_slice(text);
        self.lines.push(b'\n');
        self.mark_clean(key);
    }

    /// Notes a value in which nothing could be found.
    #[inline]
    pub fn mark_clean(&mut self, key: usize) {
        self.has_no_findings[key] = true;
    }

    /// Whether it has a text with this key, and the scan has found nothing there.
    #[inline]
    pub fn has_no_findings(&self, key: usize) -> bool {
        self.has_no_findings.get(key) == Some(&true)
    }

    /// What the scan has found in a text. Nothing if it doesn't have the text, or that has to be
    /// scanned again.
    #[inline]
    pub fn scanned(&self, key: usize) -> Option<Scanned<'_>> {
        if self.has_no_findings(key) { Some(Scanned::default()) } else { self.look_up(key) }
    }

    fn look_up(&self, key: usize) -> Option<Scanned<'_>> {
        let range = self.range(self.texts.binary_search_by_key(&key, |text| text.0).ok()?);
        within(&self.outdated, &range, |&at| at).is_empty().then(|| Scanned {
            findings: within(&self.findings, &range, |found| found.start),
            start: range.start,
            left_open: within(&self.left_open, &range, |form| form.at),
        })
    }

    fn range(&self, index: usize) -> Range<usize> {
        self.texts[index].1..self.texts.get(index + 1).map_or(self.lines.len(), |next| next.1)
    }

    /// Has each text scanned again that holds a value of `known`, which has grown since the scan.
    pub fn invalidate_for(&mut self, known: &KnownValues) {
        let mut found = Vec::new();
        known.find(&self.lines, &mut found);
        self.outdated.extend(found.iter().map(|found| found.start));
        self.index();
    }

    /// Puts what the scan has found in order, and marks the texts that it is in.
    #[inline]
    pub(crate) fn index(&mut self) {
        if self.findings.len() + self.left_open.len() + self.outdated.len() == 0 {
            return;
        }
        resolve::sort(&mut self.findings);
        self.left_open.sort_unstable_by_key(|form| form.at);
        self.outdated.sort_unstable();
        let starts = self.findings.iter().map(|found| &found.start);
        for &at in starts.chain(self.left_open.iter().map(|form| &form.at)).chain(&self.outdated) {
            let index = self.texts.partition_point(|text| text.1 <= at) - 1;
            self.has_no_findings[self.texts[index].0] = false;
        }
    }
}

/// The items of a sorted list whose places are in `range`.
fn within<'a, T>(list: &'a [T], range: &Range<usize>, place: impl Fn(&T) -> usize) -> &'a [T] {
    let [first, end] = [range.start, range.end].map(|at| list.partition_point(|it| place(it) < at));
    &list[first..end]
}

impl Scanned<'_> {
    /// Appends its findings, with offsets into its own text.
    #[inline]
    pub(crate) fn append_to(self, out: &mut Vec<Finding>) {
        for &found in self.findings {
            out.push(found.shifted_back(self.start));
        }
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("texts", &self.texts.len()).finish_non_exhaustive()
    }
}
