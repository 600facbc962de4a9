//! Lines for stderr that don't come from the server's: stray stdout, and mcp-hush's own messages.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use mcp_hush_tower::{Hush, StderrQueue};

use super::source::Bell;
use crate::terminal;

/// A full queue is waited on this long, once, so that a burst isn't lost on a client that reads.
const PATIENCE: Duration = Duration::from_millis(200);

pub(crate) struct Aside {
    queue: StderrQueue,
    bell: Option<Bell>,
    hush: Hush,
    /// Counts the writes to the console, to tell a slow reader from none.
    writes: AtomicU64,
}

impl Aside {
    /// `bell` wakes the thread that writes stderr, if that waits on a server.
    pub(super) fn new(hush: &Hush, bell: Option<Bell>) -> Self {
        Self { queue: StderrQueue::default(), bell, hush: hush.clone(), writes: AtomicU64::new(0) }
    }

    pub(crate) fn say(&self, message: impl Display) {
        self.offer(format!("mcp-hush: {}\n", terminal::printable(&message.to_string())).as_bytes());
    }

    pub(super) fn offer(&self, lines: &[u8]) {
        self.hush.count_unread(self.queue.offer(lines, PATIENCE));
        self.bell.iter().for_each(Bell::ring);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.queue.load() == 0.0
    }

    /// Whether the next burst might not fit.
    pub(super) fn is_filling(&self) -> bool {
        self.queue.load() > 0.25
    }

    pub(super) fn take(&self) -> Vec<u8> {
        self.queue.take()
    }

    pub(super) fn wait(&self) -> Option<Vec<u8>> {
        self.queue.wait()
    }

    pub(crate) fn close(&self) {
        self.queue.close();
    }

    pub(super) fn note_write(&self) {
        self.writes.fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) fn writes(&self) -> u64 {
        self.writes.load(Ordering::Relaxed)
    }
}
