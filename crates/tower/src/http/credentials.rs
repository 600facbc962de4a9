//! The secrets in requests' headers. A client sends the same ones again and again, and indexing a
//! long token costs more than the rest of a request, so the indexes are cached.

use std::sync::Arc;

use foldhash::HashMap;
use http::HeaderMap;
use http::header::AUTHORIZATION;
use mcp_hush_core::{Credentials, Engine};
use parking_lot::Mutex;

use super::headers;
use crate::all_clients::Header;

/// The headers in one generation of the cache. An index is many times the size of its text.
const GENERATION_BYTES: usize = 128 * 1024;
/// A shorter header counts as this long. It is quick to index again, and its index isn't small.
const LEAST_BYTES: usize = 512;

/// The headers of a request that may hold secrets.
pub(super) type SecretHeaders = Arc<[Header]>;

pub(super) fn secret_headers(engine: &Engine, all: &HeaderMap) -> SecretHeaders {
    all.iter()
        .filter(|(name, _)| !headers::is_routine(name))
        .filter(|(name, value)| {
            *name == AUTHORIZATION || engine.is_secret_header(name.as_str(), value.as_bytes())
        })
        .map(|(name, value)| Header { name: name.as_str().into(), value: value.as_bytes().into() })
        .collect()
}

/// Keeps what was used lately: when the current generation is full, the previous one goes.
#[derive(Default)]
pub(super) struct CredentialCache(Mutex<Generations>);

#[derive(Default)]
struct Generations {
    current: HashMap<SecretHeaders, Credentials>,
    previous: HashMap<SecretHeaders, Credentials>,
    bytes: usize,
}

impl CredentialCache {
    pub(super) fn get(&self, engine: &Engine, headers: &SecretHeaders) -> Option<Credentials> {
        if headers.is_empty() {
            return None;
        }
        let mut cache = self.0.lock();
        if let Some(credentials) = cache.current.get(headers) {
            return Some(credentials.clone());
        }
        let aged = cache.previous.remove(headers);
        drop(cache);
        let credentials = aged.unwrap_or_else(|| {
            engine.credentials(headers.iter().map(|it| (&*it.name, &*it.value)))
        });
        self.0.lock().insert(headers.clone(), credentials.clone());
        Some(credentials)
    }
}

impl Generations {
    fn insert(&mut self, headers: SecretHeaders, credentials: Credentials) {
        if self.bytes >= GENERATION_BYTES {
            (self.previous, self.bytes) = (std::mem::take(&mut self.current), 0);
        }
        self.bytes += headers.iter().map(|it| it.value.len().max(LEAST_BYTES)).sum::<usize>();
        self.current.insert(headers, credentials);
    }
}
