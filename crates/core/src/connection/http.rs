//! What HTTP adds: headers, error pages, other clients' requests, requests that the server may yet
//! refuse, and ones that can't be read.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::Connection;
use super::client::each_message;
use super::id::Id;
use crate::clean::{Cleaner, Learned, OMITTED, Place};
use crate::engine::Engine;
use crate::event::Channel;
use crate::json::{Value, pick};
use crate::scratch::Scratch;

/// The first revision in which each request names its own level. Revisions sort as text.
const FIRST_STATELESS_REVISION: &[u8] = b"2026-07-28";

/// What [`Connection::preview`] has lent to a connection. Give it to [`Connection::end_preview`].
#[must_use = "the connection keeps what it was shown until its preview ends"]
pub struct Preview {
    serial: u64,
    tokens: Vec<Id>,
}

/// What [`Connection::learn_shared`] has taught a connection. Give it to [`Connection::release`].
#[must_use = "the request counts as in flight until this is released"]
#[derive(Debug)]
pub struct SharedRequest(u64);

/// The secrets in a request's headers, ready to be searched for. Clones are cheap, so that a
/// client that sends the same token with every request has it indexed once.
#[derive(Clone)]
pub struct Credentials(Arc<Learned>);

impl Credentials {
    /// Whether the headers held no secret after all.
    pub fn is_empty(&self) -> bool {
        !self.0.has_values()
    }
}

impl Engine {
    /// Whether a request's header may hold a secret: by its name, or because it holds a URL.
    pub fn is_secret_header(&self, name: &str, value: &[u8]) -> bool {
        self.policy.scanner().name(name.as_bytes()).is_credential() || holds_url_secret(value)
    }

    /// Learns the secrets in these headers, each a name and a value.
    pub fn credentials<'a>(
        &self,
        headers: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> Credentials {
        let mut learned = Learned::default();
        for (name, value) in headers {
            learned.learn_header(&self.policy, name, value, 0);
        }
        Credentials(Arc::new(learned))
    }

    /// These credentials, and the secrets in a frame from their client. Only recent frames' are kept.
    pub fn credentials_with(&self, earlier: &Credentials, frame: &[u8]) -> Credentials {
        let mut learned = earlier.0.copy_of_values();
        each_content(frame, |content| learned.learn(&self.policy, content, None));
        Credentials(Arc::new(learned))
    }
}

/// Whether `value` has a URL with a user or a query.
fn holds_url_secret(value: &[u8]) -> bool {
    memchr::memchr2(b'@', b'=', value).is_some() && value.windows(3).any(|bytes| bytes == b"://")
}

/// Calls `read` with the `params` or the `result` of each message in a client's frame.
fn each_content(frame: &[u8], mut read: impl FnMut(Value<'_>)) {
    each_message(frame, |message, _| {
        let [params, result] = pick!(message, "params", "result");
        params.or(result).into_iter().for_each(&mut read);
    });
}

impl Connection {
    /// Masks the secrets and echoes of a frame from the client, and lets its progress pass, while
    /// the server may yet refuse it. Nothing else changes, and nothing lasts.
    pub fn preview(&mut self, engine: &Engine, frame: &[u8]) -> Preview {
        let mut preview = Preview { serial: self.requests.next_serial(), tokens: Vec::new() };
        self.learned.begin_preview();
        each_content(frame, |content| {
            let meta = content.get("_meta");
            self.learned.learn_preview(&engine.policy, content, preview.serial);
            if let Some(token) = meta.and_then(|meta| Id::of(meta.get("progressToken")?)) {
                self.progress.hold(token);
                preview.tokens.push(token);
            }
        });
        preview
    }

    /// Undoes a preview. If the server has accepted the frame, first give it to
    /// [`client_frame`](Self::client_frame).
    pub fn end_preview(&mut self, preview: Preview) {
        self.learned.end_preview(preview.serial);
        preview.tokens.into_iter().for_each(|token| self.progress.release(token));
    }

    /// Masks these credentials too, in place of those that were set before.
    pub fn set_credentials(&mut self, credentials: Option<Credentials>) {
        self.learned.share(credentials.map(|credentials| credentials.0));
    }

    /// Learns from a frame of another connection, for text that may be about any client.
    pub fn learn_shared(&mut self, engine: &Engine, frame: &[u8]) -> SharedRequest {
        let serial = self.requests.next_serial();
        each_content(frame, |content| {
            self.learned.learn(&engine.policy, content, Some(serial));
        });
        SharedRequest(serial)
    }

    /// Like [`learn_shared`](Self::learn_shared), for a request's header.
    pub fn learn_shared_header(
        &mut self,
        engine: &Engine,
        name: &str,
        value: &[u8],
    ) -> SharedRequest {
        let serial = self.requests.next_serial();
        self.learned.learn_header(&engine.policy, name, value, serial);
        SharedRequest(serial)
    }

    /// Ends a shared request. What it taught stays until later requests take its place.
    pub fn release(&mut self, request: SharedRequest) {
        self.learned.end_request(request.0);
    }

    /// Whether the client's frames have taught it a secret or a person's name.
    pub fn has_learned(&self) -> bool {
        self.learned.has_values()
    }

    /// Whether the server has yet to answer one of the client's requests.
    pub fn awaits_reply(&self) -> bool {
        !self.requests.is_empty()
    }

    /// Masks the text of an HTTP error as a JSON-RPC error is masked. Nothing if it can stay.
    pub fn error_text(&mut self, engine: &Engine, text: &[u8]) -> Option<Vec<u8>> {
        let clean = |scratch: &mut Scratch| {
            Cleaner::new(engine, &mut self.learned, &mut scratch.workspace, Channel::Error)
                .message(text, &Place::root(""))
        };
        let cleaned = catch_unwind(AssertUnwindSafe(|| Scratch::with(clean)));
        cleaned.unwrap_or_else(|_| Some(OMITTED.into())).filter(|_| engine.enforces())
    }

    /// Notes that the server has accepted a frame that couldn't be read, so any progress token may
    /// be live. If `revision` (its `MCP-Protocol-Version`) has levels per request, it asked for none.
    pub fn missed_frame(&mut self, revision: Option<&[u8]>) {
        self.progress.incomplete = true;
        self.handshake.versioned_requests |= revision >= Some(FIRST_STATELESS_REVISION);
    }
}

impl fmt::Debug for Preview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Preview").finish_non_exhaustive()
    }
}

impl fmt::Debug for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Credentials").finish_non_exhaustive()
    }
}
