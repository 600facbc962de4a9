//! What a client's requests teach: secrets to mask, and arguments to recognise when echoed.

use std::sync::Arc;

use mcp_hush_detect::{KnownValues, Name};

use super::echo::Echoes;
use super::neighbours;
use super::payloads::Role;
use crate::engine::fresh_stamp;
use crate::json::{self, Kind, Value};
use crate::policy::Policy;

/// Nothing shorter is learned, or recognised as an echo.
const SHORTEST: usize = 8;

pub(crate) struct Learned {
    pub(crate) values: KnownValues,
    /// From requests that the server may yet refuse, and how many of those there are.
    pub(super) previewed: KnownValues,
    previews: usize,
    /// What another table knows is masked too.
    pub(super) shared: Option<Arc<Learned>>,
    pub(super) echoes: Echoes,
    /// The same for all connections that have learned no secret.
    stamp: u64,
}

impl Default for Learned {
    fn default() -> Self {
        Self {
            values: KnownValues::recent(),
            previewed: KnownValues::recent(),
            previews: 0,
            shared: None,
            echoes: Echoes::default(),
            stamp: 0,
        }
    }
}

impl Learned {
    pub(super) fn stamp(&self) -> u64 {
        self.stamp
    }

    pub(crate) fn share(&mut self, other: Option<Arc<Self>>) {
        self.stamp = if self.values.is_empty() && self.previewed.is_empty() {
            other.as_ref().map_or(0, |other| other.stamp)
        } else {
            fresh_stamp()
        };
        self.shared = other;
    }

    /// Learns the secrets in `value`. Given a request, also looks for echoes while it is in flight.
    pub(crate) fn study(&mut self, policy: &Policy, value: Value<'_>, request: Option<u64>) {
        let before = self.values.version();
        self.visit(policy, value, Name::PLAIN, request.filter(|_| policy.omit_payloads));
        if self.values.version() != before {
            self.stamp = fresh_stamp();
        }
    }

    /// Goes on looking for a request's echoes until later requests have taken its place.
    pub(crate) fn outlast_request(&mut self, request: u64) {
        self.echoes.outlast(request);
    }

    pub(crate) fn study_header(&mut self, policy: &Policy, name: &str, value: &[u8]) {
        let (scanner, before) = (policy.scanner(), self.values.version());
        scanner.learn_value(&mut self.values, scanner.name(name.as_bytes()), value);
        if self.values.version() != before {
            self.stamp = fresh_stamp();
        }
    }

    pub(crate) fn begin_preview(&mut self) {
        self.previews += 1;
    }

    /// Like [`study`](Self::study), but pushes out no value, and lasts until the last preview ends.
    pub(crate) fn study_preview(
        &mut self,
        policy: &Policy,
        value: Value<'_>,
        request: Option<u64>,
    ) {
        std::mem::swap(&mut self.values, &mut self.previewed);
        self.study(policy, value, request);
        std::mem::swap(&mut self.values, &mut self.previewed);
    }

    pub(crate) fn end_preview(&mut self, request: u64) {
        self.echoes.forget(request);
        self.previews = self.previews.saturating_sub(1);
        if self.previews == 0 && !self.previewed.is_empty() {
            (self.previewed, self.stamp) = (KnownValues::recent(), fresh_stamp());
        }
    }

    fn visit(&mut self, policy: &Policy, value: Value<'_>, name: Name, request: Option<u64>) {
        let scanner = policy.scanner();
        let judge = |label: Value<'_>| scanner.name(&label.text_up_to(usize::MAX));
        match value.kind() {
            Kind::String => {
                let text = value.text_up_to(usize::MAX);
                scanner.learn_value(&mut self.values, name, &text);
                if let Some(request) = request.filter(|_| text.len() >= policy.echo_bytes) {
                    self.expect_echo(request, &text, value, policy.echo_bytes);
                }
            }
            Kind::Number => scanner.learn_value(&mut self.values, name, value.raw()),
            Kind::Array => {
                let mut previous = None;
                for item in value.items() {
                    self.visit(
                        policy,
                        item,
                        neighbours::of_item(name, previous, item, judge),
                        request,
                    );
                    previous = Some(item);
                }
            }
            Kind::Object => {
                let mut pair = None;
                // Judging names is most of the work, so those that can't matter aren't judged.
                for (key, member) in value.members().filter(|(_, it)| it.raw().len() >= SHORTEST) {
                    let is_protocol = key.raw().starts_with(b"\"io.modelcontextprotocol/");
                    let mut inner = if is_protocol { Name::PLAIN } else { name.member(judge(key)) };
                    if Role::of(key.inside()) == Role::Value {
                        inner = pair
                            .get_or_insert_with(|| neighbours::of_value(value, judge))
                            .unwrap_or(inner);
                    }
                    self.visit(policy, member, inner, request);
                }
            }
            _ => {}
        }
    }

    /// A server may log the text itself, or as JSON, which escapes more or less than was sent.
    fn expect_echo(&mut self, request: u64, text: &[u8], sent: Value<'_>, least: usize) {
        self.echoes.add(request, text, least);
        if sent.is_escaped() {
            self.echoes.add(request, sent.inside(), least);
            let mut encoded = Vec::new();
            json::encode(text, &mut encoded);
            self.echoes.add(request, &encoded[1..encoded.len() - 1], least);
        }
    }
}
