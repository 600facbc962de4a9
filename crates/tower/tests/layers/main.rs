//! The layers around services and streams that the tests control.

#![allow(clippy::unwrap_used)]

mod frames;
#[cfg(feature = "http")]
mod http;
mod hush;
mod stream;
mod support;
mod text;
