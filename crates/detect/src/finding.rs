//! What a scan reports.

use std::ops::Range;

use crate::registry::{DetectorId, Group};

/// Why a stretch of text was reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// It was learned from the environment, a file or a request.
    Known,
    /// It was masked in earlier output.
    FromOutput,
    /// Its own form gives it away.
    Shape,
    /// It has a form that ids have too, so a name such as `trace_id` spares it.
    Lookalike,
    /// It stands where a password or a key does.
    PasswordName,
    /// Its name is sure, but may also label a thing: `secret: billing-service`.
    SecretName,
    /// Its name is vague, or only stands near it.
    WeakName,
    /// It is a token that a model has to send back in order to go on: `confirm_token`.
    Handle,
    /// A custom pattern matches it.
    Pattern,
    /// Its line took more work than any ordinary one does, and this part was not examined.
    Unread,
}

/// A stretch of the scanned text that should be masked or left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The offset of its first byte.
    pub start: usize,
    /// The offset just past its last byte.
    pub end: usize,
    /// What found it.
    pub detector: DetectorId,
    /// Why.
    pub basis: Basis,
    /// Set for a number, a list or an object in JSON, whose mask must be a string: how many
    /// backslashes go before each of that string's quotes.
    pub quote: Option<u8>,
    /// In a stream, whether it is the rest of a finding whose mask is already written.
    pub is_rest: bool,
    /// Whether it is a list or an object as a whole, and so may span lines.
    pub(crate) is_structure: bool,
    /// For a known value, the number of its source, or zero.
    pub(crate) source: u32,
    /// How far before the finding its name starts, and the name's length. Zeros if it has none.
    name: (u16, u8),
}

impl Finding {
    pub(crate) fn new(range: Range<usize>, detector: DetectorId, basis: Basis) -> Self {
        Self {
            start: range.start,
            end: range.end,
            detector,
            basis,
            quote: None,
            is_rest: false,
            is_structure: false,
            source: 0,
            name: (0, 0),
        }
    }

    pub(crate) fn shape(range: Range<usize>, detector: DetectorId) -> Self {
        Self::new(range, detector, Basis::Shape)
    }

    pub(crate) fn payload(range: Range<usize>) -> Self {
        Self::shape(range, DetectorId::PAYLOAD)
    }

    /// The same finding, for a list or an object as a whole.
    pub(crate) fn structure(self) -> Self {
        Self { is_structure: true, ..self }
    }

    /// Whether it is a payload, and to be left out.
    pub fn is_payload(&self) -> bool {
        self.detector == DetectorId::PAYLOAD
    }

    /// Whether it stays one finding over several lines.
    pub(crate) fn is_whole(&self) -> bool {
        self.is_structure || self.is_payload()
    }

    /// The same finding, widened to whole characters of `text`.
    pub(crate) fn in_characters(self, text: &[u8]) -> Self {
        let splits = |at: &usize| {
            matches!(text.get(at.wrapping_sub(1)..at + 1), Some([0x80..=0xff, 0x80..=0xbf]))
        };
        let back = (1..=self.start).rev().take(3).take_while(splits).count();
        let on = (self.end..).take(3).take_while(splits).count();
        self.at(self.start - back..self.end + on)
    }

    /// Where it stands.
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    /// Where the name stands that gave it away, if that is in the same text and close by.
    pub fn name(&self) -> Option<Range<usize>> {
        let start = self.start.checked_sub(self.name.0.into())?;
        (self.name.1 > 0).then(|| start..start + usize::from(self.name.1))
    }

    pub(crate) fn set_name(&mut self, name: Option<Range<usize>>) {
        let packed = name.and_then(|name| {
            let distance = self.start.checked_sub(name.start)?;
            Some((distance.try_into().ok()?, name.len().try_into().ok()?))
        });
        self.name = packed.unwrap_or_default();
    }

    /// The same finding at another place of the same text.
    pub(crate) fn at(self, range: Range<usize>) -> Self {
        let mut moved = Self { start: range.start, end: range.end, ..self };
        moved.set_name(self.name());
        moved
    }

    /// The part of it that lies in `range`, if any does.
    pub(crate) fn within(self, range: &Range<usize>) -> Option<Self> {
        let part = self.start.max(range.start)..self.end.min(range.end);
        (!part.is_empty()).then(|| self.at(part))
    }

    /// Whether a built-in detector of credentials found it.
    pub(crate) fn is_credential(&self) -> bool {
        match self.detector.listed_group() {
            Some(group) => group == Group::Credentials,
            None => self.detector != DetectorId::PAYLOAD && self.basis != Basis::Pattern,
        }
    }

    /// Turns offsets in a part of a text into offsets in the whole.
    pub(crate) fn shift(findings: &mut [Self], by: usize) {
        for finding in findings {
            finding.start += by;
            finding.end += by;
        }
    }

    /// The same finding, in the part of its text that starts at `start`.
    pub(crate) fn shifted_back(self, start: usize) -> Self {
        Self {
            start: self.start.saturating_sub(start),
            end: self.end.saturating_sub(start),
            ..self
        }
    }

    /// Keeps, of the findings from index `first` on, those that `keep` accepts.
    pub(crate) fn retain(out: &mut Vec<Self>, first: usize, mut keep: impl FnMut(&Self) -> bool) {
        out.extract_if(first.., |finding| !keep(finding)).for_each(drop);
    }
}
