//! An rmcp server on stdio, guarded by one call: `cargo run --example stdio_server`.

mod importer;

use mcp_hush_tower::Hush;
use rmcp::ServiceExt;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hush = Hush::default();
    tracing_subscriber::fmt().with_ansi(false).with_writer(hush.writer(std::io::stderr)).init();

    let transport = hush.wrap(rmcp::transport::stdio());
    importer::Importer.serve(transport).await?.waiting().await?;
    Ok(())
}
