//! The sessions of HTTP+SSE, the transport of revision 2024-11-05. There a stream's first event
//! names the URL for the client's `POST`s, and all replies come on the stream.

use std::collections::HashMap;
use std::sync::Arc;

use http::Uri;
use parking_lot::Mutex;

use super::session::Session;

#[derive(Default)]
pub(super) struct Endpoints(Mutex<HashMap<Box<str>, Arc<Session>>>);

/// Keeps a session in the table while its stream is open.
pub(super) struct Endpoint {
    table: Arc<Endpoints>,
    name: Box<str>,
    session: Arc<Session>,
}

/// The part of a URL that names a session: its query, or else the end of its path. The start of the
/// path may differ, since the URL may be relative, and routers add and remove prefixes.
fn name<'a>(path: &'a str, query: &'a str) -> &'a str {
    let last_segment = || path.trim_end_matches('/').rsplit('/').next().unwrap_or(path);
    if query.is_empty() { last_segment() } else { query }
}

impl Endpoints {
    /// Takes the data of an `endpoint` event.
    pub(super) fn open(self: &Arc<Self>, url: &[u8], session: &Arc<Session>) -> Endpoint {
        let url = String::from_utf8_lossy(url.trim_ascii());
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        let name = Box::<str>::from(name(path, query));
        self.0.lock().insert(name.clone(), session.clone());
        Endpoint { table: self.clone(), name, session: session.clone() }
    }

    /// The session whose messages are posted to `uri`.
    pub(super) fn find(&self, uri: &Uri) -> Option<Arc<Session>> {
        self.0.lock().get(name(uri.path(), uri.query().unwrap_or(""))).cloned()
    }
}

impl Drop for Endpoint {
    fn drop(&mut self) {
        let mut table = self.table.0.lock();
        // A server for one client may give the same URL to the stream that replaces this one.
        if table.get(&self.name).is_some_and(|session| Arc::ptr_eq(session, &self.session)) {
            table.remove(&self.name);
        }
    }
}
