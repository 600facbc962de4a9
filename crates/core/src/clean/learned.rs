//! What a conversation teaches: secrets and people to mask, and arguments to recognise when echoed.

use std::ops::Deref;
use std::sync::Arc;

use mcp_hush_detect::{Echoes, KnownValues, Name, Origin, PayloadRules};

use super::naming::{self, Members};
use crate::engine::Engine;
use crate::event::Channel;
use crate::json::{Kind, Value};
use crate::policy::Policy;

/// Nothing shorter is learned.
const SHORTEST: usize = 4;

/// How many values are sure to be kept from requests that have ended, and from output.
const RECENT_VALUES: usize = 256;
const SEEN_VALUES: usize = 512;

/// The sets of known values that hold anything.
#[derive(Clone, Copy)]
pub(crate) struct Sets<'a> {
    /// The first place is kept for what output has taught.
    sets: [&'a KnownValues; 5],
    start: usize,
    end: usize,
}

impl<'a> Sets<'a> {
    #[inline]
    fn new(first: &'a KnownValues) -> Self {
        Self { sets: [first; 5], start: 1, end: 1 + usize::from(!first.is_empty()) }
    }

    #[inline]
    fn add(&mut self, set: &'a KnownValues) {
        if !set.is_empty() {
            self.sets[self.end] = set;
            self.end += 1;
        }
    }

    /// Numbers that change whenever these sets hold another value: with `seen`, and without.
    #[inline]
    pub(super) fn versions(&self, seen: &KnownValues) -> [u32; 2] {
        let mix = |mixed: u64, set: &KnownValues| {
            (mixed ^ set.version()).wrapping_mul(crate::HASH_MULTIPLIER)
        };
        let without = self.iter().copied().fold(0, mix);
        [mix(without, seen), without].map(|mixed| (mixed >> 32) as u32)
    }

    /// These sets, and `seen` too.
    #[inline]
    pub(crate) fn with(&self, seen: &'a KnownValues) -> Self {
        let [_, a, b, c, d] = self.sets;
        Self { sets: [seen, a, b, c, d], start: seen.is_empty().into(), end: self.end }
    }
}

impl<'a> Deref for Sets<'a> {
    type Target = [&'a KnownValues];

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.sets[self.start..self.end]
    }
}

pub(crate) struct Learned {
    /// From requests.
    values: KnownValues,
    /// From output. It is apart, so that a flood of it pushes out nothing that a request taught.
    seen: KnownValues,
    /// From requests that the server may yet refuse, and how many of those there are.
    previewed: KnownValues,
    previews: usize,
    /// What another table knows is masked too.
    shared: Option<Arc<Learned>>,
    echoes: Echoes,
}

impl Default for Learned {
    fn default() -> Self {
        Self {
            values: KnownValues::recent(RECENT_VALUES),
            seen: KnownValues::recent(SEEN_VALUES),
            previewed: KnownValues::recent(RECENT_VALUES),
            previews: 0,
            shared: None,
            echoes: Echoes::default(),
        }
    }
}

impl Learned {
    /// What to look for on `channel`: known values, payloads, and the set that output adds to.
    #[inline]
    pub(crate) fn search_sets<'a>(
        &'a mut self,
        engine: &'a Engine,
        channel: Channel,
    ) -> (Sets<'a>, Option<PayloadRules<'a>>, &'a mut KnownValues) {
        let mut sets = Sets::new(&engine.known);
        let shared = self.shared.as_ref().map(|shared| &shared.values);
        [&self.values, &self.previewed].into_iter().chain(shared).for_each(|set| sets.add(set));
        let omits = engine.policy.omit_payloads
            && matches!(channel, Channel::Log | Channel::Stray | Channel::Stderr);
        let payloads =
            omits.then_some(PayloadRules { large: engine.policy.echo_bytes, echoes: &self.echoes });
        (sets, payloads, &mut self.seen)
    }

    /// Whether a request has taught it a value.
    pub(crate) fn has_values(&self) -> bool {
        !self.values.is_empty()
    }

    /// A table with only the values that requests have taught this one.
    pub(crate) fn copy_of_values(&self) -> Self {
        Self { values: self.values.clone(), ..Self::default() }
    }

    pub(crate) fn share(&mut self, other: Option<Arc<Self>>) {
        self.shared = other;
    }

    /// Learns from the `params` of a request, or from a client's reply. What a request teaches is
    /// kept at least until it [ends](Self::end_request).
    pub(crate) fn learn(&mut self, policy: &Policy, content: Value<'_>, request: Option<u64>) {
        let has_echoes = policy.omit_payloads && content.get("arguments").is_some();
        let source = Source {
            policy,
            origin: request.map_or(Origin::Other, Origin::Request),
            echoes: request.filter(|_| has_echoes),
        };
        self.visit(&source, content, Name::PLAIN);
    }

    /// Goes on looking for what a request taught until later requests have taken its place.
    pub(crate) fn end_request(&mut self, request: u64) {
        self.echoes.end_request(request);
        self.values.release(request);
    }

    pub(crate) fn learn_header(&mut self, policy: &Policy, name: &str, value: &[u8], request: u64) {
        let scanner = policy.scanner();
        scanner.learn_value(
            &mut self.values,
            scanner.name(name.as_bytes()),
            value,
            Origin::Request(request),
        );
    }

    pub(crate) fn begin_preview(&mut self) {
        self.previews += 1;
    }

    /// Like [`learn`](Self::learn), but pushes out no value, and lasts until the last preview ends.
    pub(crate) fn learn_preview(&mut self, policy: &Policy, content: Value<'_>, request: u64) {
        std::mem::swap(&mut self.values, &mut self.previewed);
        self.learn(policy, content, Some(request));
        std::mem::swap(&mut self.values, &mut self.previewed);
    }

    pub(crate) fn end_preview(&mut self, request: u64) {
        self.echoes.forget(request);
        self.previewed.release(request);
        self.previews = self.previews.saturating_sub(1);
        if self.previews == 0 && !self.previewed.is_empty() {
            self.previewed = KnownValues::recent(RECENT_VALUES);
        }
    }

    fn visit(&mut self, source: &Source<'_>, value: Value<'_>, name: Name) {
        let (scanner, least) = (source.policy.scanner(), source.policy.echo_bytes);
        let judge = |label: Value<'_>| scanner.name(&label.text_up_to(usize::MAX));
        match value.kind() {
            Kind::String => {
                let text = value.text_up_to(usize::MAX);
                scanner.learn_value(&mut self.values, name, &text, source.origin);
                if let Some(request) = source.echoes.filter(|_| text.len() >= least) {
                    self.echoes.add(request, &text, least);
                }
            }
            Kind::Number if name.is_sensitive() => {
                scanner.learn_value(&mut self.values, name, value.raw(), source.origin)
            }
            Kind::Array => {
                let mut previous = None;
                for item in value.items() {
                    self.visit(source, item, naming::item(name, previous, item, judge));
                    previous = Some(item);
                }
            }
            Kind::Object => {
                let mut members = Members::new(value, name);
                // Judging names is most of the work, so those that can't matter aren't judged.
                for (key, member) in
                    value.members().filter(|(_, it)| it.raw().len() >= SHORTEST + 2)
                {
                    if !key.raw().starts_with(b"\"io.modelcontextprotocol/") {
                        let (inner, _) = members.name(scanner, judge(key), member, judge);
                        self.visit(source, member, inner);
                    }
                }
            }
            _ => {}
        }
    }
}

struct Source<'a> {
    policy: &'a Policy,
    origin: Origin<'static>,
    /// The request, if its long strings are to be recognised when they are echoed.
    echoes: Option<u64>,
}
