//! Lines for stderr that don't come from the server's: stray stdout, and mcp-hush's own messages.
//!
//! They are queued, because whoever has them must not wait for a client that never reads stderr.

use std::fmt::Display;
use std::time::Duration;

use mcp_hush_tower::{Change, Channel, Hush, Reason};
use parking_lot::{Condvar, Mutex};

use super::source::Bell;
use crate::terminal;

const MOST_BYTES: usize = 1024 * 1024;
/// A full queue is waited on this long, once, so that a burst isn't lost on a client that reads.
const PATIENCE: Duration = Duration::from_millis(200);

pub(super) struct Aside {
    queue: Mutex<Queue>,
    changed: Condvar,
    bell: Bell,
    hush: Hush,
}

#[derive(Default)]
struct Queue {
    lines: Vec<u8>,
    dropped: usize,
    is_closed: bool,
    /// Counts the writes to stderr, to tell a slow reader from none.
    writes: u64,
}

impl Aside {
    /// `bell` wakes the thread that writes stderr.
    pub(super) fn new(hush: &Hush, bell: Bell) -> Self {
        Self { queue: Mutex::default(), changed: Condvar::new(), bell, hush: hush.clone() }
    }

    pub(super) fn say(&self, message: impl Display) {
        self.offer(format!("mcp-hush: {}\n", terminal::printable(&message.to_string())).as_bytes());
    }

    pub(super) fn offer(&self, lines: &[u8]) {
        let is_full = |queue: &mut Queue| {
            !queue.lines.is_empty() && queue.lines.len() + lines.len() > MOST_BYTES
        };
        let mut queue = self.queue.lock();
        if queue.dropped == 0 {
            self.changed.wait_while_for(&mut queue, is_full, PATIENCE);
        }
        if is_full(&mut queue) {
            let count = memchr::memchr_iter(b'\n', lines).count();
            queue.dropped += count;
            drop(queue);
            self.hush.with_engine(|engine| {
                (0..count)
                    .for_each(|_| engine.report(Channel::Stray, Change::Dropped(Reason::Unread)));
            });
        } else {
            queue.lines.extend_from_slice(lines);
            drop(queue);
            self.changed.notify_all();
            self.bell.ring();
        }
    }

    /// Takes the waiting lines, and after them a count of those that didn't fit.
    pub(super) fn take(&self) -> Vec<u8> {
        let mut queue = self.queue.lock();
        let mut lines = std::mem::take(&mut queue.lines);
        if let count @ 1.. = std::mem::take(&mut queue.dropped) {
            lines.extend(
                format!("mcp-hush: {count} lines of stdout dropped: stderr wasn't read\n").bytes(),
            );
        }
        self.changed.notify_all();
        lines
    }

    /// Like [`take`](Self::take), but waits for lines. Nothing once the queue is closed and empty.
    pub(super) fn wait(&self) -> Option<Vec<u8>> {
        self.changed
            .wait_while(&mut self.queue.lock(), |queue| queue.lines.is_empty() && !queue.is_closed);
        Some(self.take()).filter(|lines| !lines.is_empty())
    }

    pub(super) fn close(&self) {
        self.queue.lock().is_closed = true;
        self.changed.notify_all();
    }

    pub(super) fn note_write(&self) {
        self.queue.lock().writes += 1;
    }

    pub(super) fn writes(&self) -> u64 {
        self.queue.lock().writes
    }
}
