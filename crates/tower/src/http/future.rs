//! The reply's future, which chooses how its body is cleaned.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use http::Response;
use http_body::Body;
use pin_project_lite::pin_project;
use tower::BoxError;

use super::ResponseBody;
use super::exchange::Exchange;
use super::gathering::{Gathering, withhold};
use super::headers::{self, Format};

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
        gathering: Option<Box<Gathering>>,
    }
}

impl<F, B> ResponseFuture<F, B> {
    pub(super) fn new(inner: F, exchange: Exchange) -> Self {
        Self { inner, exchange: Some(exchange), whole: None, gathering: None }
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
        if this.gathering.is_none() {
            let result = ready!(this.inner.poll(cx));
            let exchange = this.exchange.take().expect(DONE);
            let (mut head, body) = match result {
                Ok(response) => response.into_parts(),
                Err(error) => {
                    exchange.fail();
                    return Poll::Ready(Err(error));
                }
            };
            match exchange.conclude(&mut head) {
                Some((_, reply)) if headers::is_encoded(&head.headers) && reply.enforces() => {
                    return Poll::Ready(Ok(withhold(head, &reply, ENCODED)));
                }
                Some((Format::Json | Format::ErrorPage, reply))
                    if !headers::is_encoded(&head.headers) =>
                {
                    this.whole.set(Some(body));
                    *this.gathering = Some(Box::new(Gathering::new(head, reply)));
                }
                Some((Format::Events, reply)) if !headers::is_encoded(&head.headers) => {
                    headers::forget_body(&mut head.headers);
                    let body = ResponseBody::events(body, reply);
                    return Poll::Ready(Ok(Response::from_parts(head, body)));
                }
                _ => {
                    let body = ResponseBody::untouched(body);
                    return Poll::Ready(Ok(Response::from_parts(head, body)));
                }
            }
        }
        let (gathering, body) = this.gathering.as_mut().zip(this.whole.as_pin_mut()).expect(DONE);
        let end = ready!(gathering.poll(body, cx));
        Poll::Ready(Ok(this.gathering.take().expect(DONE).finish(end)))
    }
}

impl<F, B> fmt::Debug for ResponseFuture<F, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ResponseFuture").finish_non_exhaustive()
    }
}
