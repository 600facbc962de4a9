//! What crosses, and what is changed on the way.

use serde_json::json;

use crate::link::*;
use crate::rig::{Home, wait_for};
use crate::wire::Port;

#[test]
fn a_request_and_its_reply_cross_with_only_the_connections_own_headers_left_out() {
    let link = Link::new("");
    let head = "PUT /a/../b%2F?x=%20&y HTTP/1.1\nhost: mcp.example.org\norigin: https://example.org\n\
                x-two: 1\nx-two: 2\nconnection: x-hop, upgrade\nx-hop: 1\nupgrade: websocket\nproxy-authorization: a";
    let (mut client, mut server) = (link.proxy.send(head, "body"), link.upstream.accept());
    let (seen, body) = server.read();
    let mut headers: Vec<_> =
        seen.1.iter().map(|(name, value)| format!("{name}: {value}")).collect();
    headers.sort();
    assert_eq!((&*seen.0, &*body), ("PUT /a/../b%2F?x=%20&y HTTP/1.1", "body"));
    assert_eq!(
        headers,
        [
            "content-length: 4",
            "host: mcp.example.org",
            "origin: https://example.org",
            "x-two: 1",
            "x-two: 2"
        ]
    );

    server.message(
        "HTTP/1.0 201 the password is wrong\nset-cookie: a=b\nkeep-alive: timeout=5",
        "ada@example.org",
    );
    let (reply, body) = client.read();
    assert_eq!((&*reply.0, &*body), ("HTTP/1.1 201 Created", "ada@example.org"));
    assert_eq!((reply.get("set-cookie"), reply.get("keep-alive")), (Some("a=b"), None));
}

#[test]
fn each_event_passes_at_once_and_a_client_that_leaves_closes_its_request() {
    let link = Link::new("");
    let (mut client, mut server) = link.stream(POST, &call(json!({"password": SECRET})));
    server.send_chunk(&log_event(&format!("saw {SECRET}")));
    assert_eq!(client.chunk().unwrap(), log_event("saw [REDACTED:known_value]"));
    server.send_chunk(": ping\n");
    assert_eq!(client.chunk().unwrap(), ": ping\n");
    drop(client);
    server.ends();

    let (client, mut server) = link.ask(POST, &call(json!({})));
    drop(client);
    server.ends();
}

#[test]
fn a_redirect_is_not_followed_and_does_not_lead_around_the_proxy() {
    let (link, other) = (Link::new(""), Port::open(0));
    let (own, foreign) = (link.upstream.url() + "/mcp/?a", other.url() + "/mcp");
    for (location, expected) in [(&own, "/mcp/?a"), (&foreign, &foreign)] {
        let (mut client, mut server) = link.ask(POST, "{}");
        server.message(&format!("HTTP/1.1 307 Moved\nconnection: close\nlocation: {location}"), "");
        assert_eq!(client.head().get("location"), Some(expected));
    }
    other.has_no_caller();
    link.upstream.has_no_caller();
}

#[test]
fn neither_a_target_nor_a_proxy_variable_leads_elsewhere() {
    let (home, upstream, other) = (Home::new(), Port::open(0), Port::open(0));
    let mut command = Proxy::command(&home, &(upstream.url() + "/ignored"), &[]);
    command.envs(["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].map(|name| (name, other.url())));
    let proxy = Proxy::spawn(home, &mut command);

    let _client = proxy.send(&format!("GET {}/mcp?a HTTP/1.1\nhost: localhost", other.url()), "");
    assert_eq!(upstream.accept().head().0, "GET /mcp?a HTTP/1.1");
    let tunnel = format!("CONNECT 127.0.0.1:{} HTTP/1.1\nhost: localhost", other.number());
    assert_eq!(proxy.send(&tunnel, "").head().status(), 400);
    other.has_no_caller();
}

#[test]
fn it_reloads_its_policy_and_explains_itself() {
    let link = Link::with("", &["--explain"]);
    let (mut client, mut server) = link.stream(POST, &call(json!({})));
    let mut relay = || {
        server.send_chunk(&log_event("for EMP-004211"));
        client.chunk().unwrap()
    };
    assert_eq!(relay(), log_event("for EMP-004211"));
    link.proxy.home.write("policy.yaml", r"mask: {custom: [{id: staff, pattern: 'EMP-\d{6}'}]}");
    link.proxy.says("the policy was reloaded");
    assert_eq!(relay(), log_event("for [REDACTED:staff]"));
    assert_eq!(link.proxy.says("mcp-hush: log: masked (staff)"), " at data");
}

#[test]
fn it_keeps_an_audit_under_the_upstreams_name() {
    let link = Link::with("", &["--audit", "audit.jsonl"]);
    let (_client, mut server) = link.stream(POST, &call(json!({})));
    server.send_chunk(&log_event("for ada@example.org"));
    wait_for(|| link.proxy.home.read("audit.jsonl").contains(r#""cause":"email""#));
    assert!(link.proxy.home.read("audit.jsonl").contains(r#""server":"127.0.0.1""#));
}

#[test]
fn one_connection_to_the_upstream_carries_request_after_request() {
    let link = Link::new("");
    let (mut client, mut server) = link.ask(POST, "{}");
    for round in 0..4 {
        if round % 2 == 0 {
            server.message("HTTP/1.1 200 OK\ncontent-type: application/json", RESULT);
        } else {
            server.begin_events();
            server.send_chunk(&format!("data: {RESULT}\n\n"));
            server.send_chunk("");
        }
        assert!(client.read().1.contains(RESULT));
        client.message(POST, "{}");
        assert_eq!(server.read().1, "{}");
    }
    server.message("HTTP/1.1 202 Accepted", "");
    // An idle one is closed before a server would close it.
    server.ends();
}

#[test]
fn large_bodies_cross_whole_in_both_directions() {
    let (link, text) = (Link::new(""), "0123456789".repeat(600_000));
    let (request, result) = (call(json!({"text": text})), RESULT.replace("ada", &text));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut server = link.upstream.accept();
            assert!(server.read().1 == request);
            server.message(JSON, &result);
        });
        assert!(link.proxy.send(POST, &request).read().1 == result);
    });
}

#[test]
fn a_client_may_ask_before_it_sends_its_body() {
    let link = Link::new("");
    let mut client = crate::wire::Wire::connect(link.proxy.port());
    client.send("POST /mcp HTTP/1.1\r\nexpect: 100-continue\r\ncontent-length: 2\r\n\r\n");
    assert_eq!(client.head().status(), 100);
    client.send("{}");
    let mut server = link.upstream.accept();
    assert_eq!(server.read().1, "{}");
    server.send("HTTP/1.1 100 Continue\r\n\r\n");
    server.message(JSON, RESULT);
    assert_eq!(client.read().1, RESULT);
}
