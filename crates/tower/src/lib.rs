//! Keeps credentials, personal data, payloads and floods out of what an MCP server logs.
//!
//! Make a [`Hush`], and put it where the server's frames leave:
//!
//! | The server has | Use |
//! |---|---|
//! | a reader and a writer, as on stdio | [`Hush::wrap`] |
//! | a Streamable HTTP service, under axum or hyper | [`Hush::http`], with the default feature `http` |
//! | a [`tower::Service`] that takes outgoing frames | `Hush` as a layer, or [`Hush::connection`] |
//! | logs through `tracing` | [`Hush::writer`], with the default feature `tracing` |
//! | any other text, such as a panic's message | [`Hush::mask`] |
//!
//! ```
//! use mcp_hush_tower::Hush;
//! use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> std::io::Result<()> {
//! # let (client, server) = tokio::io::duplex(1024);
//! # let transport = tokio::io::split(server);
//! // With rmcp: server.serve(hush.wrap(rmcp::transport::stdio()))
//! let (_reader, mut writer) = Hush::default().wrap(transport);
//!
//! writer.write_all(br#"{"jsonrpc":"2.0","method":"notifications/message","#).await?;
//! writer.write_all(b"\"params\":{\"level\":\"info\",\"data\":\"to ada@example.org\"}}\n").await?;
//! writer.flush().await?;
//!
//! let received = BufReader::new(client).lines().next_line().await?;
//! assert!(received.is_some_and(|line| line.contains("to [REDACTED:email]")));
//! # Ok(())
//! # }
//! ```
//!
//! The library sees only what passes through it, and so not `eprintln!` or a C library's output. To
//! cover those too, run the server under the `mcp-hush` command.

mod all_clients;
pub mod frames;
#[cfg(feature = "http")]
pub mod http;
mod hush;
mod in_flight;
#[cfg(feature = "internal")]
mod internal;
mod lines;
mod mask;
mod stderr;
pub mod stream;
mod system;
#[cfg(feature = "tracing")]
pub mod tracing;

pub use hush::Hush;
pub use lines::FrameTooLong;
pub use mcp_hush_core::{
    Change, Channel, CleanedLog, Event, Exception, Level, Mode, Policy, PolicyError, PolicyTest,
    Reason, Sources,
};
pub use system::System;
#[cfg(feature = "internal")]
#[doc(hidden)]
pub use {frames::run::Rewriter, lines::LineBuffer, stderr::StderrQueue};

/// The time, from tokio's clock so that users' tests can pause it.
fn now() -> std::time::Instant {
    tokio::time::Instant::now().into_std()
}

/// Compiles the README's snippets.
#[cfg(all(doctest, feature = "http", feature = "tracing"))]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
