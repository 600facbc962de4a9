//! The server's responses: they end requests, and only errors and task messages are masked.

use memchr::memmem;

use super::handshake::{Answer, METHOD_NOT_FOUND};
use super::id::Id;
use super::requests::{Purpose, Request};
use super::turn::Turn;
use super::{Connection, Verdict};
use crate::clean::{Cleaner, Place, Unmasked};
use crate::event::Channel;
use crate::json::{Document, Edits, Kind, Outline, Tape, Value, pick};
use crate::policy::Scope;

/// Errors whose `data` the client acts on: missing capabilities, versions, and URLs to open.
const MACHINE_READ: [f64; 3] = [-32021.0, -32022.0, -32042.0];

/// Members of any result that steer the protocol. They are never masked.
const PROTOCOL_KEYS: [&str; 7] =
    ["_meta", "inputRequests", "requestState", "resultType", "task", "taskId", "tasks"];

/// Members of successful results that describe the server. They are never masked.
const SERVER_KEYS: [&str; 10] = [
    "cacheScope",
    "capabilities",
    "nextCursor",
    "prompts",
    "protocolVersion",
    "resources",
    "resourceTemplates",
    "serverInfo",
    "supportedVersions",
    "tools",
];

fn is_failure(result: Value<'_>) -> bool {
    // Some clients take "true" or 1 for true, so anything but a plain no counts.
    result.get("isError").is_some_and(|flag| !matches!(flag.raw(), b"false" | b"null" | b"0"))
}

fn is_task(object: Value<'_>) -> bool {
    pick!(object, "taskId", "status").iter().all(Option::is_some)
}

/// Whether an unparsed value may hold a task or a failure.
fn has_status(unparsed: Value<'_>) -> bool {
    [&br#""taskId""#[..], br#""isError""#]
        .iter()
        .any(|key| memmem::find(unparsed.raw(), key).is_some())
}

impl Connection {
    /// `edits` holds changes already made to the frame's `params`.
    pub(super) fn response(
        &mut self,
        turn: &mut Turn<'_>,
        outline: &Document<'_>,
        id: Option<Value<'_>>,
        edits: Edits<'_>,
    ) -> Verdict {
        // The notice needs the request's level, and must not come after its response.
        self.flush(turn.engine, turn.outlet);
        let request = id.and_then(Id::of).and_then(|id| self.requests.remove(id));
        let answer = request.as_ref().and_then(|it| self.note_response(it.purpose, outline.root()));
        let verdict = match answer.zip(id) {
            Some((answer, id)) => Verdict::Replace(answer.to(id)),
            None => self.clean_response(turn, outline, request.as_ref(), edits),
        };
        if let Some(request) = request {
            self.end_request(&request);
        }
        verdict
    }

    /// Notes what a response settles, and says if mcp-hush's own must take its place.
    fn note_response(&mut self, purpose: Purpose, response: Value<'_>) -> Option<Answer> {
        let error = || response.get("error").filter(|error| error.kind() != Kind::Null);
        let code = || error()?.get("code")?.number();
        match purpose {
            Purpose::Initialize { is_first: true } if error().is_some() => {
                self.handshake.initialized = false
            }
            Purpose::SetLevel(level) if error().is_none() || code() == Some(METHOD_NOT_FOUND) => {
                self.handshake.level = Some(level);
                return error().map(|_| Answer::Done);
            }
            Purpose::Discover if error().is_none() => self.handshake.versioned_requests = true,
            Purpose::InvalidLevel => return Some(Answer::InvalidLevel),
            Purpose::TaskResult(task) => self.tasks.end(task, &mut self.progress),
            _ => {}
        }
        None
    }

    fn clean_response(
        &mut self,
        turn: &mut Turn<'_>,
        outline: &Document<'_>,
        request: Option<&Request>,
        edits: Edits<'_>,
    ) -> Verdict {
        let introduces = request
            .is_some_and(|it| matches!(it.purpose, Purpose::Initialize { .. } | Purpose::Discover));
        let masks_results = turn.engine.policy.channels.results != Scope::Off;
        let needs_reading = |(key, result): (Value<'_>, Value<'_>)| {
            key.is("result")
                && (introduces
                    || masks_results
                    || is_failure(result)
                    || pick!(result, "task", "taskId", "tasks").iter().any(Option::is_some))
        };
        let (mut tape, whole);
        let mut document = outline;
        if outline.root().members().any(needs_reading) {
            tape = Tape::default();
            whole = tape.parse(outline.text(), Outline::Whole).expect("it has been parsed before");
            document = &whole;
        }
        let mut edits: Edits<'_> = edits;
        if let Some(result) = document.root().get("result").filter(|_| introduces) {
            self.handshake.declare_logging(result, &mut edits);
        }
        self.outcomes(turn, document.root(), request.and_then(|request| request.token), &mut edits);
        edits.apply(document.text()).map_or(Verdict::Forward, Verdict::Replace)
    }

    /// Cleans the `error` and the `result` of a response or a task, shadowed ones too.
    fn outcomes<'v>(
        &mut self,
        turn: &mut Turn<'_>,
        holder: Value<'v>,
        token: Option<Id>,
        edits: &mut Edits<'v>,
    ) {
        for (key, outcome) in holder.members() {
            if key.is("error") {
                self.error(turn, outcome, edits);
            } else if key.is("result") {
                self.result(turn, outcome, token, edits);
            }
        }
    }

    fn error<'v>(&mut self, turn: &mut Turn<'_>, error: Value<'v>, edits: &mut Edits<'v>) {
        let mut cleaner =
            Cleaner::new(turn.engine, &mut self.learned, turn.workspace, Channel::Error);
        let code = error.get("code").and_then(Value::number);
        let keeps_data = code.is_some_and(|code| MACHINE_READ.contains(&code));
        let place = Place::root("error");
        let cleaned = match error.kind() {
            _ if !cleaner.is_on() => None,
            Kind::Object if keeps_data => cleaner.object(error, &place, Unmasked::CodeAndData),
            Kind::Object => cleaner.object(error, &place, Unmasked::Code),
            _ => cleaner.value(error, &place),
        };
        edits.replace(error, cleaned);
    }

    fn result<'v>(
        &mut self,
        turn: &mut Turn<'_>,
        result: Value<'v>,
        token: Option<Id>,
        edits: &mut Edits<'v>,
    ) {
        let [task, tasks, meta] = pick!(result, "task", "tasks", "_meta");
        let listed = tasks.into_iter().flat_map(Value::items);
        // What is unparsed can't be told from a failed task, so it is read as an error.
        let holders = [result].into_iter().chain(task).chain(tasks).chain(listed.clone());
        for unparsed in holders.filter(|it| it.kind() == Kind::Unparsed && has_status(*it)) {
            self.error(turn, unparsed, edits);
        }
        for task in [result].into_iter().chain(task).chain(listed).filter(|it| is_task(*it)) {
            self.task(turn, task, token, edits);
        }
        let channel = if is_failure(result) { Channel::Error } else { Channel::Result };
        let mut cleaner = Cleaner::new(turn.engine, &mut self.learned, turn.workspace, channel);
        if !cleaner.is_on() {
            return;
        }
        let place = Place::root("result");
        let done: &[&str] =
            if is_task(result) { &["statusMessage", "error", "result"] } else { &[] };
        let described: &[&str] = if channel == Channel::Result { &SERVER_KEYS } else { &[] };
        let is_left = |key: Value<'_>| {
            !PROTOCOL_KEYS.iter().chain(described).chain(done).any(|name| key.is(name))
        };
        for (key, value) in result.members().filter(|(key, _)| is_left(*key)) {
            edits.replace(value, cleaner.member(key, value, &place));
        }
        if let Some(meta) = meta {
            edits.replace(meta, cleaner.meta(meta));
        }
    }

    /// Follows a task's status and masks its message, and the outcome that it may hold.
    pub(super) fn task<'v>(
        &mut self,
        turn: &mut Turn<'_>,
        task: Value<'v>,
        token: Option<Id>,
        edits: &mut Edits<'v>,
    ) {
        self.tasks.observe(task, token, &mut self.progress);
        self.mask_messages(turn, Channel::Status, task, "statusMessage", edits);
        self.outcomes(turn, task, None, edits);
    }
}
