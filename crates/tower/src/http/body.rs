//! The reply's body.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::{Buf, Bytes};
use http_body::{Body, Frame, SizeHint};
use pin_project_lite::pin_project;
use tower::BoxError;

use super::ending::Ending;
use super::events::Events;
use super::reply::Reply;

pin_project! {
    /// A reply's body, cleaned.
    ///
    /// Its error is the inner body's, or a [`FrameTooLong`](crate::FrameTooLong).
    pub struct ResponseBody<B> {
        #[pin]
        kind: Kind<B>,
    }
}

pin_project! {
    #[project = KindProjection]
    enum Kind<B> {
        Untouched { #[pin] inner: B },
        Events { #[pin] inner: B, events: Box<Events> },
        Whole { bytes: Bytes, ending: Ending },
    }
}

impl<B> ResponseBody<B> {
    pub(super) fn untouched(inner: B) -> Self {
        Self { kind: Kind::Untouched { inner } }
    }

    pub(super) fn events(inner: B, reply: Reply) -> Self {
        Self { kind: Kind::Events { inner, events: Box::new(Events::new(reply)) } }
    }

    pub(super) fn whole(bytes: impl Into<Bytes>, ending: Ending) -> Self {
        Self { kind: Kind::Whole { bytes: bytes.into(), ending } }
    }

    /// Whether this is the stream of an HTTP+SSE session, on which a request's reply has yet to come.
    #[cfg(feature = "internal")]
    #[doc(hidden)]
    pub fn owes_reply(&self) -> bool {
        matches!(&self.kind, Kind::Events { events, .. } if events.owes_reply())
    }
}

/// An empty body, which middleware needs for replies of its own, as to a CORS preflight.
impl<B> Default for ResponseBody<B> {
    fn default() -> Self {
        Self::whole(Bytes::new(), Ending::Plain)
    }
}

impl<B: Body<Error: Into<BoxError>>> Body for ResponseBody<B> {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        match self.project().kind.project() {
            KindProjection::Untouched { inner } => inner
                .poll_frame(cx)
                .map_ok(|frame| frame.map_data(|mut data| data.copy_to_bytes(data.remaining())))
                .map_err(Into::into),
            KindProjection::Events { inner, events } => events.poll(inner, cx),
            KindProjection::Whole { bytes, ending } if bytes.is_empty() => ending.poll(cx),
            KindProjection::Whole { bytes, .. } => {
                Poll::Ready(Some(Ok(Frame::data(std::mem::take(bytes)))))
            }
        }
    }

    fn is_end_stream(&self) -> bool {
        match &self.kind {
            Kind::Untouched { inner } => inner.is_end_stream(),
            Kind::Events { events, .. } => events.is_over(),
            Kind::Whole { bytes, ending } => bytes.is_empty() && ending.is_over(),
        }
    }

    fn size_hint(&self) -> SizeHint {
        match &self.kind {
            Kind::Untouched { inner } => inner.size_hint(),
            // With a known length, HTTP/1.1 has no place for trailers.
            Kind::Whole { bytes, ending: Ending::Plain } => {
                SizeHint::with_exact(bytes.len() as u64)
            }
            Kind::Whole { .. } | Kind::Events { .. } => SizeHint::default(),
        }
    }
}

impl<B> fmt::Debug for ResponseBody<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ResponseBody").finish_non_exhaustive()
    }
}
