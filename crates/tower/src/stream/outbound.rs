//! The real writer, and the cleaned lines that wait for it.
//!
//! The server's writes go straight through. A task takes over only for what nobody else would
//! send: answers, notices, and lines that the real writer wasn't ready for.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Wake, Waker, ready};

use atomic_waker::AtomicWaker;
use bytes::{Buf, BytesMut};
use parking_lot::Mutex;
use tokio::io::AsyncWrite;
use tokio::sync::Notify;

use crate::frames::{Handle, Outgoing};

/// Whoever would add to a queue of this size waits instead.
const FULL_BYTES: usize = 64 * 1024;
/// A queue that a large frame grew past this is given back once it is empty.
const KEPT_BYTES: usize = 1024 * 1024;

type RealWriter = Pin<Box<dyn AsyncWrite + Send>>;

/// Who may wait for the real writer.
#[derive(Clone, Copy)]
pub(super) enum Waiter {
    Writer,
    Reader,
    Task,
}

/// A writer remembers only one waker, so it gets this one, which wakes them all.
#[derive(Default)]
struct Waiters([AtomicWaker; 3]);

impl Wake for Waiters {
    fn wake(self: Arc<Self>) {
        self.0.iter().for_each(AtomicWaker::wake);
    }
}

pub(super) struct Outbound {
    pub(super) handle: Handle,
    queue: Mutex<Queue>,
    waiters: Arc<Waiters>,
    waker: Waker,
    work: Notify,
    task: OnceLock<()>,
}

struct Queue {
    /// Gone once it has failed or been closed.
    writer: Result<RealWriter, Arc<io::Error>>,
    bytes: BytesMut,
    is_large: bool,
    is_abandoned: bool,
}

impl Outbound {
    pub(super) fn new(handle: Handle, writer: RealWriter) -> Arc<Self> {
        let waiters = Arc::new(Waiters::default());
        let queue = Queue {
            writer: Ok(writer),
            bytes: BytesMut::new(),
            is_large: false,
            is_abandoned: false,
        };
        Arc::new(Self {
            handle,
            queue: Mutex::new(queue),
            waker: waiters.clone().into(),
            waiters,
            work: Notify::new(),
            task: OnceLock::new(),
        })
    }

    /// Cleans a run of the server's frames and queues it, with any frames of mcp-hush's own.
    pub(super) fn send(&self, run: &[u8]) {
        let mut queue = self.queue.lock();
        let (outgoing, stderr) = self.handle.server_frames(run);
        match &outgoing {
            _ if queue.writer.is_err() => {}
            Outgoing::Unchanged => queue.bytes.extend_from_slice(run),
            Outgoing::Changed(changed) => queue.bytes.extend_from_slice(changed),
            Outgoing::Nothing(_) => {}
        }
        queue.is_large |= queue.bytes.len() > KEPT_BYTES;
        drop(queue);
        self.handle.write_stderr(&stderr);
    }

    /// Writes what the real writer takes now, and leaves the rest and any deadline to the task.
    pub(super) fn push(self: &Arc<Self>) {
        let written = self.queue.lock().poll_drain(&mut Context::from_waker(&self.waker));
        if written.is_pending() || self.handle.deadline().is_some() {
            self.wake_task();
        }
    }

    /// Ready once more may be queued.
    pub(super) fn poll_room(&self, waiter: Waiter, cx: &Context<'_>) -> Poll<io::Result<()>> {
        self.poll_as(waiter, cx, |queue, cx| {
            if queue.bytes.len() < FULL_BYTES {
                queue.poll_real(cx, |_, _| Poll::Ready(Ok(())))
            } else {
                queue.poll_drain(cx)
            }
        })
    }

    pub(super) fn poll_flush(&self, waiter: Waiter, cx: &Context<'_>) -> Poll<io::Result<()>> {
        self.poll_as(waiter, cx, |queue, cx| {
            ready!(queue.poll_drain(cx))?;
            queue.poll_real(cx, AsyncWrite::poll_flush)
        })
    }

    pub(super) fn poll_shutdown(&self, cx: &Context<'_>) -> Poll<io::Result<()>> {
        self.poll_as(Waiter::Writer, cx, |queue, cx| {
            ready!(queue.poll_drain(cx))?;
            queue.poll_real(cx, AsyncWrite::poll_shutdown)
        })
    }

    /// Delivers what is queued and then drops the real writer, so that the client sees the end.
    pub(super) fn abandon(self: &Arc<Self>) {
        self.queue.lock().is_abandoned = true;
        if self.poll_flush(Waiter::Writer, &Context::from_waker(Waker::noop())).is_ready() {
            self.close();
            self.work.notify_one();
        } else {
            self.wake_task();
        }
    }

    fn close(&self) {
        self.queue.lock().writer = Err(Arc::new(io::ErrorKind::BrokenPipe.into()));
        self.waker.wake_by_ref();
    }

    fn poll_as(
        &self,
        waiter: Waiter,
        cx: &Context<'_>,
        step: impl FnOnce(&mut Queue, &mut Context<'_>) -> Poll<io::Result<()>>,
    ) -> Poll<io::Result<()>> {
        self.waiters.0[waiter as usize].register(cx.waker());
        step(&mut self.queue.lock(), &mut Context::from_waker(&self.waker))
    }

    /// Has the task look for work.
    pub(super) fn wake_task(self: &Arc<Self>) {
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            self.task.get_or_init(|| drop(runtime.spawn(self.clone().run())));
        }
        self.work.notify_one();
    }

    async fn run(self: Arc<Self>) {
        loop {
            let is_last = self.queue.lock().is_abandoned;
            self.send(&[]);
            if poll_fn(|cx| self.poll_flush(Waiter::Task, cx)).await.is_err() {
                return;
            }
            match self.handle.deadline() {
                _ if is_last => return self.close(),
                Some(due) => drop(tokio::time::timeout_at(due.into(), self.work.notified()).await),
                None => self.work.notified().await,
            }
        }
    }
}

impl Queue {
    fn poll_drain(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let mut bytes = std::mem::take(&mut self.bytes);
        let drained = self.poll_real(cx, |mut writer, cx| {
            while !bytes.is_empty() {
                match ready!(writer.as_mut().poll_write(cx, &bytes))? {
                    0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                    written => bytes.advance(written),
                }
            }
            Poll::Ready(Ok(()))
        });
        if drained.is_pending() || !std::mem::take(&mut self.is_large) {
            self.bytes = bytes;
        }
        drained
    }

    /// Polls the real writer. Its first error is kept, since the task may be the one to meet it.
    fn poll_real(
        &mut self,
        cx: &mut Context<'_>,
        step: impl FnOnce(
            Pin<&mut (dyn AsyncWrite + Send + 'static)>,
            &mut Context<'_>,
        ) -> Poll<io::Result<()>>,
    ) -> Poll<io::Result<()>> {
        if let Ok(writer) = &mut self.writer
            && let Err(error) = ready!(step(writer.as_mut(), cx))
        {
            self.writer = Err(Arc::new(error));
            cx.waker().wake_by_ref();
        }
        Poll::Ready(
            self.writer
                .as_ref()
                .map(drop)
                .map_err(|error| io::Error::new(error.kind(), error.clone())),
        )
    }
}
