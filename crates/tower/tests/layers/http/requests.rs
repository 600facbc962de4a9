//! What a request teaches, and when.

use std::io::Read;
use std::pin::pin;

use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use mcp_hush_tower::Hush;
use tokio::sync::oneshot;

use super::*;

fn document() -> String {
    "The board meets on Tuesday to discuss the merger. ".repeat(4)
}

fn call() -> String {
    let arguments = json!({"password": SECRET, "text": document()});
    request(2, "tools/call", json!({"arguments": arguments, "_meta": {"progressToken": "t"}}))
}

fn stateless(level: Option<&str>) -> String {
    let mut meta =
        json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "progressToken": "t"});
    meta["io.modelcontextprotocol/logLevel"] = json!(level);
    request(2, "tools/call", json!({"_meta": meta}))
}

/// Whether the stream's session knows the call's secret, its argument and its progress token.
fn knows_call(stream: &mut Listening) -> [bool; 3] {
    let [secret, echo] = [SECRET, &document()].map(|data| !stream.passes(&log("info", data)));
    [secret, echo, stream.passes(&progress("t"))]
}

async fn session() -> (HttpLayer, Listening) {
    let layer = Hush::default().http();
    initialize(&layer, "a", "info").await;
    let stream = Listening::open(&layer, Some("a")).await;
    (layer, stream)
}

#[tokio::test]
async fn the_server_gets_the_request_as_it_was_but_for_accept_encoding() {
    let server = service_fn(async |request: Request<RequestBody<Body>>| {
        assert_eq!(Vec::from_iter(request.headers().keys()), ["mcp-session-id"]);
        assert_eq!(http_body::Body::size_hint(request.body()).exact(), Some(call().len() as u64));
        Ok::<_, Infallible>(Response::new(Body::new(request.into_body())))
    });
    let request = to("POST", Some("a")).header("accept-encoding", "gzip").body(call().into());
    let reply = Hush::default().http().layer(server).oneshot(request.unwrap()).await;
    assert_eq!(text(reply.unwrap()).await, call());
}

#[tokio::test]
async fn a_request_counts_on_other_streams_before_its_reply_and_not_after_a_refusal() {
    for status in [400, 401, 403, 500] {
        let ((layer, mut stream), (answer, reply)) = (session().await, oneshot::channel());
        let mut pending =
            pin!(exchange_later(&layer, post(Some("a"), &call()), reply.map(Result::unwrap)));
        assert!(pending.as_mut().now_or_never().is_none());
        assert_eq!(knows_call(&mut stream), [true; 3]);

        answer.send(json_reply(status, "{}")).unwrap();
        pending.await;
        tokio::time::pause();
        // Long enough for repeated progress to pass as a heartbeat, if its token were live.
        tokio::time::advance(std::time::Duration::from_secs(2)).await;
        assert_eq!(knows_call(&mut stream), [false; 3]);
        tokio::time::resume();
    }
}

#[tokio::test]
async fn a_refused_request_neither_sets_a_level_nor_ends_another_request() {
    let (layer, mut stream) = session().await;
    exchange(&layer, post(Some("a"), &call()), streaming("")).await;
    let cancel = notification("notifications/cancelled", json!({"requestId": 2}));
    for refused in [set_level(2, "emergency"), cancel] {
        exchange(&layer, post(Some("a"), &refused), json_reply(401, &result(2))).await;
    }
    assert_eq!(knows_call(&mut stream), [true; 3]);
    assert!(stream.passes(&log("info", "a")));
}

#[tokio::test]
async fn a_log_that_comes_after_the_response_on_another_stream_is_still_cleaned() {
    let (layer, mut stream) = session().await;
    exchange(&layer, post(Some("a"), &call()), json_reply(200, &result(2))).await;
    assert_eq!(knows_call(&mut stream), [true, true, false]);

    for number in 0..8 {
        let arguments = json!({"text": number.to_string().repeat(10_000)});
        let later = request(3, "tools/call", json!({"arguments": arguments}));
        exchange(&layer, post(Some("a"), &later), json_reply(200, &result(3))).await;
    }
    assert_eq!(knows_call(&mut stream), [true, false, false]);
}

#[tokio::test]
async fn a_request_whose_client_hangs_up_still_counts() {
    let (layer, mut stream) = session().await;
    let unanswered = exchange_later(&layer, post(Some("a"), &call()), std::future::pending());
    assert!(unanswered.now_or_never().is_none());
    assert_eq!(knows_call(&mut stream), [true; 3]);
}

#[tokio::test]
async fn a_server_may_reply_before_it_reads() {
    let ((feed, body), (upload, request)) = (Feed::new(), Feed::new());
    let (mut reply, mut unread) = (Some(streaming(body)), None);
    let server = service_fn(|request: Request<RequestBody<Body>>| {
        unread = Some(request.into_body());
        std::future::ready(Ok::<_, Infallible>(reply.take().unwrap()))
    });
    let service = Hush::default().http().layer(server);
    let reply = service.oneshot(to("POST", None).body(request).unwrap()).await.unwrap();
    chunks(call().as_bytes(), &[5]).into_iter().for_each(|chunk| upload.send(chunk));
    drop(upload);
    unread.unwrap().collect().await.unwrap();
    assert_eq!(knows_call(&mut Listening { feed, reply }), [true; 3]);
}

#[tokio::test]
async fn each_stateless_request_has_its_own_level_and_the_hint_is_given_once() {
    let Watched { hush, stderr, .. } = watched("");
    for asked in [Some("debug"), None, Some("error"), None] {
        assert_eq!(level(&hush.http(), post(None, &stateless(asked))).await, asked);
    }
    assert_eq!(stderr.take().len(), 1);
}

fn compressed(coding: &str, text: &str) -> Vec<u8> {
    let (mut packed, level) = (Vec::new(), Compression::fast());
    match coding {
        "gzip" => GzEncoder::new(text.as_bytes(), level).read_to_end(&mut packed),
        "deflate" => ZlibEncoder::new(text.as_bytes(), level).read_to_end(&mut packed),
        _ => text.as_bytes().read_to_end(&mut packed),
    }
    .unwrap();
    packed
}

/// A request whose body comes in chunks, with no length.
fn upload(head: request::Builder, coding: &str, text: &str) -> Request<Body> {
    let (feed, body) = Feed::new();
    compressed(coding, text).chunks(1 << 16).for_each(|chunk| feed.send(chunk));
    head.header("content-encoding", coding).body(body).unwrap()
}

/// What a server that reads the request's body is told, if that fails.
async fn read_error(policy: &str, request: Request<Body>) -> Option<String> {
    let server = service_fn(async |request: Request<RequestBody<Body>>| {
        request.into_body().collect().await.map(|_| json_reply(200, "{}"))
    });
    let reply = watched(policy).hush.http().layer(server).oneshot(request).await;
    reply.err().map(|error| error.to_string())
}

#[tokio::test]
async fn a_long_or_compressed_request_teaches_its_secrets() {
    for (coding, padding) in [("identity", 5 << 20), ("gzip", 0), ("deflate", 0)] {
        let ((layer, mut stream), text) = (session().await, call() + &" ".repeat(padding));
        exchange(&layer, upload(to("POST", Some("a")), coding, &text), streaming("")).await;
        assert_eq!(knows_call(&mut stream), [true; 3], "{coding}");
    }
}

#[tokio::test]
async fn an_mcp_request_that_cannot_be_read_does_not_reach_the_server_whole() {
    let (small, long) = ("limits: {frame_bytes: 5000000}", call() + &" ".repeat(5 << 20));
    for (coding, text, cause) in [
        ("identity", &long, "limits.frame_bytes"),
        ("gzip", &long, "uncompressed"),
        ("x-gzip", &call(), "uncompressed"),
        ("br", &call(), "uncompressed"),
    ] {
        let request = || upload(to("POST", Some("a")), coding, text);
        assert!(read_error(small, request()).await.unwrap().contains(cause), "{coding}");
        assert_eq!(read_error(&format!("{small}\nmode: monitor"), request()).await, None);
        let other_route = upload(to("POST", None), coding, &text.replace("jsonrpc", "file"));
        assert_eq!(read_error(small, other_route).await, None);
    }
}

#[tokio::test]
async fn a_request_that_the_server_does_not_read_gets_its_progress_and_no_logs() {
    let step = progress("t");
    let server = service_fn(async |_: Request<RequestBody<Body>>| {
        Ok::<_, Infallible>(streaming(events(&[&log("error", "a"), &step])))
    });
    let call = with(post(None, &stateless(Some("error"))), "mcp-protocol-version", "2026-07-28");
    let reply = watched("").hush.http().layer(server).oneshot(call).await;
    assert_eq!(text(reply.unwrap()).await, events(&[&step]));
}

#[tokio::test]
async fn a_call_that_ran_keeps_its_result_though_its_level_was_invalid() {
    let (layer, call) = (watched("").hush.http(), post(None, &stateless(Some("loud"))));
    assert_eq!(
        relayed(&layer, call, &[&log("error", "a"), &result(2)]).await,
        events(&[&result(2)])
    );
}
