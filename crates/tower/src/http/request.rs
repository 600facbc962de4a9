//! The request's body, which is copied as the inner service reads it.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use http_body::{Body, Frame, SizeHint};
use pin_project_lite::pin_project;

use super::inbound::Listener;

pin_project! {
    /// A request's body, unchanged. The layer reads nothing that the inner service doesn't, so a
    /// request that is refused by its headers costs no memory.
    pub struct RequestBody<B> {
        #[pin]
        inner: B,
        listener: Option<Listener>,
    }
}

impl<B> RequestBody<B> {
    pub(super) fn new(inner: B, listener: Option<Listener>) -> Self {
        Self { inner, listener }
    }
}

impl<B: Body<Data = Bytes>> Body for RequestBody<B> {
    type Data = Bytes;
    type Error = B::Error;

    fn poll_frame(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, B::Error>>> {
        let mut this = self.project();
        let polled = ready!(this.inner.as_mut().poll_frame(cx));
        let chunk = polled.as_ref().and_then(|frame| frame.as_ref().ok()?.data_ref());
        let goes_on = chunk.zip(this.listener.as_mut()).is_some_and(|(chunk, it)| it.add(chunk));
        // The session must know the request before the inner service can act on its last chunk.
        if !goes_on || this.inner.is_end_stream() {
            *this.listener = None;
        }
        Poll::Ready(polled)
    }

    fn is_end_stream(&self) -> bool {
        self.inner.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.inner.size_hint()
    }
}

impl<B> fmt::Debug for RequestBody<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RequestBody").finish_non_exhaustive()
    }
}
