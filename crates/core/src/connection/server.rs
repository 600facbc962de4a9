//! The server's frames: what each is, and which rules it gets.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use super::handshake::Answer;
use super::turn::Turn;
use super::{Connection, Outlet, Position, Verdict};
use crate::clean::{Cleaner, Place};
use crate::engine::Engine;
use crate::event::{Change, Channel, Reason};
use crate::json::{Document, Edits, Kind, Outline, Tape, Value, elements, pick};
use crate::log::{self, Log, envelope};
use crate::scratch::Scratch;

/// What makes a frame a notification or a request.
const ENVELOPE: &[&str] = &["jsonrpc", "method", "id"];

/// What JSON-RPC gives a meaning to.
const FRAME_MEMBERS: &[&str] = &["jsonrpc", "method", "params", "id", "result", "error"];
/// What a client reads in the `params` of these notifications, and what is cleaned apart.
const PROGRESS_MEMBERS: &[&str] = &["progressToken", "progress", "total", "message"];
const CANCELLED_MEMBERS: &[&str] = &["requestId", "reason"];
const TASK_MEMBERS: &[&str] =
    &["taskId", "inputRequests", "requestState", "statusMessage", "result", "error"];
/// The specification's notifications that hold no free text, and that a client acts on.
const PLAIN_NOTIFICATIONS: [&str; 8] = [
    "notifications/elicitation/complete",
    "notifications/initialized",
    "notifications/prompts/list_changed",
    "notifications/resources/list_changed",
    "notifications/resources/updated",
    "notifications/roots/list_changed",
    "notifications/subscriptions/acknowledged",
    "notifications/tools/list_changed",
];

impl Connection {
    /// Judges one line of the server's output, without its newline, or one HTTP body or event.
    pub fn server_frame(
        &mut self,
        engine: &Engine,
        outlet: &mut Outlet,
        frame: &[u8],
        now: Instant,
    ) -> Verdict {
        self.examine(engine, outlet, frame, now, true).unwrap_or(Verdict::Forward)
    }

    /// Like [`server_frame`](Self::server_frame), for text that need not be JSON-RPC, such as the
    /// body of any HTTP reply. If it isn't, nothing is done or reported, and nothing returned.
    pub fn server_body(
        &mut self,
        engine: &Engine,
        outlet: &mut Outlet,
        body: &[u8],
        now: Instant,
    ) -> Option<Verdict> {
        self.examine(engine, outlet, body, now, false)
    }

    #[inline]
    fn examine(
        &mut self,
        engine: &Engine,
        outlet: &mut Outlet,
        frame: &[u8],
        now: Instant,
        must_be_frame: bool,
    ) -> Option<Verdict> {
        self.tick(engine, outlet, now);
        let examine = |scratch: &mut Scratch| {
            let mut turn = Turn { engine, outlet, workspace: &mut scratch.workspace, now };
            self.line(&mut turn, &mut scratch.tape, frame, must_be_frame)
        };
        let verdict = catch_unwind(AssertUnwindSafe(|| Scratch::with(examine)))
            .unwrap_or_else(|_| Some(failure(engine, outlet, frame)))?;
        if outlet.stray_lines.is_empty() {
            outlet.follows_stray = false;
        } else {
            self.move_stray_lines(engine, outlet, now);
        }
        Some(if engine.enforces() { verdict } else { Verdict::Forward })
    }

    #[inline]
    fn line(
        &mut self,
        turn: &mut Turn<'_>,
        tape: &mut Tape,
        line: &[u8],
        must_be_frame: bool,
    ) -> Option<Verdict> {
        if let Some(document) = envelope::params(line).and_then(|it| tape.parse_params(line, it)) {
            return Some(self.log(turn, &Log::read(&document, Some(document.root()), true)));
        }
        let text = line.strip_prefix(crate::BOM).unwrap_or(line);
        let verdict =
            tape.parse(text, Outline::Frame).and_then(|document| match document.root().kind() {
                Kind::Unparsed => self.batch(turn, document.root()),
                _ => self.frame(turn, &document, text.len() == line.len()),
            });
        verdict.or_else(|| must_be_frame.then(|| self.stray(turn.engine, turn.outlet, text)))
    }

    /// Nothing if no element is a frame.
    fn batch(&mut self, turn: &mut Turn<'_>, batch: Value<'_>) -> Option<Verdict> {
        let mut tape = Tape::default();
        elements(batch).filter(|element| element.starts_with(b"{")).find(|element| {
            let document = tape.parse(element, Outline::Frame);
            document.is_some_and(|document| document.root().get("jsonrpc").is_some())
        })?;
        let (mut kept, mut changed, mut dropped) = (Vec::new(), false, Reason::NotAFrame);
        for element in elements(batch) {
            let verdict =
                tape.parse(element, Outline::Frame).and_then(|it| self.frame(turn, &it, true));
            let verdict = verdict.unwrap_or_else(|| self.stray(turn.engine, turn.outlet, element));
            changed |= verdict != Verdict::Forward;
            let element = match &verdict {
                Verdict::Forward => element,
                Verdict::Replace(new) => new,
                Verdict::Drop(reason) => {
                    dropped = *reason;
                    continue;
                }
            };
            kept.push(if kept.is_empty() { b'[' } else { b',' });
            kept.extend_from_slice(element);
        }
        Some(match (changed, kept.is_empty()) {
            (false, _) => Verdict::Forward,
            (true, true) => Verdict::Drop(dropped),
            (true, false) => {
                kept.push(b']');
                Verdict::Replace(kept)
            }
        })
    }

    /// Nothing if it isn't a frame.
    fn frame(
        &mut self,
        turn: &mut Turn<'_>,
        document: &Document<'_>,
        lacks_bom: bool,
    ) -> Option<Verdict> {
        let root = document.root();
        let [version, method, params, id, result, error] =
            pick!(root, "jsonrpc", "method", "params", "id", "result", "error");
        let version = version.filter(|_| method.or(result).or(error).is_some())?;
        if method.is_some_and(|method| method.is(log::METHOD)) {
            let has_plain_envelope = lacks_bom && version.is("2.0") && root.members().count() == 3;
            return Some(self.log(turn, &Log::read(document, params, has_plain_envelope)));
        }
        let mut edits = Edits::default();
        let method = method.and_then(Value::text);
        let cleaned = match method.as_deref().zip(params) {
            Some((b"notifications/progress", params)) => {
                if let Err(reason) = self.admit_progress(turn, params) {
                    return Some(turn.drop(Channel::Progress, reason));
                }
                self.mask_messages(turn, Channel::Progress, params, "message", &mut edits);
                Some((params, PROGRESS_MEMBERS))
            }
            Some((b"notifications/cancelled", params)) => {
                self.mask_messages(turn, Channel::Status, params, "reason", &mut edits);
                Some((params, CANCELLED_MEMBERS))
            }
            Some((b"notifications/tasks/status" | b"notifications/tasks", params)) => {
                self.task(turn, params, None, &mut edits);
                Some((params, TASK_MEMBERS))
            }
            _ => None,
        };
        // Any other `params` have no members to spare, and are masked like an unknown method's.
        let cleaned = cleaned.filter(|(params, _)| params.kind() == Kind::Object);
        if let Some((params, members)) = cleaned {
            self.mask_others(turn, Channel::Error, params, members, &mut edits);
            // No client reads an earlier member of the same name, but its log file holds it.
            let shadowed =
                root.members().filter(|(key, it)| key.is("params") && it.index() < params.index());
            shadowed.for_each(|member| self.mask_member(turn, Channel::Error, member, &mut edits));
        }
        match (method.as_deref(), params) {
            _ if cleaned.is_some() || error.is_some() => {
                self.mask_others(turn, Channel::Error, root, FRAME_MEMBERS, &mut edits)
            }
            _ if result.is_some() => {}
            (Some(method), _)
                if id.is_none() && PLAIN_NOTIFICATIONS.iter().any(|it| it.as_bytes() == method) => {
            }
            _ if id.is_none_or(|id| id.kind() == Kind::Null) => {
                self.mask_others(turn, Channel::Error, root, ENVELOPE, &mut edits)
            }
            // Nobody will act on a request in a capture, and the logs after it may quote it.
            (_, Some(params)) if self.position == Position::Capture => {
                self.mask_others(turn, Channel::Result, root, ENVELOPE, &mut edits);
                let serial = self.requests.next_serial();
                self.learned.learn(&turn.engine.policy, params, Some(serial));
                self.learned.end_request(serial);
            }
            _ => {}
        }
        if result.is_some() || error.is_some() {
            return Some(self.response(turn, document, id, edits));
        }
        Some(edits.apply(document.text()).map_or(Verdict::Forward, Verdict::Replace))
    }

    fn admit_progress(&mut self, turn: &Turn<'_>, params: Value<'_>) -> Result<(), Reason> {
        let quota = turn.engine.policy.rates.progress;
        match self.position {
            Position::Capture => Ok(()),
            position => {
                self.progress.admit(params, position == Position::ServerSideOnly, quota, turn.now)
            }
        }
    }

    /// Masks and cuts each member of `object` with this name, shadowed ones too.
    pub(super) fn mask_messages<'v>(
        &mut self,
        turn: &mut Turn<'_>,
        channel: Channel,
        object: Value<'v>,
        name: &str,
        edits: &mut Edits<'v>,
    ) {
        for (_, message) in object.members().filter(|(key, _)| key.is(name)) {
            let mut cleaner = Cleaner::new(turn.engine, &mut self.learned, turn.workspace, channel);
            edits.replace(message, cleaner.message_value(message, name));
        }
    }

    /// Masks the members of `object` other than those named, as `channel` has it.
    fn mask_others<'v>(
        &mut self,
        turn: &mut Turn<'_>,
        channel: Channel,
        object: Value<'v>,
        unmasked: &[&str],
        edits: &mut Edits<'v>,
    ) {
        let others = object.members().filter(|(key, _)| !unmasked.iter().any(|name| key.is(name)));
        others.for_each(|member| self.mask_member(turn, channel, member, edits));
    }

    fn mask_member<'v>(
        &mut self,
        turn: &mut Turn<'_>,
        channel: Channel,
        (key, value): (Value<'v>, Value<'v>),
        edits: &mut Edits<'v>,
    ) {
        let mut cleaner = Cleaner::new(turn.engine, &mut self.learned, turn.workspace, channel);
        if cleaner.is_on() {
            let cleaned = if key.is("_meta") {
                cleaner.meta(value)
            } else {
                cleaner.member(key, value, &Place::root("frame"))
            };
            edits.replace(value, cleaned);
        }
    }
}

/// After a panic nothing of the frame is sent, but no request is left waiting for it.
#[cold]
fn failure(engine: &Engine, outlet: &mut Outlet, frame: &[u8]) -> Verdict {
    // The panic may have been a listener's.
    let _ = catch_unwind(AssertUnwindSafe(|| {
        engine.report(Channel::Log, Change::Dropped(Reason::Failure))
    }));
    outlet.say("a frame couldn't be examined, and was withheld");
    let mut tape = Tape::default();
    let document = tape.parse(frame, Outline::Whole);
    let root = document.as_ref().map(Document::root);
    let answer = |frame: Value<'_>| match pick!(frame, "id", "method") {
        [Some(id), None] => Some(Answer::Failure.to(id)),
        _ => None,
    };
    let answers: Vec<Vec<u8>> =
        root.into_iter().flat_map(Value::items).filter_map(answer).collect();
    let batch = (!answers.is_empty()).then(|| [b"[", &answers.join(&b',')[..], b"]"].concat());
    batch.or_else(|| answer(root?)).map_or(Verdict::Drop(Reason::Failure), Verdict::Replace)
}
