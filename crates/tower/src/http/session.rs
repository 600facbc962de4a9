//! One client's connection, shared by all of its requests and streams.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use mcp_hush_core::{Connection, Credentials, Engine, Outlet, Position, Preview};
use parking_lot::Mutex;

use super::credentials::{CredentialCache, SecretHeaders};
use crate::Hush;

/// Beside the headers of its latest request a session keeps this many earlier ones, such as a key
/// that came only with `initialize`, or a token that has been refreshed.
const EARLIER_HEADERS: usize = 8;
/// Of the requests that the server has yet to accept, this many have their new headers masked.
const PENDING_HEADERS: usize = 8;

pub(super) struct Session {
    state: Mutex<State>,
    requests: AtomicU64,
}

struct State {
    connection: Connection,
    /// Requests that the server has read, but has yet to accept or refuse.
    pending_bodies: BTreeMap<u64, Bytes>,
    /// Those of them that the connection had to be shown, since a frame came meanwhile.
    previews: BTreeMap<u64, Preview>,
    /// From accepted requests, the latest first.
    headers: SecretHeaders,
    pending_headers: BTreeMap<u64, SecretHeaders>,
    /// Whether the connection has been given all those headers.
    knows_headers: bool,
    /// For HTTP+SSE: whether one of its `POST`s has come this way.
    has_posts: bool,
}

impl State {
    fn has_accepted(&self, headers: &SecretHeaders) -> bool {
        headers.iter().all(|header| self.headers.contains(header))
    }

    fn all_headers(&self) -> SecretHeaders {
        if self.pending_headers.is_empty() {
            return self.headers.clone();
        }
        let pending = self.pending_headers.values().take(PENDING_HEADERS).flat_map(|it| it.iter());
        pending.chain(self.headers.iter()).cloned().collect()
    }
}

impl Session {
    pub(super) fn new(position: Position) -> Arc<Self> {
        let state = State {
            connection: Connection::new(position),
            pending_bodies: BTreeMap::new(),
            previews: BTreeMap::new(),
            headers: SecretHeaders::default(),
            pending_headers: BTreeMap::new(),
            knows_headers: true,
            has_posts: false,
        };
        Arc::new(Self { state: Mutex::new(state), requests: AtomicU64::new(0) })
    }

    pub(super) fn begin_request(self: &Arc<Self>, headers: &SecretHeaders) -> Pending {
        let number = self.requests.fetch_add(1, Ordering::Relaxed);
        let state = &mut *self.state.lock();
        if !state.has_accepted(headers) {
            state.pending_headers.insert(number, headers.clone());
            state.knows_headers = false;
        }
        Pending { session: self.clone(), number }
    }

    /// Takes the headers of a request that the server has accepted.
    pub(super) fn accept_headers(&self, headers: &SecretHeaders) {
        let state = &mut *self.state.lock();
        if state.has_accepted(headers) {
            return;
        }
        state.headers = if state.headers.is_empty() {
            headers.clone()
        } else {
            let earlier = state.headers.iter().filter(|header| !headers.contains(header));
            headers.iter().chain(earlier.take(EARLIER_HEADERS)).cloned().collect()
        };
        state.knows_headers = false;
    }

    /// Notes a `POST` of an HTTP+SSE session. The first shows that the client can be seen from here.
    pub(super) fn note_post(&self) {
        let state = &mut *self.state.lock();
        if !std::mem::replace(&mut state.has_posts, true) {
            (state.connection, state.knows_headers) = (Connection::new(Position::Observing), false);
        }
    }

    /// Lets go of the index of its headers, which is large, while nothing uses the session.
    pub(super) fn drop_index(&self) {
        let state = &mut *self.state.lock();
        state.connection.set_credentials(None);
        state.knows_headers = false;
    }

    /// Masks these secrets, which include those in its headers.
    pub(super) fn set_credentials(&self, credentials: Credentials) {
        let state = &mut *self.state.lock();
        state.connection.set_credentials(Some(credentials));
        state.knows_headers = true;
    }

    /// Lends the connection, to tell it of a request that the server has accepted.
    pub(super) fn with_connection<T>(
        &self,
        hush: &Hush,
        work: impl FnOnce(&Engine, &mut Connection) -> T,
    ) -> T {
        let connection = &mut self.state.lock().connection;
        work(&hush.engine(), connection)
    }

    /// Takes the body of an accepted request, which is empty if it couldn't be read.
    pub(super) fn learn_request(&self, hush: &Hush, body: &[u8]) {
        self.with_connection(hush, |engine, connection| match body {
            [] => connection.missed_frame(None),
            _ => drop(connection.client_frame(engine, &mut Outlet::default(), body)),
        });
    }

    /// Lends the connection, to judge the server's frames.
    pub(super) fn judge<T>(
        &self,
        hush: &Hush,
        cache: &CredentialCache,
        work: impl FnOnce(&Engine, &mut Connection) -> T,
    ) -> T {
        let state = &mut *self.state.lock();
        let engine = hush.engine();
        if !std::mem::replace(&mut state.knows_headers, true) {
            state.connection.set_credentials(cache.get(&engine, &state.all_headers()));
        }
        // A server may log on one stream about a request whose own reply hasn't begun.
        while let Some((number, body)) = state.pending_bodies.pop_first() {
            state.previews.insert(number, state.connection.preview(&engine, &body));
        }
        work(&engine, &mut state.connection)
    }
}

/// The place in a session of a request that the server may yet refuse. Dropping it withdraws it.
pub(super) struct Pending {
    session: Arc<Session>,
    number: u64,
}

impl Pending {
    pub(super) fn session(&self) -> &Arc<Session> {
        &self.session
    }

    pub(super) fn set_body(&self, body: Bytes) {
        self.session.state.lock().pending_bodies.insert(self.number, body);
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        let state = &mut *self.session.state.lock();
        state.pending_bodies.remove(&self.number);
        state.knows_headers &= state.pending_headers.remove(&self.number).is_none();
        if let Some(preview) = state.previews.remove(&self.number) {
            state.connection.end_preview(preview);
        }
    }
}
