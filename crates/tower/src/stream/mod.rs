//! The wrapper for a server's reader and writer, as on stdio. It needs nothing of any SDK.

mod outbound;
mod reader;
mod writer;

use mcp_hush_core::Position;
use tokio::io::{AsyncRead, AsyncWrite};

pub use reader::Reader;
pub use writer::Writer;

use crate::Hush;
use crate::frames::Handle;

impl Hush {
    /// Guards one connection. Give the server the pair that this returns in place of its own.
    ///
    /// ```no_run
    /// # use {mcp_hush_tower::Hush, rmcp::{ServerHandler, ServiceExt}, tower::BoxError};
    /// # async fn run(hush: Hush, server: impl ServerHandler, router: tower_mcp::McpRouter)
    /// # -> Result<(), BoxError> {
    /// // With rmcp:
    /// server.serve(hush.wrap(rmcp::transport::stdio())).await?.waiting().await?;
    ///
    /// // With tower-mcp:
    /// let (reader, writer) = hush.wrap((tokio::io::stdin(), tokio::io::stdout()));
    /// tower_mcp::StdioTransport::new(router).run_with_streams(reader, writer).await?;
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// Answers and suppression notices are written between lines, also while the server is idle.
    /// For that a task is started when first needed, on the tokio runtime that polls the pair,
    /// which must have its timer enabled.
    pub fn wrap<R, W>(&self, (reader, writer): (R, W)) -> (Reader<R>, Writer)
    where
        R: AsyncRead,
        W: AsyncWrite + Send + 'static,
    {
        let outbound =
            outbound::Outbound::new(Handle::new(self, Position::Intercepting), Box::pin(writer));
        (Reader::new(reader, outbound.clone()), Writer::new(outbound))
    }
}
