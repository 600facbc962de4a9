//! The service, which forwards every request.

use std::sync::Arc;
use std::task::{Context, Poll};

use http::header::ACCEPT_ENCODING;
use http::{Request, Response};
use http_body::Body;
use tower::{BoxError, Service};

use super::exchange::Exchange;
use super::shared::Shared;
use super::{RequestBody, ResponseBody, ResponseFuture};

/// Forwards each request to the inner service, and cleans its reply.
#[derive(Clone, Debug)]
pub struct HttpService<S> {
    inner: S,
    layer: Arc<Shared>,
}

impl<S> HttpService<S> {
    pub(super) fn new(inner: S, layer: Arc<Shared>) -> Self {
        Self { inner, layer }
    }

    /// The service whose replies are cleaned.
    pub fn into_inner(self) -> S {
        self.inner
    }
}

impl<S, In, Out> Service<Request<In>> for HttpService<S>
where
    S: Service<Request<RequestBody<In>>, Response = Response<Out>>,
    Out: Body<Error: Into<BoxError>>,
{
    type Response = Response<ResponseBody<Out>>;
    type Error = S::Error;
    type Future = ResponseFuture<S::Future, Out>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, request: Request<In>) -> Self::Future {
        let (mut head, body) = request.into_parts();
        // A compressed reply couldn't be examined.
        head.headers.remove(ACCEPT_ENCODING);
        let exchange = Exchange::begin(&self.layer, &head);
        let body = RequestBody::new(body, exchange.body_copy());
        ResponseFuture::new(self.inner.call(Request::from_parts(head, body)), exchange)
    }
}
