//! The half that the server reads the client's frames from.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::{fmt, io};

use bytes::{Buf, BytesMut};
use pin_project_lite::pin_project;
use tokio::io::{AsyncRead, ReadBuf};

use super::outbound::{Outbound, Waiter};
use crate::lines::LineBuffer;

pin_project! {
    /// Gives the server each of the client's lines once it is whole and has been noted.
    /// Reads are cancel-safe.
    pub struct Reader<R> {
        #[pin]
        inner: R,
        lines: LineBuffer,
        // Lines that have been noted, and that the server has yet to read.
        waiting: BytesMut,
        has_answered: bool,
        outbound: Arc<Outbound>,
    }
}

impl<R> Reader<R> {
    pub(super) fn new(inner: R, outbound: Arc<Outbound>) -> Self {
        Self {
            inner,
            lines: LineBuffer::default(),
            waiting: BytesMut::new(),
            has_answered: false,
            outbound,
        }
    }
}

impl<R: AsyncRead> AsyncRead for Reader<R> {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        out: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let mut this = self.project();
        while this.waiting.is_empty() && out.remaining() > 0 {
            if *this.has_answered {
                // Answers that the client doesn't read must not pile up. A failed writer is for the
                // server's next write to report.
                let _ = ready!(this.outbound.poll_room(Waiter::Reader, cx));
                *this.has_answered = false;
            }
            let mut spare = ReadBuf::new(this.lines.spare()?);
            ready!(this.inner.as_mut().poll_read(cx, &mut spare))?;
            let (count, handle) = (spare.filled().len(), &this.outbound.handle);
            let run = if count == 0 {
                this.lines.rest()
            } else {
                this.lines.commit(count, handle.frame_bytes())
            };
            let forwarded = handle.client_frames(run);
            this.waiting.extend_from_slice(&forwarded);
            if forwarded.len() < run.len() {
                this.outbound.send(&[]);
                this.outbound.push();
                this.outbound.wake_task();
                *this.has_answered = true;
            }
            if count == 0 {
                break;
            }
        }
        let count = this.waiting.len().min(out.remaining());
        out.put_slice(&this.waiting[..count]);
        this.waiting.advance(count);
        if this.waiting.is_empty() {
            *this.waiting = BytesMut::new();
        }
        Poll::Ready(Ok(()))
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}
