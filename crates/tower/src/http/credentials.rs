//! The secrets in requests' headers, and what is kept for the clients that send them.

use std::sync::Arc;

use http::header::AUTHORIZATION;
use http::{HeaderMap, Uri};
use mcp_hush_core::{Credentials, Engine};
use parking_lot::Mutex;

use super::generations::Generations;
use super::headers;
use crate::all_clients::Header;

/// The headers in one generation of the cache. An index is many times the size of its text.
const CACHED_BYTES: usize = 128 * 1024;
/// Those in one generation of histories: 4,096 clients with a short token each.
const HISTORY_BYTES: usize = 2 * 1024 * 1024;

/// The headers of a request that may hold secrets.
pub(super) type SecretHeaders = Arc<[Header]>;

/// Some servers take their key in the URL, so one with a query counts as a header.
pub(super) fn secret_headers(engine: &Engine, all: &HeaderMap, uri: Option<&Uri>) -> SecretHeaders {
    let url = uri.and_then(Uri::query).map(|query| Header {
        name: "url".into(),
        value: [b"http://localhost/?", query.as_bytes()].concat().into(),
    });
    all.iter()
        .filter(|(name, _)| !headers::is_routine(name))
        .filter(|(name, value)| {
            *name == AUTHORIZATION || engine.is_secret_header(name.as_str(), value.as_bytes())
        })
        .map(|(name, value)| Header { name: name.as_str().into(), value: value.as_bytes().into() })
        .chain(url)
        .collect()
}

/// A client sends the same headers again and again, and indexing a long token costs more than the
/// rest of a request. An index is kept once its headers have come twice: among more clients than fit,
/// each would otherwise be kept just long enough to leave the processor's cache.
#[derive(Default)]
pub(super) struct CredentialCache(Mutex<Generations<Option<Credentials>, CACHED_BYTES>>);

impl CredentialCache {
    pub(super) fn get(&self, engine: &Engine, headers: &SecretHeaders) -> Option<Credentials> {
        if headers.is_empty() {
            return None;
        }
        let cached = self.0.lock().get(headers);
        let is_repeat = cached.is_some();
        cached.flatten().or_else(|| {
            let credentials = engine.credentials(headers.iter().map(|it| (&*it.name, &*it.value)));
            self.0.lock().insert(headers.clone(), is_repeat.then(|| credentials.clone()));
            Some(credentials)
        })
    }
}

/// The secrets of earlier requests that had no session. A server may keep one, and quote it later.
///
/// Only requests with the same credentials share a history. From what is masked for it, any other
/// client could work out a secret piece by piece.
#[derive(Default)]
pub(super) struct Histories(Mutex<Generations<Arc<Mutex<Credentials>>, HISTORY_BYTES>>);

impl Histories {
    /// The secrets in these headers and in their earlier requests, if any of those had one.
    pub(super) fn get(&self, headers: &SecretHeaders) -> Option<Credentials> {
        let history = self.0.lock().get(headers)?;
        Some(history.lock().clone())
    }

    /// Adds the secrets in `body`. `own` are those in the headers.
    pub(super) fn add(
        &self,
        engine: &Engine,
        headers: &SecretHeaders,
        own: Credentials,
        body: &[u8],
    ) {
        let mut table = self.0.lock();
        let history = table.get(headers).unwrap_or_else(|| {
            let history = Arc::new(Mutex::new(own));
            table.insert(headers.clone(), history.clone());
            history
        });
        drop(table);
        let mut known = history.lock();
        *known = engine.credentials_with(&known, body);
    }
}
