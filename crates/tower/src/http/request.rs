//! The request's body, which is copied as the inner service reads it.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use http_body::{Body, Frame, SizeHint};
use pin_project_lite::pin_project;
use tower::BoxError;

use super::body_copy::BodyCopy;

pin_project! {
    /// A request's body, unchanged. The layer reads nothing that the inner service doesn't, so a
    /// request that is refused by its headers costs no memory.
    ///
    /// Its error is the inner body's, or says why the layer can't read an MCP request: it is longer
    /// than both 4 MiB and `limits.frame_bytes`, or it is compressed and isn't gzip or deflate of up
    /// to 4 MiB. The server could otherwise log secrets that the layer hasn't learned.
    pub struct RequestBody<B> {
        #[pin]
        inner: B,
        copy: Option<BodyCopy>,
    }
}

impl<B> RequestBody<B> {
    pub(super) fn new(inner: B, copy: Option<BodyCopy>) -> Self {
        Self { inner, copy }
    }
}

impl<B: Body<Data = Bytes, Error: Into<BoxError>>> Body for RequestBody<B> {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let mut this = self.project();
        let frame = ready!(this.inner.as_mut().poll_frame(cx)).transpose().map_err(Into::into)?;
        let chunk = frame.as_ref().and_then(Frame::data_ref);
        if let Some(chunk) = chunk
            && let Some(copy) = this.copy.take()
        {
            *this.copy = copy.add(chunk)?;
        }
        // The session must know the request before the inner service can act on its last chunk.
        if let Some(copy) = this.copy.take_if(|_| chunk.is_none() || this.inner.is_end_stream()) {
            copy.finish()?;
        }
        Poll::Ready(frame.map(Ok))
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
