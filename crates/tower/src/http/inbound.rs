//! A request's body, and the sessions that must learn from it.

use std::sync::Arc;

use bytes::Bytes;

use super::session::{Pending, Session};
use crate::Hush;
use crate::in_flight::InFlight;

/// What the request's body and the reply's future tell each other. Either may finish first.
pub(super) struct Inbound {
    pub(super) hush: Hush,
    /// Empty until it has been read, and if it can't be.
    pub(super) body: Bytes,
    pub(super) stage: Stage,
    /// The HTTP+SSE session that it is posted to. That learns it at once, because the answer may come
    /// on the stream before the `POST` is acknowledged.
    pub(super) stream: Option<Arc<Session>>,
    pub(super) in_flight: Option<Arc<InFlight>>,
}

pub(super) enum Stage {
    /// There is no reply yet; with the request's place in the session that it names.
    Open(Option<Pending>),
    /// With the session that must learn from the body, unless the request was refused.
    Settled(Option<Arc<Session>>),
}

impl Inbound {
    /// Takes the request's body, which is empty if it couldn't be read.
    pub(super) fn receive(&mut self, body: Bytes) {
        if let Some(stream) = &self.stream {
            stream.learn_request(&self.hush, &body);
        }
        if body.is_empty() {
            return;
        }
        self.in_flight.iter().for_each(|in_flight| in_flight.add_frame(body.clone()));
        match &self.stage {
            Stage::Open(pending) => {
                pending.iter().for_each(|pending| pending.set_body(body.clone()));
                self.body = body;
            }
            Stage::Settled(Some(session)) => session.learn_request(&self.hush, &body),
            Stage::Settled(None) => {}
        }
    }
}
