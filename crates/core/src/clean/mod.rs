//! Masking, payload omission and cutting, for a text or a JSON value, on any channel.

mod cut;
mod echo;
mod keys;
mod learned;
mod mask;
mod memo;
mod neighbours;
mod payloads;
mod place;
mod serialised;
mod walk;

use std::ops::Range;

use mcp_hush_detect::{Carry, Finding, KnownValues, ValueKind};
use smallvec::SmallVec;

pub(crate) use cut::cut;
pub(crate) use learned::Learned;
pub(crate) use mask::Masker;
pub(crate) use mcp_hush_detect::OMITTED;
pub(crate) use place::Place;
pub(crate) use walk::Spared;

use crate::engine::Engine;
use crate::event::{Change, Channel, Event, Reason};
use crate::json::{Tree, Value};
use crate::policy::{Limits, Scope};

/// The member of a log's data that says that something was left out.
pub(crate) const MARKER: &str = "payload_omitted";

/// How far past the cut a long string is examined. The first half may still be shown, if masks
/// shorten what stands before it; the second is longer than any key or token, so that whatever
/// begins in the part shown is recognised.
const LOOKAHEAD: usize = 32 * 1024;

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
    copies: Vec<Range<usize>>,
    memo: memo::Memo,
}

/// Cleans the parts of one frame. Each method returns nothing if its part can stay as it is.
pub(crate) struct Cleaner<'a> {
    masker: Masker<'a>,
    learned: &'a Learned,
    /// Only the sets that hold anything.
    known: SmallVec<[&'a KnownValues; 3]>,
    workspace: &'a mut Workspace,
    limits: Limits,
    omits_payloads: bool,
    /// How much of a string is examined.
    window: usize,
    /// Whether anything was left out.
    pub(crate) omitted: bool,
}

impl<'a> Cleaner<'a> {
    pub(crate) fn new(
        engine: &'a Engine,
        learned: &'a Learned,
        workspace: &'a mut Workspace,
        channel: Channel,
    ) -> Self {
        let policy = &engine.policy;
        let is_reply = matches!(channel, Channel::Error | Channel::Result);
        let limits = if is_reply { NO_LIMITS } else { policy.limits };
        // Nothing bounds the length of what a custom pattern matches.
        let lookahead = if policy.masking.has_custom_rules { usize::MAX } else { LOOKAHEAD };
        workspace.memo.serve([engine.stamp, learned.stamp()]);
        let mut known = SmallVec::new();
        let shared = learned.shared.as_ref().map(|shared| &shared.values);
        for set in [&engine.known, &learned.values, &learned.previewed].into_iter().chain(shared) {
            if !set.is_empty() {
                known.push(set);
            }
        }
        Self {
            masker: Masker::new(engine, channel),
            learned,
            known,
            workspace,
            limits,
            omits_payloads: policy.omit_payloads
                && matches!(channel, Channel::Log | Channel::Stray),
            window: limits.string_bytes.saturating_add(lookahead),
            omitted: false,
        }
    }

    /// Whether the policy has this channel examined at all.
    pub(crate) fn is_on(&self) -> bool {
        self.masker.scope != Scope::Off
    }

    /// Cleans a message that has no `data` to hold the marker, so a cut shows at its end.
    pub(crate) fn message(
        &mut self,
        text: &[u8],
        place: &Place<'_>,
        carry: &mut Carry,
    ) -> Option<Vec<u8>> {
        let mut cleaned = self.masked(text, ValueKind::String, place, Some(carry))?;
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
            Some(text) => self.message(&text, &place, &mut Carry::default()).map(Tree::Text),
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
        carry: Option<&mut Carry>,
    ) -> Option<Vec<u8>> {
        let mut cleaned = self.masked(text, kind, place, carry)?;
        if self.is_too_long(&cleaned, place) {
            cut(&mut cleaned, self.limits.string_bytes);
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
        carry: Option<&mut Carry>,
    ) -> Option<Vec<u8>> {
        let text = &whole[..whole.len().min(self.window)];
        let policy = &self.masker.engine.policy;
        let Workspace { findings, copies, .. } = &mut *self.workspace;
        findings.clear();
        copies.clear();
        match carry {
            Some(carry) => {
                policy.scanner().scan_next(carry, place.name, text, &self.known, findings)
            }
            None => policy.scanner().scan_value(place.name, text, kind, &self.known, findings),
        }
        if self.omits_payloads && kind == ValueKind::String {
            serialised::find(text, policy.echo_bytes, copies);
            self.learned.echoes.find(text, policy.echo_bytes, copies);
        }
        if findings.is_empty() && copies.is_empty() && text.len() <= self.limits.string_bytes {
            return None;
        }
        self.rewrite(text, place)
    }

    #[inline(never)]
    fn rewrite(&mut self, text: &[u8], place: &Place<'_>) -> Option<Vec<u8>> {
        let Workspace { findings, copies, .. } = &mut *self.workspace;
        let limit = self.limits.string_bytes;
        self.masker.select(text, findings);
        if findings.is_empty() && copies.is_empty() && text.len() <= limit {
            return None;
        }
        let shown = if text.len() < self.window { text.len() } else { limit + LOOKAHEAD / 2 };
        let mut out = Vec::with_capacity(text.len().min(limit) + 32);
        let reach = mask::Reach { source: cut::boundary(text, shown), output: limit };
        self.omitted |= self.masker.render(text, findings, copies, reach, place, &mut out);
        if shown < text.len() && out.len() <= limit {
            self.leave_out(Reason::Size, place);
        }
        Some(out)
    }

    /// Notes that something at `place` was left out.
    pub(crate) fn leave_out(&mut self, reason: Reason, place: &Place<'_>) {
        self.omitted = true;
        report(self.masker.engine, self.masker.channel, Change::Omitted(reason), place, None);
    }
}

fn report(
    engine: &Engine,
    channel: Channel,
    change: Change<'_>,
    place: &Place<'_>,
    offset: Option<usize>,
) {
    if engine.is_watched() {
        let mut path = place::Path::new();
        place.write(&mut path);
        engine.tell(&Event { channel, change, path: str::from_utf8(&path).unwrap_or("*"), offset });
    }
}
