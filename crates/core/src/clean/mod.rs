//! Masking, payload omission and cutting, for a text or a JSON value, on any channel.

mod cut;
mod keys;
mod learned;
mod mask;
mod memo;
mod naming;
mod place;
mod unfinished;
mod walk;

use mcp_hush_detect::{
    Batch, Finding, KnownValues, PayloadRules, Scalar, Search, Sequence, ValueKind,
};

pub(crate) use cut::cut;
pub(crate) use learned::Learned;
use learned::Sets;
pub(crate) use mask::Masker;
pub(crate) use mcp_hush_detect::OMITTED;
pub(crate) use place::Place;
pub(crate) use unfinished::Unfinished;
pub(crate) use walk::Unmasked;

use crate::engine::Engine;
use crate::event::{Change, Channel, Reason};
use crate::json::{Kind, Tree, Value};
use crate::policy::{Limits, Scope};

/// The member of a log's data that says that something was left out.
pub(crate) const OMITTED_KEY: &str = "payload_omitted";

/// How far past the cut a long string is examined. The first half may still be shown, if masks
/// shorten what stands before it; the second is longer than any key or token, so that whatever
/// begins in the part shown is recognised.
const LOOKAHEAD: usize = 32 * 1024;

/// Under the allowlist of words, a number with this many digits may identify someone.
const ID_DIGITS: usize = 7;

/// A longer string gains nothing from being scanned with others.
const BATCHED_STRING: usize = 512;
/// A document with more values is likely to be cut, and the rest is scanned only if it is not.
const BATCHED_VALUES: usize = 1024;

const NO_LIMITS: Limits = Limits {
    data_bytes: usize::MAX,
    string_bytes: usize::MAX,
    items: usize::MAX,
    depth: usize::MAX,
    frame_bytes: usize::MAX,
};

/// Memory that cleaners reuse.
#[derive(Default)]
pub(crate) struct Workspace {
    findings: Vec<Finding>,
    memo: memo::Memo,
    batch: Batch,
}

/// A string or a number.
#[derive(Clone, Copy)]
struct Text<'t> {
    bytes: &'t [u8],
    kind: ValueKind,
    /// Its index in the document, if it is a value of one.
    index: Option<usize>,
}

impl<'t> Text<'t> {
    fn string(bytes: &'t [u8]) -> Self {
        Self { bytes, kind: ValueKind::String, index: None }
    }
}

/// Cleans the parts of one frame. Each method returns nothing if its part can stay as it is.
pub(crate) struct Cleaner<'a> {
    masker: Masker<'a>,
    known: Sets<'a>,
    /// What earlier output has taught, and this frame adds to.
    seen: &'a mut KnownValues,
    /// That of `known` with `seen`, and without.
    known_versions: [u32; 2],
    payloads: Option<PayloadRules<'a>>,
    /// Whether the workspace's batch is that of the document at hand.
    is_batched: bool,
    workspace: &'a mut Workspace,
    /// What earlier logs have left open, while a log's data is cleaned.
    unfinished: Option<&'a mut Unfinished>,
    pub(crate) limits: Limits,
    /// How much of a string is examined.
    window: usize,
    /// The keys that the matching entry of `fields.allow` names.
    pub(crate) kept_names: &'a [String],
    /// Whether anything was left out.
    pub(crate) omitted: bool,
}

impl<'a> Cleaner<'a> {
    pub(crate) fn new(
        engine: &'a Engine,
        learned: &'a mut Learned,
        workspace: &'a mut Workspace,
        channel: Channel,
    ) -> Self {
        let policy = &engine.policy;
        let is_bounded = matches!(channel, Channel::Log | Channel::Progress | Channel::Status);
        let limits = if is_bounded { policy.limits } else { NO_LIMITS };
        // Nothing bounds the length of what a custom pattern matches.
        let lookahead = if policy.masking.has_custom_rules { usize::MAX } else { LOOKAHEAD };
        let (known, payloads, seen) = learned.search_sets(engine, channel);
        Self {
            masker: Masker::new(engine, channel),
            known_versions: known.versions(seen),
            is_batched: false,
            unfinished: None,
            known,
            seen,
            payloads,
            workspace,
            limits,
            window: limits.string_bytes.saturating_add(lookahead),
            kept_names: &[],
            omitted: false,
        }
    }

    pub(crate) fn engine(&self) -> &'a Engine {
        self.masker.engine
    }

    pub(crate) fn channel(&self) -> Channel {
        self.masker.channel
    }

    /// Whether the policy has this channel examined at all.
    pub(crate) fn is_on(&self) -> bool {
        self.masker.scope != Scope::Off
    }

    /// Scans the short strings in `values` all at once. They are the next to be cleaned, and stand in
    /// this order in one document.
    pub(crate) fn scan_ahead(&mut self, values: &[Value<'_>]) {
        let (scanner, batch) = (self.masker.engine.policy.scanner(), &mut self.workspace.batch);
        let (shortest, longest) =
            (scanner.shortest_number(), BATCHED_STRING.min(self.limits.string_bytes));
        let count = values.first().map_or(0, |first| first.document().len()).min(BATCHED_VALUES);
        batch.restart(count);
        for root in values {
            for value in root.descendants().take_while(|value| value.index() < count) {
                let (index, length) = (value.index(), value.span().len());
                let is_plain_string = (value.kind() == Kind::String) & !value.is_escaped();
                if is_plain_string & (length <= longest) {
                    batch.push(index, value.inside());
                } else if value.is_escaped() | (value.kind() == Kind::Number) & (length >= shortest)
                {
                    push_decoded(batch, value, longest);
                } else if !is_plain_string & !value.is_container() {
                    batch.mark_clean(index);
                }
            }
        }
        scanner.scan_batch(
            batch,
            &Search { known: &self.known.with(self.seen), payloads: self.payloads },
        );
        self.is_batched = true;
    }

    pub(crate) fn has_scanned_ahead(&self) -> bool {
        self.is_batched
    }

    /// Whether `value` is sure to need no change, unless its name calls for one.
    #[inline(always)]
    fn is_known_clean(&self, value: Value<'_>) -> bool {
        self.is_batched
            & self.masker.words.is_none()
            & self.workspace.batch.has_no_findings(value.index())
    }

    /// Cleans a message that has no `data` to hold the marker, so a cut shows at its end.
    pub(crate) fn message(&mut self, text: &[u8], place: &Place<'_>) -> Option<Vec<u8>> {
        let mut cleaned = self.masked(Text::string(text), place, Sequence::None)?;
        if self.is_too_long(&cleaned, place) {
            cut(&mut cleaned, self.limits.string_bytes.saturating_sub(OMITTED.len()));
            cleaned.extend_from_slice(OMITTED.as_bytes());
        }
        Some(cleaned)
    }

    /// Cleans a member of a frame that should be a message, whatever it is.
    pub(crate) fn message_value<'v>(&mut self, value: Value<'v>, name: &str) -> Option<Tree<'v>> {
        let place = Place::root(name);
        match value.text() {
            Some(text) => self.message(&text, &place).map(Tree::Text),
            None => self.value(value, &place),
        }
    }

    #[inline(never)]
    fn text(
        &mut self,
        text: Text<'_>,
        place: &Place<'_>,
        sequence: Sequence<'_>,
    ) -> Option<Vec<u8>> {
        let mut cleaned = self.masked(text, place, sequence)?;
        if self.is_too_long(&cleaned, place) {
            cut::cut_closing_json(&mut cleaned, self.limits.string_bytes);
        }
        Some(cleaned)
    }

    fn is_too_long(&mut self, cleaned: &[u8], place: &Place<'_>) -> bool {
        let too_long = cleaned.len() > self.limits.string_bytes;
        if too_long {
            self.leave_out(Reason::Size, place);
        }
        too_long
    }

    /// The text with its masks, which may be somewhat longer than the limit.
    #[inline(always)]
    fn masked(
        &mut self,
        whole: Text<'_>,
        place: &Place<'_>,
        sequence: Sequence<'_>,
    ) -> Option<Vec<u8>> {
        let text = &whole.bytes[..whole.bytes.len().min(self.window)];
        self.find(Text { bytes: text, ..whole }, place, sequence);
        if self.workspace.findings.is_empty() && text.len() <= self.limits.string_bytes {
            return None;
        }
        Some(self.rewrite(text, place))
    }

    /// Leaves in the workspace what is to be masked or left out of `text`, in order.
    #[inline(always)]
    fn find(&mut self, text: Text<'_>, place: &Place<'_>, sequence: Sequence<'_>) {
        let (Text { bytes: text, kind, index }, scanner) =
            (text, self.masker.engine.policy.scanner());
        let Workspace { findings, batch, .. } = &mut *self.workspace;
        let scanned = index.filter(|_| self.is_batched).and_then(|index| batch.scanned(index));
        let search = Search { known: &self.known.with(self.seen), payloads: self.payloads };
        findings.clear();
        scanner.scan_next(
            sequence,
            Scalar { name: place.name, text, kind, scanned },
            &search,
            findings,
        );
        if !findings.is_empty() {
            let version = self.seen.version();
            self.masker.select(text, findings, self.seen, false);
            if self.seen.version() != version {
                self.known_versions = self.known.versions(self.seen);
                if self.is_batched {
                    batch.invalidate_for(self.seen);
                }
            }
        }
        let is_count = || {
            kind == ValueKind::Number
                && (text.len() < ID_DIGITS || text.contains(&b'.') || place.name.is_id())
        };
        if self.masker.words.is_some() && !place.is_trusted && !is_count() {
            self.masker.add_words(text, findings);
        }
    }

    #[inline(never)]
    fn rewrite(&mut self, text: &[u8], place: &Place<'_>) -> Vec<u8> {
        let limit = self.limits.string_bytes;
        let shown = if text.len() < self.window { text.len() } else { limit + LOOKAHEAD / 2 };
        let mut out = Vec::with_capacity(text.len().min(limit) + 32);
        let reach = mask::Reach { source: cut::boundary(text, shown), output: limit };
        self.omitted |= self.masker.render(text, &self.workspace.findings, reach, place, &mut out);
        if shown < text.len() && out.len() <= limit {
            self.leave_out(Reason::Size, place);
        }
        out
    }

    /// Notes that something at `place` was left out.
    pub(crate) fn leave_out(&mut self, reason: Reason, place: &Place<'_>) {
        self.omitted = true;
        self.masker.report(Change::Omitted(reason), place, None);
    }
}

/// Adds a number, or a string with escapes, if the batch takes it.
#[inline(never)]
fn push_decoded(batch: &mut Batch, value: Value<'_>, longest: usize) {
    // Most strings with escapes are several lines, and would be decoded in vain.
    let has_newline =
        || memchr::memchr_iter(b'\\', value.raw()).any(|at| value.raw()[at + 1] == b'n');
    if value.span().len() <= longest && !has_newline() {
        let text = value.text().unwrap_or(value.raw().into());
        if Batch::takes(&text) {
            batch.push(value.index(), &text);
        }
    }
}
