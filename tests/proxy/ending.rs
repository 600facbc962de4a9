//! SIGTERM with requests in flight.

use std::net::TcpStream;

use rustix::process::Signal;
use serde_json::json;

use crate::link::*;
use crate::rig::wait_for;

const GET: &str = "GET /sse HTTP/1.1\nhost: localhost\naccept: text/event-stream";

/// Returns once the proxy takes no more connections.
pub(crate) fn stop(proxy: &Proxy) {
    proxy.signal(Signal::TERM);
    wait_for(|| TcpStream::connect(("127.0.0.1", proxy.port())).is_err());
}

#[test]
fn calls_finish_and_streams_that_only_listen_end_at_once() {
    let mut link = Link::new("");
    let (mut caller, mut server) = link.ask(POST, &call(json!({})));
    let subscription = format!("{POST}\nmcp-method: subscriptions/listen");
    let listeners = [link.stream(GET, ""), link.stream(&subscription, "{}")];
    stop(&link.proxy);
    for (mut client, mut server) in listeners {
        assert_eq!(client.chunk().unwrap(), "");
        client.ends();
        server.ends();
    }
    server.message(JSON, RESULT);
    assert_eq!(caller.read().1, RESULT);
    assert_eq!(link.proxy.status(), Some(0));
}

#[test]
fn the_stream_of_http_with_sse_stays_for_the_reply_that_it_owes() {
    let mut link = Link::new("");
    let (mut client, mut stream) = link.stream(GET, "");
    stream.send_chunk("event: endpoint\ndata: /messages?session=7\n\n");
    client.chunk();
    let (mut poster, mut server) = link.ask("POST /messages?session=7 HTTP/1.1", &call(json!({})));
    server.message("HTTP/1.1 202 Accepted", "");
    poster.head();
    stop(&link.proxy);
    poster.ends();

    let result = format!("data: {RESULT}\n\n");
    stream.send_chunk(&result);
    assert_eq!([client.chunk().unwrap(), client.chunk().unwrap()], [result, String::new()]);
    assert_eq!(link.proxy.status(), Some(0));
}

#[test]
fn a_second_signal_ends_the_wait() {
    let mut link = Link::new("");
    let (mut client, _server) = link.ask(POST, "{}");
    stop(&link.proxy);
    link.proxy.signal(Signal::INT);
    client.ends();
    assert_eq!(link.proxy.status(), Some(0));
    assert!(!link.proxy.home.read("stderr").contains("cutting off"));
}

#[test]
fn a_call_that_never_ends_is_cut_off() {
    let mut link = Link::new("");
    let (mut client, _server) = link.ask(POST, "{}");
    stop(&link.proxy);
    client.ends();
    assert_eq!(link.proxy.status(), Some(0));
    assert_eq!(link.proxy.says("requests still open after 20 s: "), "1");
}
