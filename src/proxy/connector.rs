//! Opens connections to the upstream.

use std::time::Duration;

use anyhow::{Context as _, ensure};
use http::Uri;
use hyper_rustls::{HttpsConnectorBuilder, MaybeHttpsStream};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::Matcher;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tower::util::BoxCloneSyncService;
use tower::{BoxError, ServiceExt};

use crate::origin::{self, Origin};

/// For the name, the connection, a tunnel and the TLS handshake together.
const CONNECT_TIME: Duration = Duration::from_secs(10);
/// Finds an upstream that has vanished, and keeps a quiet stream in the tables of firewalls.
const KEEPALIVE: Duration = Duration::from_secs(60);

pub(super) type Stream = MaybeHttpsStream<TokioIo<TcpStream>>;

#[derive(Clone)]
pub(super) struct Connector {
    url: Uri,
    service: BoxCloneSyncService<Uri, Stream, BoxError>,
}

impl Connector {
    pub(super) fn new(upstream: &Origin) -> anyhow::Result<Self> {
        let url: Uri = upstream.to_string().parse()?;
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_keepalive(Some(KEEPALIVE));
        if !upstream.is_tls {
            // No authorities are loaded, so this works in an image that has none.
            let plain = tcp.map_response(MaybeHttpsStream::Http).map_err(BoxError::from);
            return Ok(Self { url, service: BoxCloneSyncService::new(plain) });
        }
        let tls = HttpsConnectorBuilder::new()
            .with_provider_and_platform_verifier(origin::crypto())
            .context("can't load the system's certificate authorities")?
            .https_only()
            .enable_http1();
        let Some(proxy) =
            Matcher::from_env().intercept(&url).filter(|_| upstream.may_be_tunnelled())
        else {
            return Ok(Self { url, service: BoxCloneSyncService::new(tls.wrap_connector(tcp)) });
        };
        ensure!(
            proxy.uri().scheme_str() == Some("http"),
            "HTTPS_PROXY or ALL_PROXY must be an http:// address, unless NO_PROXY names the upstream"
        );
        let mut tunnel = Tunnel::new(proxy.uri().clone(), tcp);
        if let Some(credentials) = proxy.basic_auth() {
            tunnel = tunnel.with_auth(credentials.clone());
        }
        Ok(Self { url, service: BoxCloneSyncService::new(tls.wrap_connector(tunnel)) })
    }

    pub(super) async fn connect(&self) -> Result<Stream, BoxError> {
        tokio::time::timeout(CONNECT_TIME, self.service.clone().oneshot(self.url.clone())).await?
    }
}
