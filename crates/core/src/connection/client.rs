//! The client's frames. They are only read, apart from the few that mcp-hush answers itself.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::handshake::Answer;
use super::id::Id;
use super::requests::Purpose;
use super::{ClientVerdict, Connection, Outlet, Position};
use crate::engine::Engine;
use crate::json::{Kind, Outline, Tape, Value, elements, pick};
use crate::level::Level;
use crate::scratch::Scratch;

fn level(value: Value<'_>) -> Option<Level> {
    Level::from_name(&value.text()?)
}

/// Calls `read` with each message of a client's frame, and with whether it is in no batch.
#[inline]
pub(super) fn each_message(frame: &[u8], mut read: impl FnMut(Value<'_>, bool)) {
    let parse = |scratch: &mut Scratch| {
        let frame = frame.strip_prefix(crate::BOM).unwrap_or(frame);
        let document = scratch.tape.parse(frame, Outline::Whole)?;
        let mut tape = Tape::default();
        for message in elements(document.root()) {
            read(tape.parse(message, Outline::Whole)?.root(), false);
        }
        read(document.root(), true);
        Some(())
    };
    // The client's frames hold nothing that it doesn't have already, so a failure stops none.
    let _ = catch_unwind(AssertUnwindSafe(|| Scratch::with(parse)));
}

impl Connection {
    /// Reads a frame or a batch from the client. Call this before the server can see it.
    pub fn client_frame(
        &mut self,
        engine: &Engine,
        outlet: &mut Outlet,
        frame: &[u8],
    ) -> ClientVerdict {
        // A batch must reach the server whole, so replies to its requests are mended instead.
        let may_answer = self.position == Position::Intercepting && engine.enforces();
        let mut answer = None;
        each_message(frame, |message, is_alone| {
            answer = self.client_message(engine, message, may_answer && is_alone);
        });
        let Some(answer) = answer else { return ClientVerdict::Forward };
        outlet.send(&answer);
        ClientVerdict::Answered
    }

    fn client_message(
        &mut self,
        engine: &Engine,
        message: Value<'_>,
        may_answer: bool,
    ) -> Option<Vec<u8>> {
        let [id, method, params, result] = pick!(message, "id", "method", "params", "result");
        match (id.and_then(|id| Some((id, Id::of(id)?))), method) {
            (Some((raw, id)), Some(method)) => {
                return self.request(engine, id, method, params, may_answer).map(|it| it.to(raw));
            }
            (None, Some(method)) if method.is("notifications/cancelled") => {
                let request = self.requests.remove(Id::of(params?.get("requestId")?)?)?;
                self.end_request(&request);
            }
            // What a user types into the server's form may be a secret.
            (_, None) => self.learned.learn(&engine.policy, result?, None),
            (None, Some(_)) => {}
        }
        None
    }

    fn request(
        &mut self,
        engine: &Engine,
        id: Id,
        method: Value<'_>,
        params: Option<Value<'_>>,
        may_answer: bool,
    ) -> Option<Answer> {
        let meta = params.and_then(|params| params.get("_meta"));
        let [version, asked, token] = meta.map_or([None; 3], |meta| {
            pick!(
                meta,
                "io.modelcontextprotocol/protocolVersion",
                "io.modelcontextprotocol/logLevel",
                "progressToken"
            )
        });
        // A probe settles nothing until it is answered, and the server may meanwhile fail to start.
        let is_probe = self.position == Position::Intercepting && method.is("server/discover");
        self.handshake.versioned_requests |= version.is_some() && !is_probe;
        let mut purpose = self.purpose(method, params);
        let has_level = version.is_some() || self.handshake.levels_are_per_request();
        let asked = asked.filter(|it| has_level && it.kind() != Kind::Null);
        // Once the server has run the call its result must arrive, so there it only gets no logs.
        if may_answer && asked.is_some_and(|asked| level(asked).is_none()) {
            purpose = Purpose::InvalidLevel;
        }
        match purpose {
            Purpose::InvalidLevel if may_answer => return Some(Answer::InvalidLevel),
            // Elsewhere the server may yet refuse the client, so the level waits for its reply.
            Purpose::SetLevel(level) if self.position == Position::Intercepting => {
                self.handshake.level = Some(level);
                if may_answer && self.handshake.lacks_logging {
                    return Some(Answer::Done);
                }
            }
            _ => {}
        }

        let carries_logs = !method.is("subscriptions/listen");
        let asked = asked.and_then(level).filter(|_| carries_logs);
        let token = token.and_then(Id::of);
        if let Some(reused) = self.requests.remove(id) {
            self.end_request(&reused);
        }
        token.into_iter().for_each(|token| self.progress.hold(token));
        let serial = self.requests.add(id, purpose, asked, token);
        if let Some(forgotten) = self.requests.evict_oldest() {
            self.end_request(&forgotten);
            self.progress.incomplete = true;
        }
        if let Some(params) = params {
            self.learned.learn(&engine.policy, params, Some(serial));
        }
        None
    }

    fn purpose(&mut self, method: Value<'_>, params: Option<Value<'_>>) -> Purpose {
        let param = |name: &str| params?.get(name);
        match method.text().as_deref() {
            Some(b"initialize") => {
                let is_first = !std::mem::replace(&mut self.handshake.initialized, true);
                Purpose::Initialize { is_first }
            }
            Some(b"server/discover") => Purpose::Discover,
            Some(b"logging/setLevel") if !self.handshake.levels_are_per_request() => {
                param("level").and_then(level).map_or(Purpose::InvalidLevel, Purpose::SetLevel)
            }
            Some(b"tasks/result") => {
                param("taskId").and_then(Id::of).map_or(Purpose::Other, Purpose::TaskResult)
            }
            _ => Purpose::Other,
        }
    }
}
