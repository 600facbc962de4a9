//! What the requests of all clients teach, for text that belongs to no one connection: a server's
//! console, its `tracing` output, a panic's message.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};

use bytes::Bytes;
use mcp_hush_core::{Connection, Engine, Overheard, Position};
use parking_lot::ReentrantMutex;

use crate::Hush;

/// A connection that never goes quiet lets go of its frames when they add up to this.
const FULL_BYTES: usize = 8 * 1024 * 1024;

/// A request's header that may hold a secret. It is a copy, so that it keeps no read buffer alive.
#[derive(Clone, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "http"), allow(dead_code))]
pub(crate) struct Header {
    pub(crate) name: Box<str>,
    pub(crate) value: Box<[u8]>,
}

/// Reentrant, because a listener or a panic hook may log while text is being cleaned.
#[derive(Default)]
pub(crate) struct AllClients {
    state: ReentrantMutex<RefCell<State>>,
    numbers: AtomicU64,
    /// Set by a program that will never clean such text, so that no request is kept for it.
    pub(crate) is_unused: AtomicBool,
}

#[derive(Default)]
struct State {
    /// Made when text is first cleaned. A server that cleans none never pays for the learning.
    connection: Option<Connection>,
    in_flight: BTreeMap<u64, Request>,
}

#[derive(Default)]
struct Request {
    unread: Vec<Part>,
    read: Vec<Overheard>,
}

enum Part {
    Frame(Bytes),
    #[cfg_attr(not(feature = "http"), allow(dead_code))]
    Headers(Arc<[Header]>),
}

impl Request {
    fn read(&mut self, engine: &Engine, connection: &mut Connection) {
        for part in self.unread.drain(..) {
            match part {
                Part::Frame(frame) => self.read.push(connection.overhear(engine, &frame)),
                Part::Headers(headers) => self.read.extend(
                    headers
                        .iter()
                        .map(|it| connection.overhear_header(engine, &it.name, &it.value)),
                ),
            }
        }
    }
}

impl AllClients {
    /// Lends a connection that knows the secrets of the requests in flight, and of recent ones.
    pub(crate) fn lend<T>(
        &self,
        hush: &Hush,
        work: impl FnOnce(&Engine, &mut Connection) -> T,
    ) -> T {
        let (state, engine) = (self.state.lock(), hush.engine_again());
        let Ok(mut state) = state.try_borrow_mut() else {
            return work(&engine, &mut Connection::new(Position::Blind));
        };
        let State { connection, in_flight } = &mut *state;
        let connection = connection.get_or_insert_with(|| {
            let mut connection = Connection::new(Position::Blind);
            in_flight.values_mut().for_each(|request| request.read(&engine, &mut connection));
            connection
        });
        work(&engine, connection)
    }
}

/// Keeps what it is given known to [`AllClients`] until it is dropped, and for a while after.
pub(crate) struct InFlight {
    hush: Hush,
    number: u64,
    bytes: AtomicUsize,
}

impl InFlight {
    pub(crate) fn new(hush: &Hush) -> Option<Self> {
        let AllClients { numbers, is_unused, .. } = hush.all_clients();
        (!is_unused.load(Ordering::Relaxed)).then(|| {
            let number = numbers.fetch_add(1, Ordering::Relaxed);
            Self { hush: hush.clone(), number, bytes: AtomicUsize::new(0) }
        })
    }

    pub(crate) fn add_frame(&self, frame: Bytes) {
        self.bytes.fetch_add(size_of::<Part>() + frame.len(), Ordering::Relaxed);
        self.add(Part::Frame(frame));
    }

    #[cfg(feature = "http")]
    pub(crate) fn add_headers(&self, headers: Arc<[Header]>) {
        self.add(Part::Headers(headers));
    }

    pub(crate) fn is_full(&self) -> bool {
        self.bytes.load(Ordering::Relaxed) >= FULL_BYTES
    }

    fn add(&self, part: Part) {
        let state = self.hush.all_clients().state.lock();
        let State { connection, in_flight } = &mut *state.borrow_mut();
        let request = in_flight.entry(self.number).or_default();
        request.unread.push(part);
        if let Some(connection) = connection {
            request.read(&self.hush.engine_again(), connection);
        }
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        let state = self.hush.all_clients().state.lock();
        let State { connection, in_flight } = &mut *state.borrow_mut();
        if let Some((request, connection)) = in_flight.remove(&self.number).zip(connection.as_mut())
        {
            request.read.into_iter().for_each(|overheard| connection.release(overheard));
        }
    }
}

impl fmt::Debug for InFlight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InFlight").finish_non_exhaustive()
    }
}
