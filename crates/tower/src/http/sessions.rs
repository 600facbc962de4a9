//! The table of sessions, and when one leaves it.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::Arc;
use std::time::{Duration, Instant};

use mcp_hush_core::Position;
use parking_lot::Mutex;

use super::session::Session;
use crate::now;

/// Most clients leave without a `DELETE`.
const IDLE_TIME: Duration = Duration::from_secs(30 * 60);
/// Sessions in use don't count: the server's own limit on open requests bounds them, and their
/// streams must go on sharing what their requests teach.
const MOST_IDLE: usize = 10_000;

/// A keyed hash of a session id or a path. An id is a credential, and may be of any length.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key([u64; 2]);

#[derive(Default)]
pub(super) struct Sessions {
    hashers: [RandomState; 2],
    table: Mutex<Table>,
}

#[derive(Default)]
struct Table {
    entries: HashMap<Key, Entry>,
    /// The entries without a lease, by their last use.
    idle: BTreeSet<(Instant, Key)>,
}

struct Entry {
    session: Arc<Session>,
    leases: usize,
    /// The path at which the server first accepted the id. Until then, it lasts only while leased.
    endpoint: Option<Key>,
    last_used: Instant,
}

impl Entry {
    fn new(position: Position) -> Self {
        Self { session: Session::new(position), leases: 0, endpoint: None, last_used: now() }
    }
}

impl Sessions {
    pub(super) fn key(&self, name: impl Hash) -> Key {
        Key(self.hashers.each_ref().map(|hasher| hasher.hash_one(&name)))
    }

    pub(super) fn len(&self) -> usize {
        self.table.lock().entries.len()
    }

    /// The session that a request names. If it is unknown, its earlier requests were missed.
    pub(super) fn claim(self: &Arc<Self>, key: Key) -> Lease {
        self.lease(&mut self.table.lock(), key, Position::ServerSideOnly)
    }

    /// A new session, for an id that the server has just issued.
    pub(super) fn start(self: &Arc<Self>, key: Key) -> Lease {
        let mut table = self.table.lock();
        table.remove(key);
        self.lease(&mut table, key, Position::Observing)
    }

    fn lease(self: &Arc<Self>, table: &mut Table, key: Key, position: Position) -> Lease {
        table.evict();
        let entry = table.entries.entry(key).or_insert_with(|| Entry::new(position));
        table.idle.remove(&(entry.last_used, key));
        entry.leases += 1;
        Lease { sessions: self.clone(), key, session: entry.session.clone(), is_confirmed: false }
    }
}

impl Table {
    /// The entry of a lease, unless its session has ended.
    fn entry(&mut self, lease: &Lease) -> Option<&mut Entry> {
        self.entries.get_mut(&lease.key).filter(|entry| Arc::ptr_eq(&entry.session, &lease.session))
    }

    fn remove(&mut self, key: Key) {
        if let Some(entry) = self.entries.remove(&key) {
            self.idle.remove(&(entry.last_used, key));
        }
    }

    fn evict(&mut self) {
        let now = now();
        while let Some(&(last_used, key)) = self.idle.first()
            && (self.idle.len() > MOST_IDLE || last_used + IDLE_TIME <= now)
        {
            self.idle.pop_first();
            self.entries.remove(&key);
        }
    }
}

/// Keeps a session in the table while a request or a stream uses it.
pub(super) struct Lease {
    sessions: Arc<Sessions>,
    key: Key,
    session: Arc<Session>,
    is_confirmed: bool,
}

impl Lease {
    pub(super) fn key(&self) -> Key {
        self.key
    }

    pub(super) fn session(&self) -> &Arc<Session> {
        &self.session
    }

    /// Whether the server has accepted an earlier request in this session.
    pub(super) fn is_established(&self) -> bool {
        self.sessions.table.lock().entry(self).is_some_and(|entry| entry.endpoint.is_some())
    }

    /// The server has accepted the request, so the session lasts, and this counts as a use.
    pub(super) fn confirm(&mut self, endpoint: Key) {
        self.is_confirmed = true;
        if let Some(entry) = self.sessions.table.lock().entry(self) {
            entry.endpoint.get_or_insert(endpoint);
        }
    }

    /// Ends the session, if this is its endpoint. Another route's 404 says nothing about it.
    pub(super) fn end(self, endpoint: Key) {
        let mut table = self.sessions.table.lock();
        if table.entry(&self).is_some_and(|entry| entry.endpoint == Some(endpoint)) {
            table.remove(self.key);
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let mut table = self.sessions.table.lock();
        let Some(entry) = table.entry(self) else { return };
        entry.leases -= 1;
        if self.is_confirmed {
            entry.last_used = now();
        }
        match (entry.leases, entry.endpoint, entry.last_used) {
            (0, None, _) => table.remove(self.key),
            (0, Some(_), last_used) => {
                table.idle.insert((last_used, self.key));
                table.evict();
                drop(table);
                self.session.drop_index();
            }
            _ => {}
        }
    }
}
