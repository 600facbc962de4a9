//! The layer, whose clones share the table of sessions.

use std::fmt;
use std::sync::Arc;

use tower::Layer;

use super::HttpService;
use super::shared::Shared;
use crate::Hush;

/// Guards a Streamable HTTP service. Made by [`Hush::http`].
///
/// Its clones and all the services that they make share one table of sessions.
#[derive(Clone)]
pub struct HttpLayer(Arc<Shared>);

impl Hush {
    /// The layer for a Streamable HTTP service; see [`http`](crate::http).
    ///
    /// Call this once for a server, not for each TCP connection: a session outlives connections.
    ///
    /// ```no_run
    /// # use {axum::Router, mcp_hush_tower::Hush, rmcp::ServerHandler, tower::Layer};
    /// # use rmcp::transport::StreamableHttpService;
    /// # use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
    /// # use hyper_util::service::TowerToHyperService;
    /// # fn run(hush: Hush, mcp: StreamableHttpService<impl ServerHandler, LocalSessionManager>,
    /// # router: tower_mcp::McpRouter) {
    /// // rmcp under axum:
    /// let app: Router = Router::new().nest_service("/mcp", mcp.clone()).layer(hush.http());
    ///
    /// // rmcp under hyper; clone this for each connection:
    /// let service = TowerToHyperService::new(hush.http().layer(mcp));
    ///
    /// // tower-mcp:
    /// let app = tower_mcp::HttpTransport::new(router).into_router().layer(hush.http());
    /// # }
    /// ```
    pub fn http(&self) -> HttpLayer {
        HttpLayer(Arc::new(Shared::new(self)))
    }
}

impl<S> Layer<S> for HttpLayer {
    type Service = HttpService<S>;

    fn layer(&self, inner: S) -> HttpService<S> {
        HttpService::new(inner, self.0.clone())
    }
}

impl fmt::Debug for HttpLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
