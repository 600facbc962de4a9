//! The copy of a request's body, and who must hear it.

use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;

use super::session::{Session, Ticket};
use crate::Hush;
use crate::all_clients::InFlight;

/// The most that the official servers take by default. A longer request passes unread.
const REQUEST_BYTES: usize = 4 * 1024 * 1024;

/// What the request's body and the reply's future tell each other. Either may finish first.
pub(super) struct Inbound {
    pub(super) hush: Hush,
    /// Empty until it has been read, and if it can't be.
    pub(super) body: Bytes,
    pub(super) stage: Stage,
    /// The HTTP+SSE session that it is posted to. That hears it at once, because the answer may come
    /// on the stream before the `POST` is acknowledged.
    pub(super) stream: Option<Arc<Session>>,
    pub(super) in_flight: Option<Arc<InFlight>>,
}

pub(super) enum Stage {
    /// There is no reply yet; with the request's place in the session that it names.
    Open(Option<Ticket>),
    /// With the session that must hear the rest, unless the request was refused.
    Settled(Option<Arc<Session>>),
}

/// Gathers a request's body, and hands it over when dropped.
pub(super) struct Listener {
    read: Vec<u8>,
    inbound: Arc<Mutex<Inbound>>,
}

impl Listener {
    pub(super) fn new(inbound: Arc<Mutex<Inbound>>) -> Self {
        Self { read: Vec::new(), inbound }
    }

    /// Returns `false` once the request is too long to read.
    pub(super) fn add(&mut self, chunk: &[u8]) -> bool {
        let fits = self.read.len() + chunk.len() <= REQUEST_BYTES;
        if fits {
            self.read.extend_from_slice(chunk);
        } else {
            self.read = Vec::new();
        }
        fits
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let inbound = &mut *self.inbound.lock();
        let body = Bytes::from(std::mem::take(&mut self.read));
        if let Some(stream) = &inbound.stream {
            stream.hear(&inbound.hush, &body);
        }
        if body.is_empty() {
            return;
        }
        inbound.in_flight.iter().for_each(|in_flight| in_flight.add_frame(body.clone()));
        match &inbound.stage {
            Stage::Open(ticket) => {
                ticket.iter().for_each(|ticket| ticket.announce(body.clone()));
                inbound.body = body;
            }
            Stage::Settled(Some(session)) => session.hear(&inbound.hush, &body),
            Stage::Settled(None) => {}
        }
    }
}
