//! How a reply's body ends: plainly, with trailers, or with an error.

use std::task::{Context, Poll};

use bytes::Bytes;
use http::HeaderMap;
use http_body::Frame;
use tower::BoxError;

/// What follows a body's last data.
pub(super) enum Ending {
    Plain,
    Trailers(Box<HeaderMap>),
    Failure { error: BoxError, has_yielded: bool },
}

impl Ending {
    pub(super) fn failure(error: impl Into<BoxError>) -> Self {
        Self::Failure { error: error.into(), has_yielded: false }
    }

    /// Tells a body's data from its end.
    pub(super) fn split<D>(
        polled: Option<Result<Frame<D>, impl Into<BoxError>>>,
    ) -> Result<D, Self> {
        polled.ok_or(Self::Plain)?.map_err(Self::failure)?.into_data().map_err(|frame| {
            frame.into_trailers().map_or(Self::Plain, |trailers| Self::Trailers(trailers.into()))
        })
    }

    pub(super) fn is_over(&self) -> bool {
        matches!(self, Self::Plain)
    }

    pub(super) fn poll(
        &mut self,
        cx: &Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        match std::mem::replace(self, Self::Plain) {
            Self::Plain => Poll::Ready(None),
            Self::Trailers(trailers) => Poll::Ready(Some(Ok(Frame::trailers(*trailers)))),
            // On an error hyper discards what it has buffered, so it first gets a turn to send it.
            Self::Failure { error, has_yielded: false } => {
                *self = Self::Failure { error, has_yielded: true };
                cx.waker().wake_by_ref();
                Poll::Pending
            }
            Self::Failure { error, .. } => Poll::Ready(Some(Err(error))),
        }
    }
}
