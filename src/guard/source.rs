//! One of the server's outputs, which a grandchild may hold open after the server has exited.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::platform::{self, Pipe, PipeEnd, Received};

/// After the server's exit, how long in all to wait on an empty pipe for a child's last output.
/// On Windows a pipe also looks empty while the thread that reads it waits for its turn.
const GRACE: Duration = Duration::from_millis(if cfg!(windows) { 1000 } else { 100 });
/// More than a pipe can hold, so what comes after this many bytes isn't the server's.
const MOST_AFTER_EXIT: usize = 4 * 1024 * 1024;

pub(crate) struct Source {
    pipe: Pipe,
    waker: SourceWaker,
    grace: Duration,
    allowance: usize,
}

/// Wakes the thread that waits on a [`Source`].
#[derive(Clone)]
pub(crate) struct SourceWaker {
    pipe: Arc<platform::Waker>,
    has_exited: Arc<AtomicBool>,
}

impl SourceWaker {
    pub(crate) fn wake(&self) {
        self.pipe.wake();
    }

    /// Has the source end once it has given all that the server wrote.
    pub(crate) fn announce_exit(&self) {
        self.has_exited.store(true, Ordering::Release);
        self.wake();
    }
}

impl Source {
    pub(crate) fn new(end: impl Into<PipeEnd>) -> io::Result<(Self, SourceWaker)> {
        let (pipe, waker) = Pipe::new(end.into())?;
        let waker = SourceWaker { pipe: Arc::new(waker), has_exited: Arc::default() };
        Ok((Self { pipe, waker: waker.clone(), grace: GRACE, allowance: MOST_AFTER_EXIT }, waker))
    }

    pub(crate) fn widen(&self) {
        self.pipe.widen();
    }

    pub(crate) fn read(&mut self, buffer: &mut [u8], deadline: Option<Instant>) -> Received {
        if !self.waker.has_exited.load(Ordering::Acquire) {
            let timeout =
                deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            return self.pipe.read(buffer, timeout);
        }
        let start = Instant::now();
        let (received, has_waited) =
            (self.pipe.read(buffer, Some(self.grace)), !self.grace.is_zero());
        self.grace = self.grace.saturating_sub(start.elapsed());
        match received {
            Received::Bytes(count) if count <= self.allowance => {
                self.allowance -= count;
                received
            }
            Received::Nothing if has_waited => received,
            _ => Received::End,
        }
    }
}
