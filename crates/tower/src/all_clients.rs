//! What the requests of all clients teach, for text that belongs to no one connection: a server's
//! console, its `tracing` output, a panic's message.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use bytes::Bytes;
use mcp_hush_core::{Connection, Engine, Position, SharedRequest};
use parking_lot::ReentrantMutex;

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
    read: Vec<SharedRequest>,
}

/// What a request can teach by.
pub(crate) enum Part {
    Frame(Bytes),
    #[cfg_attr(not(feature = "http"), allow(dead_code))]
    Headers(Arc<[Header]>),
}

impl Request {
    fn read(&mut self, engine: &Engine, connection: &mut Connection) {
        for part in self.unread.drain(..) {
            match part {
                Part::Frame(frame) => self.read.push(connection.learn_shared(engine, &frame)),
                Part::Headers(headers) => self.read.extend(
                    headers
                        .iter()
                        .map(|it| connection.learn_shared_header(engine, &it.name, &it.value)),
                ),
            }
        }
    }
}

impl AllClients {
    /// Lends a connection that knows the secrets of the requests in flight, and of recent ones.
    pub(crate) fn with_connection<T>(
        &self,
        engine: &Engine,
        work: impl FnOnce(&mut Connection) -> T,
    ) -> T {
        let state = self.state.lock();
        let Ok(mut state) = state.try_borrow_mut() else {
            return work(&mut Connection::new(Position::ServerSideOnly));
        };
        let State { connection, in_flight } = &mut *state;
        work(connection.get_or_insert_with(|| {
            let mut connection = Connection::new(Position::ServerSideOnly);
            in_flight.values_mut().for_each(|request| request.read(engine, &mut connection));
            connection
        }))
    }

    /// Gives a new request its number, unless no request is kept.
    pub(crate) fn begin(&self) -> Option<u64> {
        let is_used = !self.is_unused.load(Ordering::Relaxed);
        is_used.then(|| self.numbers.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn add(&self, engine: &Engine, number: u64, part: Part) {
        let state = self.state.lock();
        let State { connection, in_flight } = &mut *state.borrow_mut();
        let request = in_flight.entry(number).or_default();
        request.unread.push(part);
        if let Some(connection) = connection {
            request.read(engine, connection);
        }
    }

    pub(crate) fn end(&self, number: u64) {
        let state = self.state.lock();
        let State { connection, in_flight } = &mut *state.borrow_mut();
        if let Some((request, connection)) = in_flight.remove(&number).zip(connection.as_mut()) {
            request.read.into_iter().for_each(|overheard| connection.release(overheard));
        }
    }
}
