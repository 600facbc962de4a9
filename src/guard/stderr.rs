//! Lines for stderr that don't come from the server's: stray stdout, and mcp-hush's own messages.

use std::fmt::Display;
use std::io::Write;
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use mcp_hush_tower::{Hush, StderrQueue};
use parking_lot::Mutex;

use super::source::SourceWaker;
use crate::platform::Standard;
use crate::terminal;

/// How long a client that may never read stderr is waited for: once when the queue is full, so
/// that a burst isn't lost, and at the exit.
const PATIENCE: Duration = Duration::from_millis(200);
/// At the end, a console that has taken nothing for this long is given up.
const STALL: Duration = Duration::from_secs(2);

/// The library's queue, emptied by the thread that relays the server's stderr.
pub(crate) struct QueuedStderr {
    pub(super) queue: StderrQueue,
    /// Set if that thread waits on a server.
    pub(super) waker: OnceLock<SourceWaker>,
    hush: Hush,
    last_write: Mutex<Instant>,
}

impl QueuedStderr {
    pub(super) fn new(hush: &Hush) -> Self {
        let (queue, waker) = Default::default();
        Self { queue, waker, hush: hush.clone(), last_write: Instant::now().into() }
    }

    pub(crate) fn say(&self, message: impl Display) {
        self.offer(format!("mcp-hush: {}\n", terminal::printable(&message.to_string())).as_bytes());
    }

    pub(super) fn offer(&self, lines: &[u8]) {
        self.hush.count_unread(self.queue.offer(lines, PATIENCE));
        self.waker.get().into_iter().for_each(SourceWaker::wake);
    }

    /// Lets the thread that writes the queue end once it is empty.
    pub(crate) fn close(&self) {
        self.queue.close();
    }

    /// Notes that the console has taken some text, to tell a slow reader from none.
    pub(super) fn note_write(&self) {
        *self.last_write.lock() = Instant::now();
    }

    /// Whether a wait for the console that began at `start` should be given up.
    pub(crate) fn has_stalled(&self, start: Instant) -> bool {
        start.max(*self.last_write.lock()).elapsed() >= STALL
    }

    /// Writes what has been queued since that thread ended.
    pub(super) fn write_rest(&self) {
        let lines = self.queue.take();
        if !lines.is_empty() {
            let (done, wait) = mpsc::channel();
            let write = move || done.send(Standard::Error.write_all(&lines));
            let _ = thread::Builder::new().spawn(write);
            let _ = wait.recv_timeout(PATIENCE);
        }
    }
}
