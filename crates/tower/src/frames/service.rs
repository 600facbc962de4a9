//! The service that cleans frames on their way to another.

use std::task::{Context, Poll};

use tower::Service;

use super::{Frames, Handle, Outcome, Outgoing, ResponseFuture};

/// Cleans each run of frames, and passes on what is left. Clones belong to the same connection.
#[derive(Clone, Debug)]
pub struct HushService<S> {
    inner: S,
    handle: Handle,
}

impl<S> HushService<S> {
    pub(super) fn new(inner: S, handle: Handle) -> Self {
        Self { inner, handle }
    }

    /// The service that gets the cleaned frames.
    pub fn into_inner(self) -> S {
        self.inner
    }
}

impl<S: Service<F>, F: Frames> Service<F> for HushService<S> {
    type Response = Outcome<S::Response>;
    type Error = S::Error;
    type Future = ResponseFuture<S::Future>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, frames: F) -> Self::Future {
        let (outgoing, stderr) = self.handle.server_frames(frames.as_ref());
        self.handle.write_stderr(&stderr);
        match outgoing {
            Outgoing::Unchanged => ResponseFuture::sending(self.inner.call(frames)),
            Outgoing::Changed(run) => ResponseFuture::sending(self.inner.call(F::from_bytes(run))),
            Outgoing::Nothing(reason) => ResponseFuture::nothing(reason),
        }
    }
}
