//! An https upstream. One that isn't on loopback is reached through a tunnel that the test plays.

use std::io::{BufReader, Read};
use std::net::TcpStream;

use rustls::{ServerConnection, StreamOwned};

use crate::certificates::Authority;
use crate::link::*;
use crate::rig::Home;
use crate::wire::{Port, Wire};

const REMOTE: &str = "mcp.example.test";

fn secure(
    plain: Wire,
    authority: &Authority,
    name: &str,
) -> Wire<StreamOwned<ServerConnection, TcpStream>> {
    let connection = ServerConnection::new(authority.server(name, false)).unwrap();
    Wire(BufReader::new(StreamOwned::new(connection, plain.0.into_inner())))
}

fn trusting(authority: &Authority, upstream: &str, tunnel: &Port) -> Proxy {
    let home = Home::new();
    home.write("roots.pem", authority.pem());
    let mut command = Proxy::command(&home, upstream, &[]);
    command.env("SSL_CERT_FILE", "roots.pem").env("HTTPS_PROXY", tunnel.url());
    Proxy::spawn(home, &mut command)
}

#[test]
fn only_a_trusted_certificate_for_the_upstreams_name_is_accepted() {
    let (trusted, stranger) = (Authority::new(), Authority::new());
    let (upstream, tunnel) = (Port::open(0), Port::open(0));
    let proxy = trusting(&trusted, &upstream.url().replace("http", "https"), &tunnel);
    for (authority, name) in [(&stranger, "127.0.0.1"), (&trusted, REMOTE)] {
        let mut client = proxy.send(POST, "{}");
        assert!(secure(upstream.accept(), authority, name).0.read(&mut [0]).is_err());
        assert_eq!(client.head().status(), 502);
    }
    assert!(proxy.says("can't be reached").contains("certificate"));

    let mut client = proxy.send(POST, "{}");
    let mut server = secure(upstream.accept(), &trusted, "127.0.0.1");
    assert_eq!(server.read().0.get("host"), Some("localhost"));
    server.message(JSON, RESULT);
    assert_eq!(client.read().1, RESULT);
    tunnel.has_no_caller();
}

#[test]
fn a_remote_upstream_gets_its_own_host_and_only_local_clients() {
    let (authority, tunnel) = (Authority::new(), Port::open(0));
    let proxy = trusting(&authority, &format!("https://{REMOTE}"), &tunnel);
    for headers in [
        "host: rebound.example.test",
        "host: localhost\norigin: https://example.test",
        "host: localhost\norigin: null",
    ] {
        assert_eq!(
            proxy.send(&format!("POST /mcp HTTP/1.1\n{headers}"), "").head().status(),
            403,
            "{headers}"
        );
    }
    tunnel.has_no_caller();

    let mut client = proxy.send(&format!("{POST}\norigin: http://localhost:6274"), "{}");
    let mut plain = tunnel.accept();
    assert_eq!(plain.head().0, format!("CONNECT {REMOTE}:443 HTTP/1.1"));
    plain.send("HTTP/1.1 200 OK\r\n\r\n");
    let mut server = secure(plain, &authority, REMOTE);
    assert_eq!(server.read().0.get("host"), Some(REMOTE));
    server.message(&format!("HTTP/1.1 307 Moved\nlocation: https://{REMOTE}/mcp/"), "");
    assert_eq!(client.head().get("location"), Some("/mcp/"));
}
