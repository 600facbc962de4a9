//! The socket that clients connect to.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};

use anyhow::{Context, ensure};
use tokio::net::{TcpListener, TcpSocket};

use crate::origin::Origin;

/// The system may cap it lower. A thousand clients that reconnect at once must all fit.
const BACKLOG: u32 = 4096;

/// A socket that has its address, but takes no connections yet. So a port in use is found before
/// the server starts, and a readiness probe fails until the server is up.
pub(super) struct Listener {
    socket: TcpSocket,
    pub(super) address: SocketAddr,
}

impl Listener {
    pub(super) fn bind(text: &str, upstream: &Origin) -> anyhow::Result<Self> {
        let wanted = resolve(text).with_context(|| {
            format!("--listen must be a host and a port, such as 0.0.0.0:8787, and not `{text}`")
        })?;
        let listener = Self::open(wanted).with_context(|| format!("can't listen on {wanted}"))?;
        let (ip, port) = (listener.address.ip(), listener.address.port());
        let is_upstream = match upstream.bare_host().parse::<IpAddr>() {
            Ok(address) if ip == address => true,
            Ok(_) => ip.is_unspecified() && upstream.is_loopback(),
            Err(_) => (ip.is_unspecified() || ip.is_loopback()) && upstream.is_loopback(),
        };
        ensure!(
            !is_upstream || port != upstream.port,
            "--listen and --upstream are the same address; give the server a port of its own"
        );
        Ok(listener)
    }

    fn open(address: SocketAddr) -> io::Result<Self> {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Windows this would let two programs share the port, and a restart doesn't need it.
        socket.set_reuseaddr(cfg!(unix))?;
        // Connections inherit it. A client may vanish without a word.
        socket.set_keepalive(true)?;
        socket.bind(address)?;
        Ok(Self { address: socket.local_addr()?, socket })
    }

    pub(super) fn is_loopback(&self) -> bool {
        self.address.ip().to_canonical().is_loopback()
    }

    pub(super) fn listen(self) -> anyhow::Result<TcpListener> {
        self.socket.listen(BACKLOG).with_context(|| format!("can't listen on {}", self.address))
    }
}

/// A port alone is one on loopback. Of a name's addresses, IPv4 is the one that all clients try.
fn resolve(text: &str) -> Option<SocketAddr> {
    match text.parse() {
        Ok(port) => Some((Ipv4Addr::LOCALHOST, port).into()),
        Err(_) => {
            let text = text.trim_start_matches("http://").trim_end_matches('/');
            text.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6)
        }
    }
}
