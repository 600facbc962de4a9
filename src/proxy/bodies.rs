//! What the proxy adds to bodies: limits on a request's, and an end for a stream that has none.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;
use std::{error, fmt};

use bytes::Bytes;
use http_body::{Body, Frame, SizeHint};
use mcp_hush_tower::FrameTooLong;
use mcp_hush_tower::http::ResponseBody;
use tokio::sync::watch;
use tokio::time::{Sleep, sleep};
use tower::BoxError;

/// How long a request's body may pause.
const STALL: Duration = Duration::from_secs(60);

type Polled = Poll<Option<Result<Frame<Bytes>, BoxError>>>;

/// Why a request's body was given up.
#[derive(Debug)]
pub(super) enum BadUpload {
    TooLong(usize),
    /// With the layer's reason.
    Undecodable(BoxError),
    Stalled,
    Broken,
}

impl fmt::Display for BadUpload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong(limit) => {
                write!(f, "the request is longer than limits.frame_bytes, {limit} bytes")
            }
            Self::Undecodable(reason) => reason.fmt(f),
            Self::Stalled => write!(f, "the request's body paused for {} s", STALL.as_secs()),
            Self::Broken => f.write_str("the request's body is malformed or incomplete"),
        }
    }
}

impl error::Error for BadUpload {}

/// Takes the error of the layer's body, which is the client's connection's or the layer's own.
impl From<BoxError> for BadUpload {
    fn from(error: BoxError) -> Self {
        match error.downcast_ref::<FrameTooLong>() {
            Some(too_long) => Self::TooLong(too_long.limit),
            None if error.is::<hyper::Error>() => Self::Broken,
            None => Self::Undecodable(error),
        }
    }
}

/// A request's body on its way upstream.
pub(super) struct Upload<B> {
    inner: B,
    limit: usize,
    length: usize,
    pause: Option<Pin<Box<Sleep>>>,
}

impl<B: Body> Upload<B> {
    pub(super) fn new(inner: B, limit: usize) -> Result<Self, BadUpload> {
        if inner.size_hint().lower() > limit as u64 {
            return Err(BadUpload::TooLong(limit));
        }
        Ok(Self { inner, limit, length: 0, pause: None })
    }
}

impl<B: Body<Data = Bytes, Error = BoxError> + Unpin> Body for Upload<B> {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Polled {
        let Poll::Ready(frame) = Pin::new(&mut self.inner).poll_frame(cx) else {
            let pause = self.pause.get_or_insert_with(|| Box::pin(sleep(STALL)));
            return pause.as_mut().poll(cx).map(|()| Some(Err(BadUpload::Stalled.into())));
        };
        self.pause = None;
        Poll::Ready(frame.map(|frame| {
            let frame = frame.map_err(BadUpload::from)?;
            self.length += frame.data_ref().map_or(0, Bytes::len);
            if self.length > self.limit {
                Err(BadUpload::TooLong(self.limit).into())
            } else {
                Ok(frame)
            }
        }))
    }

    fn is_end_stream(&self) -> bool {
        self.inner.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.inner.size_hint()
    }
}

/// A reply's body on its way to the client.
pub(super) struct Download<B> {
    inner: ResponseBody<B>,
    /// For a stream that only listens, and so would never end: ready when the proxy is stopping.
    stop: Option<Pin<Box<dyn Future<Output = ()> + Send>>>,
    is_stopping: bool,
    /// An error is put off by one turn, as each write is. On an error hyper discards what it has yet
    /// to write, which may be whole events.
    error: Option<BoxError>,
}

impl<B> Download<B> {
    pub(super) fn new(inner: ResponseBody<B>, stopping: Option<watch::Receiver<bool>>) -> Self {
        let stop = stopping
            .map(|mut it| Box::pin(async move { drop(it.wait_for(|stop| *stop).await) }) as _);
        Self { inner, stop, is_stopping: false, error: None }
    }
}

impl<B: Body<Error: Into<BoxError>> + Unpin> Body for Download<B> {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Polled {
        if let Some(error) = self.error.take() {
            return Poll::Ready(Some(Err(error)));
        }
        match Pin::new(&mut self.inner).poll_frame(cx) {
            Poll::Ready(Some(Err(error))) => {
                self.error = Some(error);
                cx.waker().wake_by_ref();
                return Poll::Pending;
            }
            Poll::Ready(frame) => return Poll::Ready(frame),
            Poll::Pending => {}
        }
        self.is_stopping |= self.stop.take_if(|stop| stop.as_mut().poll(cx).is_ready()).is_some();
        // The layer passes on whole events only, so the stream ends between two.
        if self.is_stopping && !self.inner.owes_reply() { Poll::Ready(None) } else { Poll::Pending }
    }

    fn is_end_stream(&self) -> bool {
        self.error.is_none() && self.inner.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.inner.size_hint()
    }
}

#[cfg(test)]
mod tests {
    use futures_util::{StreamExt, stream};
    use http_body_util::{BodyExt, StreamBody};
    use tokio::time::Instant;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn an_upload_may_be_slow_but_not_stall() {
        let slow = stream::iter(0..3).then(|_| async {
            sleep(STALL / 2).await;
            Ok::<_, BoxError>(Frame::data(Bytes::from("a")))
        });
        let body = StreamBody::new(Box::pin(slow.chain(stream::pending())));
        let start = Instant::now();
        let error = Upload::new(body, 10).unwrap().collect().await.unwrap_err();
        assert!(matches!(error.downcast_ref(), Some(BadUpload::Stalled)));
        assert_eq!(start.elapsed(), STALL / 2 * 3 + STALL);
    }
}
