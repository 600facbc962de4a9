//! The rules of mcp-hush, with no I/O: frames and the time go in, verdicts and a deadline come out.
//!
//! An [`Engine`] holds what all connections share. A [`Connection`] follows one client and server,
//! an [`Outlet`] is one stream of frames towards the client, and a [`TextFilter`] cleans stderr.
//! To guard a server, use the layers in `mcp-hush-tower`.
//!
//! ```
//! use std::time::Instant;
//! use mcp_hush_core::{Connection, Engine, Outlet, Policy, Position, Verdict};
//!
//! let engine = Engine::new(Policy::default());
//! let (mut connection, mut outlet) = (Connection::new(Position::Intercepting), Outlet::default());
//! let frame = br#"{"jsonrpc":"2.0","method":"notifications/message",
//!                  "params":{"level":"info","data":"mail to ada@example.org"}}"#;
//! let verdict = connection.server_frame(&engine, &mut outlet, frame, Instant::now());
//! let Verdict::Replace(cleaned) = verdict else { panic!("the address must be masked") };
//! assert!(cleaned.ends_with(br#""data":"mail to [REDACTED:email]"}}"#));
//! ```

mod clean;
mod connection;
mod engine;
mod event;
mod filter;
mod json;
mod level;
mod log;
mod policy;
mod rate;
mod scratch;
mod text;
mod verdict;

pub use connection::{
    ClientVerdict, Connection, Credentials, Outlet, Position, Preview, SharedRequest,
};
pub use engine::Engine;
pub use event::{Change, Channel, CleanedLog, Event, Reason};
pub use filter::TextFilter;
pub use level::Level;
pub use mcp_hush_policies::PRESETS;
pub use policy::{Exception, Mode, Policy, PolicyError, PolicyTest, Sources};
pub use verdict::Verdict;

/// The mark that some Windows programs put at the start of UTF-8 text.
const BOM: &[u8] = "\u{feff}".as_bytes();

/// 2⁶⁴ over the golden ratio, which spreads any bits over the high half of a product.
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
