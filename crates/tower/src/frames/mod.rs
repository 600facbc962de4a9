//! The layer for any service that takes a server's outgoing frames.
//!
//! A request is a run of whole [frames](Frames), one on each line. One call makes at most one inner
//! call, so that a suppression notice and the response after it stay in order.
//!
//! ```
//! use std::convert::Infallible;
//! use mcp_hush_tower::{Hush, frames::Outcome};
//! use tower::{ServiceBuilder, ServiceExt, service_fn};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() {
//! let sink = service_fn(async |frames: String| Ok::<_, Infallible>(frames));
//! let service = ServiceBuilder::new().layer(Hush::default()).service(sink);
//!
//! let params = r#"{"level":"info","data":{"password":"tulip-42"}}"#;
//! let frame = format!(r#"{{"jsonrpc":"2.0","method":"notifications/message","params":{params}}}"#);
//! let Ok(Outcome::Sent(sent)) = service.oneshot(frame).await else { panic!("it was dropped") };
//! assert!(sent.contains(r#"{"password":"[REDACTED:secret]"}"#));
//! # }
//! ```
//!
//! Used like this the layer can't see the client, so only `level.floor` applies, progress isn't
//! validated, and the count of dropped logs is sent with the next frame. [`Hush::connection`](crate::Hush::connection)
//! lifts those limits.

mod future;
mod handle;
mod layer;
pub(crate) mod run;
mod service;

pub use future::{Outcome, ResponseFuture};
pub use handle::Handle;
pub(crate) use handle::Outgoing;
pub use layer::ConnectionLayer;
pub use run::Frames;
pub use service::HushService;
