//! HTTP+SSE, where a stream names the URL for its client's requests, and carries the replies.

use std::pin::pin;

use super::*;

async fn open(layer: &HttpLayer, url: &str) -> Listening {
    let (mut stream, event) =
        (Listening::open(layer, None).await, format!("event: endpoint\ndata: {url}\n\n"));
    assert_eq!(stream.relay(&event), event);
    stream
}

fn post_to(target: &str, body: String) -> Request<Body> {
    to("POST", None).uri(target).body(body.into()).unwrap()
}

fn login(target: &str) -> Request<Body> {
    post_to(target, request(2, "login", json!({"password": SECRET})))
}

fn accepted() -> Response<Body> {
    Response::builder().status(202).body(Body::empty()).unwrap()
}

#[tokio::test]
async fn a_stream_learns_from_the_posts_to_its_own_url() {
    for (url, target) in [
        ("/messages/?session_id=ID", "/messages/?session_id=ID"),
        ("?sessionId=ID", "/sse?sessionId=ID"),
        ("https://example.org/behind/a/router/ID", "/ID"),
    ] {
        let layer = watched("").hush.http();
        let mut own = open(&layer, &url.replace("ID", "1")).await;
        let mut other = open(&layer, &url.replace("ID", "2")).await;
        let request = with(login(&target.replace("ID", "1")), "x-api-key", "cedar-hollow-9031");
        exchange(&layer, request, accepted()).await;
        for secret in [SECRET, "cedar-hollow-9031"] {
            let leak = log("info", secret);
            assert_eq!([own.passes(&leak), other.passes(&leak)], [false, true], "{url}");
        }
        // Until a request comes this way, the client's requests may be going another.
        assert_eq!(
            [own.passes(&log("debug", "a")), other.passes(&log("debug", "a"))],
            [false, true]
        );
    }
}

#[tokio::test]
async fn a_reply_may_overtake_the_acknowledgement_of_its_request() {
    let layer = watched("").hush.http();
    let mut stream = open(&layer, "/messages?id=1").await;
    let request = post_to("/messages?id=1", set_level(1, "debug"));
    let mut pending = pin!(exchange_later(&layer, request, std::future::pending()));
    assert!(pending.as_mut().now_or_never().is_none());
    assert!(stream.passes(&result(1)) && stream.passes(&log("debug", "a")));
}

#[tokio::test]
async fn a_url_that_is_given_out_again_belongs_to_the_newer_stream() {
    let layer = watched("").hush.http();
    let (old, mut new) = (open(&layer, "/messages").await, open(&layer, "/messages").await);
    drop(old);
    exchange(&layer, login("/messages"), accepted()).await;
    assert!(!new.passes(&log("info", SECRET)));
}
