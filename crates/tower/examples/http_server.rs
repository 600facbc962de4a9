//! An rmcp server on Streamable HTTP, guarded by one layer: `cargo run --example http_server`.
//!
//! It takes a free port on 127.0.0.1, and prints its endpoint's URL as its first line.

mod importer;

use std::io::{self, Write};
use std::sync::Arc;

use axum::Router;
use mcp_hush_tower::Hush;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;

#[tokio::main]
async fn main() -> io::Result<()> {
    let hush = Hush::default();
    tracing_subscriber::fmt().with_ansi(false).with_writer(hush.writer(io::stderr)).init();

    let mcp = StreamableHttpService::new(
        || Ok(importer::Importer),
        Arc::new(LocalSessionManager::default()),
        StreamableHttpServerConfig::default(),
    );
    let app = Router::new().nest_service("/mcp", mcp).layer(hush.http());

    let listener = TcpListener::bind("127.0.0.1:0").await?;
    writeln!(io::stdout(), "http://{}/mcp", listener.local_addr()?)?;
    axum::serve(listener, app).await
}
