//! The HTTP layer, around a server whose replies the tests write.

mod contract;
mod credentials;
mod endpoints;
mod error_pages;
mod events;
mod json;
mod requests;
mod sessions;

use std::convert::Infallible;

use axum::body::{Body, Bytes};
use axum::http::{Request, Response, request, response};
use futures_util::{FutureExt, stream};
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use mcp_hush_tower::http::{HttpLayer, RequestBody, ResponseBody};
use serde_json::json;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tower::{BoxError, Layer, ServiceExt, service_fn};

use crate::support::*;

const MASKED: &str = "[REDACTED:known_value]";

type Reply = Response<ResponseBody<Body>>;

fn to(method: &str, session: Option<&str>) -> request::Builder {
    let head = Request::builder().method(method).uri("/mcp");
    session.into_iter().fold(head, |head, id| head.header("mcp-session-id", id))
}

fn post(session: Option<&str>, body: &str) -> Request<Body> {
    to("POST", session).body(body.to_owned().into()).unwrap()
}

fn ping(session: Option<&str>) -> Request<Body> {
    post(session, &request(9, "ping", json!({})))
}

fn with(mut request: Request<Body>, name: &'static str, value: &str) -> Request<Body> {
    request.headers_mut().insert(name, value.parse().unwrap());
    request
}

fn typed(content_type: &str) -> response::Builder {
    Response::builder().header("content-type", content_type)
}

fn streaming(body: impl Into<Body>) -> Response<Body> {
    typed("text/event-stream").body(body.into()).unwrap()
}

fn json_reply(status: u16, body: &str) -> Response<Body> {
    typed("application/json").status(status).body(body.to_owned().into()).unwrap()
}

fn events(frames: &[&str]) -> String {
    frames.iter().flat_map(|frame| ["data: ", frame, "\n\n"]).collect()
}

/// Sends a request to a server that reads it, and replies once `reply` is ready.
async fn exchange_later(
    layer: &HttpLayer,
    request: Request<Body>,
    reply: impl Future<Output = Response<Body>>,
) -> Reply {
    let mut reply = Some(reply);
    let server = service_fn(|request: Request<RequestBody<Body>>| {
        let reply = reply.take().unwrap();
        async move {
            request.into_body().collect().await.unwrap();
            Ok::<_, Infallible>(reply.await)
        }
    });
    layer.layer(server).oneshot(request).await.unwrap()
}

async fn exchange(layer: &HttpLayer, request: Request<Body>, reply: Response<Body>) -> Reply {
    exchange_later(layer, request, async { reply }).await
}

/// The body, and the error that ended it.
async fn outcome(reply: Reply) -> (String, Option<BoxError>) {
    let (mut body, mut bytes, mut error) = (reply.into_body(), Vec::new(), None);
    while let Some(frame) = body.frame().await {
        match frame {
            Ok(frame) => bytes.extend(frame.into_data().unwrap()),
            Err(failure) => error = Some(failure),
        }
    }
    (String::from_utf8(bytes).unwrap(), error)
}

async fn text(reply: Reply) -> String {
    let (text, error) = outcome(reply).await;
    assert!(error.is_none(), "{error:?}");
    text
}

/// What the client gets if the server answers `request` with these events.
async fn relayed(layer: &HttpLayer, request: Request<Body>, frames: &[&str]) -> String {
    text(exchange(layer, request, streaming(events(frames))).await).await
}

/// Starts a session, and has it choose a level.
async fn initialize(layer: &HttpLayer, id: &str, level: &str) {
    let mut reply = json_reply(200, &result(0));
    reply.headers_mut().insert("mcp-session-id", id.parse().unwrap());
    exchange(layer, post(None, &request(0, "initialize", json!({}))), reply).await;
    exchange(layer, post(Some(id), &set_level(1, level)), json_reply(200, &result(1))).await;
}

/// The lowest level that passes in the reply to `request`.
async fn level(layer: &HttpLayer, request: Request<Body>) -> Option<&'static str> {
    let levels = ["debug", "info", "warning", "error"];
    let logs = levels.map(|level| log(level, "a"));
    let passed = relayed(layer, request, &logs.each_ref().map(String::as_str)).await;
    levels.into_iter().find(|level| passed.contains(level))
}

/// The server's end of a body that it is still writing.
struct Feed(UnboundedSender<Result<Frame<Bytes>, BoxError>>);

impl Feed {
    fn new() -> (Self, Body) {
        let (sender, mut frames) = unbounded_channel();
        (Self(sender), Body::new(StreamBody::new(stream::poll_fn(move |cx| frames.poll_recv(cx)))))
    }

    fn send(&self, chunk: impl AsRef<[u8]>) {
        self.0.send(Ok(Frame::data(Bytes::copy_from_slice(chunk.as_ref())))).unwrap();
    }
}

/// A `GET` stream that stays open.
struct Listening {
    feed: Feed,
    reply: Reply,
}

impl Listening {
    async fn open(layer: &HttpLayer, session: Option<&str>) -> Self {
        let ((feed, body), get) = (Feed::new(), to("GET", session).body(Body::empty()).unwrap());
        Self { feed, reply: exchange(layer, get, streaming(body)).await }
    }

    /// What the client gets at once when the server writes `chunk`.
    fn relay(&mut self, chunk: &str) -> String {
        self.feed.send(chunk);
        let frame = tokio::task::unconstrained(self.reply.frame()).now_or_never().flatten();
        frame.map_or(String::new(), |frame| {
            String::from_utf8(frame.unwrap().into_data().unwrap().into()).unwrap()
        })
    }

    fn passes(&mut self, frame: &str) -> bool {
        self.relay(&events(&[frame])) == events(&[frame])
    }
}
