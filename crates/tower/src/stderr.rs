//! A queue in front of stderr, since some clients never read it, and no frame may wait for them.

#![cfg_attr(not(feature = "internal"), allow(unreachable_pub))]

use std::io::{self, Write};
use std::sync::{LazyLock, Once};
use std::time::Duration;
use std::{fmt, thread};

use parking_lot::{Condvar, Mutex};

const MOST_BYTES: usize = 1024 * 1024;

/// Whole lines that wait to be written. What doesn't fit is dropped and counted.
#[derive(Default)]
pub struct StderrQueue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    lines: Vec<u8>,
    dropped: usize,
    is_closed: bool,
}

impl StderrQueue {
    /// Adds lines, and returns how many were dropped instead. A full queue is waited on for
    /// `patience`, and then not again until it has been taken.
    pub fn offer(&self, lines: &[u8], patience: Duration) -> usize {
        let is_full = |state: &mut State| {
            !state.lines.is_empty() && state.lines.len() + lines.len() > MOST_BYTES
        };
        let mut state = self.state.lock();
        if state.dropped == 0 {
            self.changed.wait_while_for(&mut state, is_full, patience);
        }
        if is_full(&mut state) {
            let count = memchr::memchr_iter(b'\n', lines).count();
            state.dropped += count;
            return count;
        }
        state.lines.extend_from_slice(lines);
        self.changed.notify_all();
        0
    }

    /// Takes the waiting lines, and after them a count of those that didn't fit.
    pub fn take(&self) -> Vec<u8> {
        let mut state = self.state.lock();
        let mut lines = std::mem::take(&mut state.lines);
        if let count @ 1.. = std::mem::take(&mut state.dropped) {
            lines.extend(
                format!("mcp-hush: {count} lines of stdout dropped: stderr wasn't read\n").bytes(),
            );
        }
        self.changed.notify_all();
        lines
    }

    /// Like [`take`](Self::take), but waits for lines. Nothing once the queue is closed and empty.
    pub fn wait(&self) -> Option<Vec<u8>> {
        self.changed
            .wait_while(&mut self.state.lock(), |state| state.lines.is_empty() && !state.is_closed);
        Some(self.take()).filter(|lines| !lines.is_empty())
    }

    /// The share of its room that is taken, from 0 to about 1.
    #[cfg(feature = "internal")]
    pub fn load(&self) -> f32 {
        self.state.lock().lines.len() as f32 / MOST_BYTES as f32
    }

    /// Lets [`wait`](Self::wait) return once all has been taken.
    #[cfg(feature = "internal")]
    pub fn close(&self) {
        self.state.lock().is_closed = true;
        self.changed.notify_all();
    }
}

impl fmt::Debug for StderrQueue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StderrQueue").finish_non_exhaustive()
    }
}

/// Writes to the process's stderr without ever waiting for it. Returns how many lines were dropped.
pub(crate) fn offer(lines: &[u8]) -> usize {
    static QUEUE: LazyLock<StderrQueue> = LazyLock::new(StderrQueue::default);
    static WRITER: Once = Once::new();
    WRITER.call_once(|| {
        let write =
            || std::iter::from_fn(|| QUEUE.wait()).try_for_each(|it| io::stderr().write_all(&it));
        // Without the thread the queue fills up, and the rest counts as dropped.
        let _ = thread::Builder::new().name("mcp-hush stderr".into()).spawn(write);
    });
    QUEUE.offer(lines, Duration::ZERO)
}
