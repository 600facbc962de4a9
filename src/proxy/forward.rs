//! The service inside the layer: sends a request upstream, or refuses it.

use std::error::Error;
use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::header::{ACCEPT, CONTENT_TYPE, HOST, TRANSFER_ENCODING};
use http::{HeaderValue, Method, Request, Response, StatusCode, Uri, Version};
use http_body_util::{Either, Full};
use hyper::body::Incoming;
use mcp_hush_tower::Hush;
use mcp_hush_tower::http::RequestBody;
use parking_lot::Mutex;

use super::bodies::{BadUpload, Upload};
use super::headers;
use super::pool::{Failure, Pool, PooledBody};
use crate::guard::Guard;
use crate::guard::recorders::Recorders;
use crate::guard::stderr::QueuedStderr;
use crate::origin::Origin;

/// An upstream that stays down is reported this often.
const COMPLAINT_PAUSE: Duration = Duration::from_secs(10);

pub(super) type Reply = Response<Either<PooledBody, Full<Bytes>>>;

/// Where requests go. All threads share it.
pub(super) struct Route {
    pub(super) upstream: Origin,
    pub(super) hush: Hush,
    pub(super) stderr: Arc<QueuedStderr>,
    host: HeaderValue,
    /// A server on this machine sees the client's `Host`, so that its own checks and links work.
    keeps_host: bool,
    /// Any other can't tell a foreign `Host`, so a listener on loopback does that for it.
    is_for_local_clients: bool,
    recorders: Recorders,
    last_complaint: Mutex<Option<Instant>>,
}

impl Route {
    pub(super) fn new(
        upstream: Origin,
        listens_on_loopback: bool,
        guard: &Guard,
    ) -> anyhow::Result<Self> {
        let keeps_host = upstream.is_loopback();
        Ok(Self {
            host: upstream.authority().parse()?,
            upstream,
            hush: guard.hush.clone(),
            stderr: guard.stderr.clone(),
            keeps_host,
            is_for_local_clients: listens_on_loopback && !keeps_host,
            recorders: guard.recorders.clone(),
            last_complaint: Mutex::default(),
        })
    }

    /// The cause goes to the operator, and not to the client.
    fn failed(&self, failure: &Failure) -> Reply {
        let (error, what): (&(dyn Error + 'static), _) = match failure {
            Failure::Connect(error) => (&**error, "can't be reached"),
            Failure::Exchange(error) => (error, "gave no valid reply"),
        };
        let causes = || std::iter::successors(Some(error), |&cause| cause.source());
        if let Some(bad) = causes().find_map(|cause| cause.downcast_ref()) {
            return refuse_upload(bad);
        }
        let mut last = self.last_complaint.lock();
        if last.is_none_or(|last| last.elapsed() >= COMPLAINT_PAUSE) {
            *last = Some(Instant::now());
            drop(last);
            let cause = causes().last().unwrap_or(error);
            self.stderr.say(format_args!("the upstream {} {what}: {cause}", self.upstream));
        }
        refuse(StatusCode::BAD_GATEWAY, format_args!("the upstream {what}"))
    }

    pub(super) async fn forward(
        &self,
        request: Request<RequestBody<Incoming>>,
        pool: &Arc<Pool>,
    ) -> Reply {
        let (mut head, body) = request.into_parts();
        if self.is_for_local_clients && !headers::is_local(&head.headers) {
            return refuse(
                StatusCode::FORBIDDEN,
                "the request's Host or Origin is not this machine",
            );
        }
        // Whatever host the request's target names, only its path and query count.
        let Some(path) = head.uri.path_and_query().filter(|_| head.method != Method::CONNECT)
        else {
            return refuse(StatusCode::BAD_REQUEST, "the request names no path");
        };
        let limit = self.hush.with_engine(|engine| engine.policy().frame_bytes());
        let body = match Upload::new(body, limit) {
            Ok(body) => body,
            Err(bad) => return refuse_upload(&bad),
        };
        let is_mcp = head.headers.get(ACCEPT).is_some_and(headers::names_events);
        (head.uri, head.version) = (Uri::from(path.clone()), Version::HTTP_11);
        headers::remove_hop_by_hop(&mut head.headers);
        if !self.keeps_host || !head.headers.contains_key(HOST) {
            head.headers.insert(HOST, self.host.clone());
        }
        let (mut head, body) = match pool.send(Request::from_parts(head, body)).await {
            // `Upgrade` was removed from the request, and another protocol couldn't be examined.
            Ok(reply) if reply.status().is_informational() => {
                return refuse(StatusCode::BAD_GATEWAY, "the upstream switched protocols");
            }
            Ok(reply) => reply.into_parts(),
            Err(failure) => return self.failed(&failure),
        };
        if is_mcp && head.status.is_success() {
            self.recorders.saw_traffic();
        }
        head.version = Version::HTTP_11;
        // They hold the reason phrase, in which some servers put an exception's text.
        head.extensions.clear();
        headers::remove_hop_by_hop(&mut head.headers);
        head.headers.remove(TRANSFER_ENCODING);
        headers::relocate(&mut head.headers, &self.upstream);
        Response::from_parts(head, Either::Left(body))
    }
}

fn refuse_upload(bad: &BadUpload) -> Reply {
    let status = match bad {
        BadUpload::TooLong(_) => StatusCode::PAYLOAD_TOO_LARGE,
        BadUpload::Undecodable(_) => StatusCode::UNSUPPORTED_MEDIA_TYPE,
        BadUpload::Stalled => StatusCode::REQUEST_TIMEOUT,
        BadUpload::Broken => StatusCode::BAD_REQUEST,
    };
    refuse(status, bad)
}

fn refuse(status: StatusCode, why: impl Display) -> Reply {
    let mut reply = Response::new(Either::Right(format!("mcp-hush: {why}\n").into()));
    *reply.status_mut() = status;
    reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("text/plain; charset=utf-8"));
    reply
}
