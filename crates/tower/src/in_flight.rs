//! A request's place among those of [all clients](crate::all_clients).

use std::sync::atomic::{AtomicUsize, Ordering};

use bytes::Bytes;

use crate::Hush;
use crate::all_clients::Part;

/// A connection that never goes quiet lets go of its frames when they add up to this.
const FULL_BYTES: usize = 8 * 1024 * 1024;

/// Keeps what it is given known until it is dropped, and for a while after.
#[derive(Debug)]
pub(crate) struct InFlight {
    hush: Hush,
    number: u64,
    bytes: AtomicUsize,
}

impl InFlight {
    pub(crate) fn new(hush: &Hush) -> Option<Self> {
        let number = hush.all_clients().begin()?;
        Some(Self { hush: hush.clone(), number, bytes: AtomicUsize::new(0) })
    }

    pub(crate) fn add_frame(&self, frame: Bytes) {
        self.bytes.fetch_add(size_of::<Part>() + frame.len(), Ordering::Relaxed);
        self.add(Part::Frame(frame));
    }

    pub(crate) fn add(&self, part: Part) {
        self.hush.all_clients().add(&self.hush.engine_recursive(), self.number, part);
    }

    pub(crate) fn is_full(&self) -> bool {
        self.bytes.load(Ordering::Relaxed) >= FULL_BYTES
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        self.hush.all_clients().end(self.number);
    }
}
