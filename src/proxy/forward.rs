//! The service inside the layer: sends a request upstream, or refuses it.

use std::error::Error;
use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::header::{ACCEPT, CONTENT_TYPE, HOST, TRANSFER_ENCODING};
use http::uri::{Authority, Scheme};
use http::{HeaderValue, Method, Request, Response, StatusCode, Uri, Version};
use http_body_util::{Either, Full};
use hyper::body::Incoming;
use hyper_util::client::legacy::{self, Client};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use mcp_hush_tower::Hush;
use mcp_hush_tower::http::RequestBody;
use parking_lot::Mutex;

use super::bodies::{BadUpload, Upload};
use super::connector::Connector;
use super::headers;
use crate::origin::Origin;
use crate::sidecar::aside::Aside;
use crate::sidecar::evidence::Evidence;
use crate::sidecar::guard::Guard;

/// What is buffered for one connection in each direction, and so the most that headers may take.
pub(super) const BUFFER_BYTES: usize = 64 * 1024;
/// A request is lost if it meets the server's closing of an idle connection, and can't safely be
/// sent again. Node and uvicorn close after 5 s, and gunicorn after 2 s.
const IDLE_TIME: Duration = Duration::from_millis(1500);
/// An upstream that stays down is reported this often.
const COMPLAINT_PAUSE: Duration = Duration::from_secs(10);

pub(super) type Reply = Response<Either<Incoming, Full<Bytes>>>;

/// Where requests go. All threads share it.
pub(super) struct Route {
    pub(super) upstream: Origin,
    pub(super) hush: Hush,
    pub(super) aside: Arc<Aside>,
    scheme: Scheme,
    authority: Authority,
    /// A server on this machine sees the client's `Host`, so that its own checks and links work.
    keeps_host: bool,
    /// Any other can't tell a foreign `Host`, so a listener on loopback does that for it.
    is_for_local_clients: bool,
    evidence: Evidence,
    last_complaint: Mutex<Option<Instant>>,
}

impl Route {
    pub(super) fn new(
        upstream: Origin,
        listens_on_loopback: bool,
        guard: &Guard,
        aside: Arc<Aside>,
    ) -> anyhow::Result<Self> {
        let keeps_host = upstream.is_loopback();
        Ok(Self {
            scheme: upstream.scheme().parse()?,
            authority: format!("{}:{}", upstream.host, upstream.port).parse()?,
            upstream,
            hush: guard.hush.clone(),
            aside,
            keeps_host,
            is_for_local_clients: listens_on_loopback && !keeps_host,
            evidence: guard.evidence.clone(),
            last_complaint: Mutex::default(),
        })
    }

    /// Whatever host the request's target names, only its path and query count.
    fn url(&self, target: &Uri) -> Option<Uri> {
        let url = Uri::builder().scheme(self.scheme.clone()).authority(self.authority.clone());
        url.path_and_query(target.path_and_query()?.clone()).build().ok()
    }

    /// The cause goes to the operator, and not to the client.
    fn failed(&self, error: &legacy::Error) -> Reply {
        let causes = || std::iter::successors(Some(error as &dyn Error), |&cause| cause.source());
        if let Some(bad) = causes().find_map(|cause| cause.downcast_ref()) {
            return refuse_upload(bad);
        }
        let what = if error.is_connect() { "can't be reached" } else { "gave no valid reply" };
        let mut last = self.last_complaint.lock();
        if last.is_none_or(|last| last.elapsed() >= COMPLAINT_PAUSE) {
            *last = Some(Instant::now());
            drop(last);
            let cause = causes().last().unwrap_or(error);
            self.aside.say(format_args!("the upstream {} {what}: {cause}", self.upstream));
        }
        refuse(StatusCode::BAD_GATEWAY, format_args!("the upstream {what}"))
    }
}

/// One thread's connections to the upstream.
pub(super) struct Forwarder {
    route: Arc<Route>,
    client: Client<Connector, Upload<RequestBody<Incoming>>>,
}

impl Forwarder {
    pub(super) fn new(route: Arc<Route>, connector: Connector) -> Self {
        let client = Client::builder(TokioExecutor::new())
            .pool_timer(TokioTimer::new())
            .pool_idle_timeout(IDLE_TIME)
            .http1_max_buf_size(BUFFER_BYTES)
            .build(connector);
        Self { route, client }
    }

    pub(super) async fn forward(&self, request: Request<RequestBody<Incoming>>) -> Reply {
        let (route, (mut head, body)) = (&*self.route, request.into_parts());
        if route.is_for_local_clients && !headers::is_local(&head.headers) {
            return refuse(
                StatusCode::FORBIDDEN,
                "the request's Host or Origin is not this machine",
            );
        }
        let Some(url) = route.url(&head.uri).filter(|_| head.method != Method::CONNECT) else {
            return refuse(StatusCode::BAD_REQUEST, "the request names no path");
        };
        let limit = route.hush.with_engine(|engine| engine.policy().frame_bytes());
        let body = match Upload::new(body, limit) {
            Ok(body) => body,
            Err(bad) => return refuse_upload(&bad),
        };
        let is_mcp = head.headers.get(ACCEPT).is_some_and(headers::names_events);
        (head.uri, head.version) = (url, Version::HTTP_11);
        head.extensions.clear();
        headers::remove_hop_by_hop(&mut head.headers);
        if !route.keeps_host {
            head.headers.remove(HOST);
        }
        let (mut head, body) = match self.client.request(Request::from_parts(head, body)).await {
            // `Upgrade` was removed from the request, and another protocol couldn't be examined.
            Ok(reply) if reply.status().is_informational() => {
                return refuse(StatusCode::BAD_GATEWAY, "the upstream switched protocols");
            }
            Ok(reply) => reply.into_parts(),
            Err(error) => return route.failed(&error),
        };
        if is_mcp && head.status.is_success() {
            route.evidence.saw_traffic();
        }
        head.version = Version::HTTP_11;
        // They hold the reason phrase, in which some servers put an exception's text.
        head.extensions.clear();
        headers::remove_hop_by_hop(&mut head.headers);
        head.headers.remove(TRANSFER_ENCODING);
        headers::relocate(&mut head.headers, &route.upstream);
        Response::from_parts(head, Either::Left(body))
    }
}

fn refuse_upload(bad: &BadUpload) -> Reply {
    let status = match bad {
        BadUpload::TooLong(_) => StatusCode::PAYLOAD_TOO_LARGE,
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
