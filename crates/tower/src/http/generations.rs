//! A bounded table, by a request's secret headers, that keeps what was used lately.

use std::sync::Arc;

use foldhash::HashMap;

use crate::all_clients::Header;

/// A shorter header counts as this long, since what is kept for it isn't small.
const LEAST_BYTES: usize = 512;

/// When the current generation's headers add up to `BYTES`, the previous generation goes.
pub(super) struct Generations<V, const BYTES: usize> {
    current: HashMap<Arc<[Header]>, V>,
    previous: HashMap<Arc<[Header]>, V>,
    bytes: usize,
}

impl<V, const BYTES: usize> Default for Generations<V, BYTES> {
    fn default() -> Self {
        Self { current: HashMap::default(), previous: HashMap::default(), bytes: 0 }
    }
}

impl<V: Clone, const BYTES: usize> Generations<V, BYTES> {
    pub(super) fn get(&mut self, headers: &Arc<[Header]>) -> Option<V> {
        self.current.get(headers).cloned().or_else(|| {
            let value = self.previous.get(headers)?.clone();
            self.insert(headers.clone(), value.clone());
            Some(value)
        })
    }

    pub(super) fn insert(&mut self, headers: Arc<[Header]>, value: V) {
        if self.bytes >= BYTES {
            std::mem::swap(&mut self.current, &mut self.previous);
            self.current.clear();
            self.bytes = 0;
        }
        let bytes: usize = headers.iter().map(|it| it.value.len().max(LEAST_BYTES)).sum();
        if self.current.insert(headers, value).is_none() {
            self.bytes += bytes;
        }
    }
}
