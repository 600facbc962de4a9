//! The half that the server writes its frames to.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::{fmt, io};

use tokio::io::AsyncWrite;

use super::outbound::{Outbound, Waiter};
use crate::lines::LineBuffer;

/// Cleans each line once it is whole. A flush waits until every whole line has reached the real
/// writer; a last line without a newline is sent on shutdown or drop.
pub struct Writer {
    lines: LineBuffer,
    outbound: Arc<Outbound>,
}

impl Writer {
    pub(super) fn new(outbound: Arc<Outbound>) -> Self {
        Self { lines: LineBuffer::default(), outbound }
    }

    fn send_rest(&mut self) {
        self.outbound.handle.close();
        self.outbound.send(self.lines.rest());
    }
}

impl AsyncWrite for Writer {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        chunk: &[u8],
    ) -> Poll<io::Result<usize>> {
        let Self { lines, outbound } = self.get_mut();
        ready!(outbound.poll_room(Waiter::Writer, cx))?;
        let spare = lines.spare()?;
        let count = chunk.len().min(spare.len());
        spare[..count].copy_from_slice(&chunk[..count]);
        let run = lines.commit(count, outbound.handle.frame_bytes());
        if !run.is_empty() {
            outbound.send(run);
            outbound.push();
        }
        if let Err(error) = lines.check() {
            // The client must see the connection end, or it would wait for the frame for ever.
            outbound.abandon();
            return Poll::Ready(Err(error.into()));
        }
        Poll::Ready(Ok(count))
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.outbound.poll_flush(Waiter::Writer, cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.send_rest();
        self.outbound.poll_shutdown(cx)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.send_rest();
        self.outbound.abandon();
    }
}

impl fmt::Debug for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").finish_non_exhaustive()
    }
}
