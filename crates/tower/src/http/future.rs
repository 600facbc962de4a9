//! The reply's future, which chooses how its body is cleaned.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use http::Response;
use http_body::Body;
use pin_project_lite::pin_project;
use tower::BoxError;

use super::ResponseBody;
use super::buffering::{Buffering, withhold};
use super::exchange::Exchange;
use super::headers::{self, Coding, Format};

const ENCODED: &str = "a reply was compressed, so it couldn't be examined and was withheld; \
                       turn compression off in the server, or move it outside mcp-hush";

pin_project! {
    /// The future of [`HttpService`](super::HttpService).
    pub struct ResponseFuture<F, B> {
        #[pin]
        inner: F,
        exchange: Option<Exchange>,
        #[pin]
        whole: Option<B>,
        buffering: Option<Box<Buffering>>,
    }
}

impl<F, B> ResponseFuture<F, B> {
    pub(super) fn new(inner: F, exchange: Exchange) -> Self {
        Self { inner, exchange: Some(exchange), whole: None, buffering: None }
    }
}

impl<F, B, E> Future for ResponseFuture<F, B>
where
    F: Future<Output = Result<Response<B>, E>>,
    B: Body<Error: Into<BoxError>>,
{
    type Output = Result<Response<ResponseBody<B>>, E>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        const DONE: &str = "a future is not polled after it has finished";
        let mut this = self.project();
        if this.buffering.is_none() {
            let result = ready!(this.inner.poll(cx));
            let exchange = this.exchange.take().expect(DONE);
            let (mut head, body) = match result {
                Ok(response) => response.into_parts(),
                Err(error) => {
                    exchange.fail();
                    return Poll::Ready(Err(error));
                }
            };
            let cleaning = exchange.conclude(&mut head);
            let is_plain = Coding::of(&head.headers) == Coding::Identity;
            match cleaning {
                Some((Format::Json | Format::ErrorPage, reply)) if is_plain => {
                    this.whole.set(Some(body));
                    *this.buffering = Some(Box::new(Buffering::new(head, reply)));
                }
                Some((Format::Events, reply)) if is_plain => {
                    headers::forget_body(&mut head.headers);
                    let body = ResponseBody::events(body, reply);
                    return Poll::Ready(Ok(Response::from_parts(head, body)));
                }
                Some((_, reply)) if reply.enforces() => {
                    return Poll::Ready(Ok(withhold(head, &reply, ENCODED)));
                }
                _ => {
                    let body = ResponseBody::untouched(body);
                    return Poll::Ready(Ok(Response::from_parts(head, body)));
                }
            }
        }
        let (buffering, body) = this.buffering.as_mut().zip(this.whole.as_pin_mut()).expect(DONE);
        let end = ready!(buffering.poll(body, cx));
        Poll::Ready(Ok(this.buffering.take().expect(DONE).finish(end)))
    }
}

impl<F, B> fmt::Debug for ResponseFuture<F, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ResponseFuture").finish_non_exhaustive()
    }
}
