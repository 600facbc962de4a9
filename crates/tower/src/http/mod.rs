//! The layer for a Streamable HTTP service, under axum or plain hyper.
//!
//! ```
//! use axum::{Router, body::{Body, to_bytes}, http::Request, routing::post};
//! use mcp_hush_tower::Hush;
//! use tower::ServiceExt;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), tower::BoxError> {
//! // Stands in for rmcp's `StreamableHttpService` or tower-mcp's `into_router()`.
//! let mcp = post(async |_request: String| {
//!     let params = r#"{"level":"info","data":"to ada@example.org"}"#;
//!     let log = format!(r#"{{"jsonrpc":"2.0","method":"notifications/message","params":{params}}}"#);
//!     ([("content-type", "text/event-stream")], format!("id: 7\ndata: {log}\n\n"))
//! });
//! let app = Router::new().nest_service("/mcp", mcp).layer(Hush::default().http());
//!
//! let ping = Body::from(r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#);
//! let reply = app.oneshot(Request::post("/mcp").body(ping)?).await?;
//! let events = to_bytes(reply.into_body(), 1024).await?;
//! assert!(str::from_utf8(&events)?.contains("to [REDACTED:email]"));
//! # Ok(())
//! # }
//! ```
//!
//! The layer never answers by itself, which would bypass the inner service's authentication. It
//! forwards each request, reads it as the inner service does, and cleans the reply.
//!
//! | Reply | Treatment |
//! |---|---|
//! | `text/event-stream` | cleaned event by event; a dropped event keeps its `id` and `retry` |
//! | `application/json` | buffered; cleaned if it is JSON-RPC, and otherwise unchanged |
//! | either, but compressed | replaced by a 500, so put compression outside this layer |
//! | a 4xx or 5xx to an MCP request, of any type | buffered; its text loses credentials |
//! | anything else | unchanged |
//!
//! Levels, rates and learned secrets belong to the `Mcp-Session-Id`, to the stream of an HTTP+SSE
//! session, or else to the one response. Requests without a session share the secrets that they
//! teach if they have the same credentials in their headers.
//! A session's state is made by a successful reply. It ends with a successful `DELETE`, a 404 from
//! its endpoint or 30 idle minutes, or when it is the oldest of more than 10,000 idle sessions.
//!
//! The inner service gets a [`RequestBody`]. Middleware that takes only axum's own body, as
//! `axum::middleware::from_fn` does, goes in a `Router::layer` call of its own.

mod body;
mod body_copy;
mod buffering;
mod credentials;
mod ending;
mod endpoints;
mod events;
mod exchange;
mod future;
mod generations;
mod headers;
mod inbound;
mod layer;
mod reply;
mod request;
mod service;
mod session;
mod sessions;
mod shared;
mod sse;

pub use body::ResponseBody;
pub use future::ResponseFuture;
pub use layer::HttpLayer;
pub use request::RequestBody;
pub use service::HttpService;
