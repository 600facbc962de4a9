//! Turns findings into masks: which count, how overlaps merge, and what each action writes.

use std::cmp::Reverse;

use hmac::Mac;
use mcp_hush_detect::{Basis, Detector, DetectorId, Finding, Group, KnownValues, OMITTED, resolve};

use super::place::{Path, Place};
use crate::engine::Engine;
use crate::event::{Change, Channel, Event, Reason};
use crate::policy::{Action, Scope, Words};

const OPENING: &[u8] = mcp_hush_detect::MASK_OPENING.as_bytes();
/// Four characters of a shorter value would give too much of it away.
const SHORTEST_PARTIAL: usize = 12;

/// Rendering stops at this place in the source, or soon after the output has this many bytes.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub(super) source: usize,
    pub(super) output: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Masker<'a> {
    pub(super) engine: &'a Engine,
    pub(super) channel: Channel,
    pub(crate) scope: Scope,
    /// The allowlist of words, if it governs this channel.
    pub(super) words: Option<&'a Words>,
}

impl<'a> Masker<'a> {
    pub(crate) fn new(engine: &'a Engine, channel: Channel) -> Self {
        let channels = &engine.policy.channels;
        let scope = match channel {
            Channel::Stderr => channels.stderr,
            Channel::Error => channels.errors,
            Channel::Result => channels.results,
            Channel::Log | Channel::Stray | Channel::Progress | Channel::Status => Scope::All,
        };
        let is_reply = matches!(channel, Channel::Error | Channel::Result);
        Self { engine, channel, scope, words: engine.policy.words.as_ref().filter(|_| !is_reply) }
    }

    /// Appends all of a piece of free text, masked. See [`select`](Self::select) for the arguments.
    pub(crate) fn mask(
        &self,
        text: &[u8],
        findings: &mut Vec<Finding>,
        seen: &mut KnownValues,
        needs_rescan: bool,
        out: &mut Vec<u8>,
    ) {
        self.select(text, findings, seen, needs_rescan);
        self.add_words(text, findings);
        let reach = Reach { source: text.len(), output: usize::MAX };
        self.render(text, findings, reach, &Place::root(""), out);
    }

    /// Keeps the findings that the policy wants masked on this channel, merged and in order, and adds
    /// their values to `seen`. With `needs_rescan`, that has grown since the text was scanned.
    #[inline(never)]
    pub(super) fn select(
        &self,
        text: &[u8],
        findings: &mut Vec<Finding>,
        seen: &mut KnownValues,
        needs_rescan: bool,
    ) {
        let payloads: Vec<_> = findings.extract_if(.., |found| found.is_payload()).collect();
        let settle = |findings: &mut Vec<Finding>| {
            findings.retain(|found| found.is_payload() || self.counts(text, found));
            resolve(findings, |found| self.rank(found));
        };
        settle(findings);
        let count = findings.len();
        self.engine.policy.scanner().learn_output(seen, text, needs_rescan, findings);
        findings.extend(payloads);
        if findings.len() > count {
            settle(findings);
        }
    }

    /// Adds the words that the allowlist doesn't keep to [selected](Self::select) findings.
    pub(super) fn add_words(&self, text: &[u8], findings: &mut Vec<Finding>) {
        if let Some(words) = self.words {
            self.engine.policy.scanner().unknown_words(text, |word| words.allows(word), findings);
            resolve(findings, |found| found.detector == DetectorId::WORD);
        }
    }

    /// Whether the policy wants a finding masked on this channel.
    pub(super) fn counts(&self, text: &[u8], finding: &Finding) -> bool {
        let in_scope = match self.scope {
            Scope::All => true,
            Scope::Credentials => self.detector(finding).group == Group::Credentials,
            Scope::Off => false,
        };
        // The model has to send a handle back in order to go on.
        let is_needed = finding.basis == Basis::Handle
            && matches!(self.channel, Channel::Error | Channel::Result);
        let is_unread = finding.basis == Basis::Unread && self.scope != Scope::Off;
        is_unread
            || in_scope
                && !is_needed
                && self.action(finding) != Action::Off
                && !self.is_excepted(text, finding)
    }

    fn is_excepted(&self, text: &[u8], finding: &Finding) -> bool {
        let except = &self.engine.policy.masking.except;
        ![DetectorId::KNOWN_VALUE, DetectorId::URL_PASSWORD].contains(&finding.detector)
            && except.iter().any(|pattern| pattern.is_match(&text[finding.range()]))
    }

    /// Appends `text` with [selected](Self::select) findings masked, and payloads left out. Returns
    /// whether there was a payload.
    pub(super) fn render(
        &self,
        text: &[u8],
        findings: &[Finding],
        reach: Reach,
        place: &Place<'_>,
        out: &mut Vec<u8>,
    ) -> bool {
        let (mut findings, mut at, mut omitted) = (findings.iter(), 0, false);
        while at < reach.source && out.len() <= reach.output {
            let next = findings.next().filter(|found| found.start < reach.source);
            // A few bytes past the limit show the cut where the last character ends.
            let room = (reach.output - out.len()).saturating_add(OPENING.len());
            let start = next.map_or(reach.source, |found| found.start);
            out.extend_from_slice(&text[at..start.min(at.saturating_add(room))]);
            let Some(found) = next.filter(|_| out.len() <= reach.output) else { break };
            if !found.is_rest {
                self.write_in_quotes(found, &text[found.range()], place, out);
            }
            (at, omitted) = (found.end, omitted || found.is_payload());
        }
        omitted
    }

    /// Writes a mask or an omission, as a string where JSON needs one.
    fn write_in_quotes(&self, found: &Finding, value: &[u8], place: &Place<'_>, out: &mut Vec<u8>) {
        let quote = found
            .quote
            .into_iter()
            .flat_map(|count| std::iter::repeat_n(b'\\', count.into()).chain([b'"']));
        out.extend(quote.clone());
        if found.is_payload() {
            out.extend_from_slice(OMITTED.as_bytes());
            self.report(Change::Omitted(Reason::Payload), place, None);
        } else {
            self.write_mask(found, value, place, out);
        }
        out.extend(quote);
    }

    /// Among overlapping findings the least names the mask: the strictest, then a credential.
    fn rank(&self, finding: &Finding) -> (Reverse<Action>, bool) {
        (Reverse(self.action(finding)), self.detector(finding).group != Group::Credentials)
    }

    pub(super) fn write_mask(
        &self,
        finding: &Finding,
        value: &[u8],
        place: &Place<'_>,
        out: &mut Vec<u8>,
    ) {
        let id: &str = &self.detector(finding).id;
        out.extend_from_slice(OPENING);
        out.extend_from_slice(id.as_bytes());
        let detail = match self.action(finding) {
            Action::Hash => self.pseudonym(value),
            Action::Partial => last_four(value),
            Action::Replace | Action::Off => None,
        };
        if let Some(detail) = detail {
            out.push(b':');
            out.extend_from_slice(detail.as_bytes());
        }
        out.push(b']');
        self.report(Change::Masked(id), place, Some(finding));
    }

    pub(super) fn report(&self, change: Change<'_>, place: &Place<'_>, finding: Option<&Finding>) {
        if self.engine.is_watched() {
            let mut path = Path::new();
            place.write(&mut path);
            self.engine.tell(&Event {
                channel: self.channel,
                change,
                path: str::from_utf8(&path).unwrap_or("*"),
                offset: finding.map(|found| found.start),
                source: finding.and_then(|found| self.engine.known.source(found)),
            });
        }
    }

    fn pseudonym(&self, value: &[u8]) -> Option<String> {
        let mac = self.engine.policy.masking.key.as_ref()?.mac.clone();
        let digest = mac.chain_update(value).finalize().into_bytes();
        Some(format!("{:016x}", u64::from_be_bytes(*digest.first_chunk()?)))
    }

    fn action(&self, finding: &Finding) -> Action {
        self.engine.policy.masking.actions[finding.detector.index()]
    }

    fn detector(&self, finding: &Finding) -> &'a Detector {
        &self.engine.policy.scanner().detectors()[finding.detector.index()]
    }
}

/// The last four characters, not counting separators, if they can stand inside a mask.
fn last_four(value: &[u8]) -> Option<String> {
    let value = str::from_utf8(value).ok()?;
    value.chars().nth(SHORTEST_PARTIAL - 1)?;
    let mut last: Vec<char> = value.chars().rev().filter(|c| !" -".contains(*c)).take(4).collect();
    last.reverse();
    last.iter().all(|c| c.is_alphanumeric() || "._:".contains(*c)).then(|| last.iter().collect())
}
