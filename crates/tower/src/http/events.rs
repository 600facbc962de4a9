//! Drives the filter of an event stream: the inner body's chunks, the notice's timer, the end.

use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::{Buf, Bytes};
use http_body::{Body, Frame};
use tokio::time::Sleep;
use tower::BoxError;

use super::ending::Ending;
use super::reply::Reply;
use super::sse::Filter;
use crate::{FrameTooLong, now};

/// After this many chunks that gave nothing to send, other tasks get their turn.
const CHUNKS_PER_POLL: usize = 64;

pub(super) struct Events {
    reply: Reply,
    filter: Filter,
    timer: Option<Pin<Box<Sleep>>>,
    ending: Option<Ending>,
}

impl Events {
    pub(super) fn new(reply: Reply) -> Self {
        Self { reply, filter: Filter::default(), timer: None, ending: None }
    }

    pub(super) fn is_over(&self) -> bool {
        self.filter.out.is_empty() && self.ending.as_ref().is_some_and(Ending::is_over)
    }

    #[cfg(feature = "internal")]
    pub(super) fn owes_reply(&self) -> bool {
        self.reply.owes_reply()
    }

    pub(super) fn poll<B: Body<Error: Into<BoxError>>>(
        &mut self,
        mut inner: Pin<&mut B>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        for _ in 0..CHUNKS_PER_POLL {
            if self.ending.is_none() && self.reply.deadline().is_some_and(|due| due <= now()) {
                self.filter.flush(&mut self.reply);
            }
            if !self.filter.out.is_empty() {
                let out = std::mem::take(&mut self.filter.out);
                return Poll::Ready(Some(Ok(Frame::data(out.into()))));
            }
            if let Some(ending) = &mut self.ending {
                return ending.poll(cx);
            }
            match inner.as_mut().poll_frame(cx) {
                Poll::Ready(polled) => self.take(Ending::split(polled)),
                Poll::Pending if self.poll_timer(cx).is_ready() => {}
                Poll::Pending => return Poll::Pending,
            }
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    }

    fn take(&mut self, polled: Result<impl Buf, Ending>) {
        let (filter, reply) = (&mut self.filter, &mut self.reply);
        let outcome = match polled {
            Ok(mut data) => {
                filter.push(&data.copy_to_bytes(data.remaining()), reply).map(|()| None)
            }
            Err(failure @ Ending::Failure { .. }) => Ok(Some(failure)),
            Err(ending) => filter.finish(reply).map(|()| Some(ending)),
        };
        self.ending = outcome.unwrap_or_else(|error: FrameTooLong| {
            reply.warn(&error.to_string());
            Some(Ending::failure(error))
        });
        if self.ending.is_some() {
            filter.flush(reply);
        }
    }

    /// Ready once the notice is due. Outside tokio it waits for the next chunk instead.
    fn poll_timer(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        let due = self.reply.deadline().filter(|_| tokio::runtime::Handle::try_current().is_ok());
        let Some(due) = due.map(tokio::time::Instant::from_std) else { return Poll::Pending };
        self.timer.take_if(|timer| timer.deadline() != due);
        self.timer.get_or_insert_with(|| Box::pin(tokio::time::sleep_until(due))).as_mut().poll(cx)
    }
}
