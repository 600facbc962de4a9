//! A JSON reply or an error page. It is read whole before its headers go, so that they can tell its
//! new length.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::{Buf, BufMut};
use http::header::{CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, TRANSFER_ENCODING};
use http::response::Parts;
use http::{HeaderValue, Response, StatusCode};
use http_body::Body;
use mcp_hush_core::Verdict;
use tower::BoxError;

use super::ending::Ending;
use super::reply::Reply;
use super::{ResponseBody, headers};
use crate::FrameTooLong;

pub(super) struct Buffering {
    head: Parts,
    reply: Reply,
    bytes: Vec<u8>,
}

impl Buffering {
    pub(super) fn new(head: Parts, reply: Reply) -> Self {
        Self { head, reply, bytes: Vec::new() }
    }

    pub(super) fn poll<B: Body<Error: Into<BoxError>>>(
        &mut self,
        mut body: Pin<&mut B>,
        cx: &mut Context<'_>,
    ) -> Poll<Result<Ending, FrameTooLong>> {
        let limit = self.reply.frame_bytes();
        loop {
            match Ending::split(ready!(body.as_mut().poll_frame(cx))) {
                Ok(data) if self.bytes.len() + data.remaining() > limit => {
                    return Poll::Ready(Err(FrameTooLong { limit }));
                }
                Ok(data) => self.bytes.put(data),
                Err(ending) => return Poll::Ready(Ok(ending)),
            }
        }
    }

    pub(super) fn finish<B>(self, end: Result<Ending, FrameTooLong>) -> Response<ResponseBody<B>> {
        let Self { mut head, mut reply, bytes } = self;
        let ending = match end {
            Err(error) => return withhold(head, &reply, &error.to_string()),
            // The part that came can't be examined.
            Ok(failure @ Ending::Failure { .. }) => {
                return Response::from_parts(head, ResponseBody::whole("", failure));
            }
            Ok(ending) => ending,
        };
        // A proxy's reply may still say `chunked`, which hyper refuses beside a length.
        head.headers.remove(TRANSFER_ENCODING);
        let verdict = reply.body(&bytes);
        reply.flush();
        let cleaned = match verdict {
            Verdict::Forward => {
                return Response::from_parts(head, ResponseBody::whole(bytes, ending));
            }
            Verdict::Replace(cleaned) => cleaned,
            // An empty body isn't JSON; this is how the protocol says that there is no message.
            Verdict::Drop(_) => {
                head.headers.remove(CONTENT_TYPE);
                if head.status.is_success() {
                    head.status = StatusCode::ACCEPTED;
                }
                Vec::new()
            }
        };
        headers::forget_body(&mut head.headers);
        if ending.is_over() {
            head.headers.insert(CONTENT_LENGTH, cleaned.len().into());
        }
        Response::from_parts(head, ResponseBody::whole(cleaned, ending))
    }
}

/// Says why in place of a reply that can't be examined. A success becomes a 500.
pub(super) fn withhold<B>(mut head: Parts, reply: &Reply, why: &str) -> Response<ResponseBody<B>> {
    reply.warn(why);
    if !headers::is_error(head.status) {
        head.status = StatusCode::INTERNAL_SERVER_ERROR;
    }
    headers::forget_body(&mut head.headers);
    head.headers.remove(CONTENT_ENCODING);
    head.headers.remove(TRANSFER_ENCODING);
    head.headers.insert(CONTENT_TYPE, HeaderValue::from_static("text/plain; charset=utf-8"));
    Response::from_parts(head, ResponseBody::whole(format!("mcp-hush: {why}\n"), Ending::Plain))
}
