//! Masking, payload omission and cutting, for a text or a JSON value, on any channel.

mod cut;
mod keys;
mod learned;
mod mask;
mod memo;
mod naming;
mod place;
mod walk;

use mcp_hush_detect::{Context, Copies, Finding, KnownValues, Search, ValueKind};

pub(crate) use cut::cut;
pub(crate) use learned::Learned;
use learned::Sets;
pub(crate) use mask::Masker;
pub(crate) use mcp_hush_detect::OMITTED;
pub(crate) use place::Place;
pub(crate) use walk::Spared;

use crate::engine::Engine;
use crate::event::{Change, Channel, Reason};
use crate::json::{Tree, Value};
use crate::policy::{Limits, Scope};

/// The member of a log's data that says that something was left out.
pub(crate) const MARKER: &str = "payload_omitted";

/// How far past the cut a long string is examined. The first half may still be shown, if masks
/// shorten what stands before it; the second is longer than any key or token, so that whatever
/// begins in the part shown is recognised.
const LOOKAHEAD: usize = 32 * 1024;

/// Under the allowlist of words, a number with this many digits may identify someone.
const ID_DIGITS: usize = 7;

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
}

/// What a string follows.
enum Sequence<'c> {
    None,
    /// The messages of earlier logs.
    Messages(&'c mut Context),
    /// The strings before it in its list.
    Items(&'c mut Context),
}

/// Cleans the parts of one frame. Each method returns nothing if its part can stay as it is.
pub(crate) struct Cleaner<'a> {
    masker: Masker<'a>,
    known: Sets<'a>,
    /// What earlier output has taught, and this frame adds to.
    seen: &'a mut KnownValues,
    copies: Option<Copies<'a>>,
    workspace: &'a mut Workspace,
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
        workspace.memo.serve([engine.stamp, learned.stamp()]);
        let (known, copies, seen) = learned.lend(engine, channel);
        Self {
            masker: Masker::new(engine, channel),
            known,
            seen,
            copies,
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

    /// Cleans a message that has no `data` to hold the marker, so a cut shows at its end.
    pub(crate) fn message(&mut self, text: &[u8], place: &Place<'_>) -> Option<Vec<u8>> {
        let mut cleaned = self.masked(text, ValueKind::String, place, Sequence::None)?;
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
            None => self.value(value, &place, None),
        }
    }

    // Without optimisation, inlining it would swell every level of the recursive walk.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn text(
        &mut self,
        text: &[u8],
        kind: ValueKind,
        place: &Place<'_>,
        sequence: Sequence<'_>,
    ) -> Option<Vec<u8>> {
        let mut cleaned = self.masked(text, kind, place, sequence)?;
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
        whole: &[u8],
        kind: ValueKind,
        place: &Place<'_>,
        sequence: Sequence<'_>,
    ) -> Option<Vec<u8>> {
        let text = &whole[..whole.len().min(self.window)];
        self.find(text, kind, place, sequence);
        if self.workspace.findings.is_empty() && text.len() <= self.limits.string_bytes {
            return None;
        }
        Some(self.rewrite(text, place))
    }

    /// Leaves in the workspace what is to be masked or left out of `text`, in order.
    #[inline(always)]
    fn find(&mut self, text: &[u8], kind: ValueKind, place: &Place<'_>, sequence: Sequence<'_>) {
        let (scanner, findings) =
            (self.masker.engine.policy.scanner(), &mut self.workspace.findings);
        findings.clear();
        {
            let search = Search { known: &self.known.with(self.seen), copies: self.copies };
            match sequence {
                Sequence::None => scanner.scan_value(place.name, text, kind, &search, findings),
                Sequence::Messages(context) => {
                    scanner.scan_next(context, place.name, text, &search, findings)
                }
                Sequence::Items(context) => {
                    scanner.scan_item(context, place.name, text, &search, findings)
                }
            }
        }
        if !findings.is_empty() {
            self.masker.select(text, findings, self.seen, false);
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
