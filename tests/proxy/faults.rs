//! Clients and upstreams that misbehave. The proxy must answer clearly, and go on.

use std::io::Write;

use serde_json::json;

use crate::link::*;
use crate::rig::token;
use crate::wire::{Port, Wire, chunk};

#[test]
fn an_upstream_that_is_down_gives_502_until_it_is_back() {
    let link = Link::new("");
    let number = link.upstream.number();
    // This leaves a connection in the pool.
    let (mut client, mut server) = link.ask(POST, "{}");
    server.message("HTTP/1.1 202 Accepted", "");
    assert_eq!(client.head().status(), 202);

    let Link { proxy, upstream } = link;
    drop((server, upstream));
    for _ in 0..3 {
        client.message(POST, "{}");
        let (head, body) = client.read();
        assert!(head.status() == 502 && body.starts_with("mcp-hush: the upstream "), "{body}");
    }
    proxy.says(&format!("the upstream http://127.0.0.1:{number}"));
    assert_eq!(proxy.home.read("stderr").matches("the upstream").count(), 1);
    Link { proxy, upstream: Port::open(number) }.still_works();
}

#[test]
fn an_upstream_that_dies_inside_an_event_loses_that_event_and_breaks_the_stream() {
    let link = Link::new("");
    let (mut client, mut server) = link.stream(POST, &call(json!({})));
    let leak = log_event(&token());
    server.send_chunk(&(log_event("whole") + &leak[..leak.len() - 20]));
    drop(server);
    assert_eq!([client.chunk(), client.chunk()], [Some(log_event("whole")), None]);
    link.still_works();
}

#[test]
fn an_event_arrives_though_a_fault_follows_in_the_same_packet() {
    let link = Link::new("");
    let (mut client, mut server) = link.stream(POST, &call(json!({})));
    let event = log_event("whole");
    server.send(format!("{:x}\r\n{event}\r\nno chunk's size\r\n", event.len()));
    assert_eq!([client.chunk(), client.chunk()], [Some(event), None]);
    link.still_works();
}

#[test]
fn an_upstream_that_speaks_no_http_gives_502() {
    let link = Link::new("");
    let switch = "HTTP/1.1 101 Switching Protocols\r\nupgrade: websocket\r\n\r\n";
    for reply in ["", "Traceback (most recent call last):\n", switch] {
        let (mut client, mut server) = link.ask(POST, "{}");
        server.send(reply);
        drop(server);
        assert_eq!(client.head().status(), 502, "{reply}");
    }
    link.still_works();
}

#[test]
fn a_malformed_or_oversized_head_is_refused() {
    let link = Link::new("limits: {frame_bytes: 100000}");
    let long = format!("GET / HTTP/1.1\r\nx: {}", "a".repeat(64 * 1024 - 19));
    for (request, status) in [
        ("\x16\x03\x01 no HTTP\r\n\r\n", 400),
        ("POST / HTTP/1.1\r\ncontent-length: 1\r\ncontent-length: 2\r\n\r\n", 400),
        ("POST / HTTP/1.1\r\ntransfer-encoding: gzip\r\n\r\n", 400),
        (&long, 431),
        ("POST / HTTP/1.1\r\ncontent-length: 100001\r\n\r\n", 413),
    ] {
        let mut client = Wire::connect(link.proxy.port());
        client.send(request);
        assert_eq!(client.head().status(), status, "{request:.60}");
    }
    link.upstream.has_no_caller();
    link.still_works();
}

#[test]
fn a_client_that_sends_all_before_it_reads_still_gets_its_refusal() {
    let link = Link::new("limits: {frame_bytes: 1000}");
    assert_eq!(link.proxy.send(POST, &"a".repeat(16 << 20)).head().status(), 413);
}

#[test]
fn a_body_that_is_malformed_or_too_long_is_refused() {
    let link = Link::new("limits: {frame_bytes: 1000}");
    for (body, status, cause) in
        [("zz\r\n".into(), 400, "malformed"), (chunk(&"a".repeat(1001)), 413, "limits.frame_bytes")]
    {
        let mut client = Wire::connect(link.proxy.port());
        client.send("POST /mcp HTTP/1.1\r\ntransfer-encoding: chunked\r\n\r\n2\r\n{}\r\n");
        let mut server = link.upstream.accept();
        server.head();
        assert_eq!(server.chunk().unwrap(), "{}");
        client.send(body);
        let (head, text) = client.read();
        assert!(head.status() == status && text.contains(cause), "{head:?} {text}");
        server.ends();
    }
}

#[test]
fn a_request_in_a_coding_that_cannot_be_examined_is_refused() {
    let link = Link::new("");
    let (head, text) = link.proxy.send(&format!("{POST}\ncontent-encoding: br"), "abc").read();
    assert!(head.status() == 415 && text.contains("uncompressed"), "{head:?} {text}");
}

#[test]
fn a_client_that_does_not_read_slows_its_upstream_and_nobody_else() {
    let link = Link::new("");
    let (_client, server) = link.stream(POST, &call(json!({})));
    let mut server = server.0.into_inner();
    server.set_write_timeout(Some(std::time::Duration::from_secs(1))).unwrap();
    let event = chunk(&format!("data: {}\n\n", RESULT.replace("ada", &"a".repeat(1 << 16))));
    // The system's own buffers hold some megabytes.
    let sent = (0..4096).take_while(|_| server.write_all(event.as_bytes()).is_ok()).count();
    assert!(sent < 1024, "{sent} events of 64 KiB were taken");
    link.still_works();
}
