//! The core through its public interface, on a fake clock.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod bounds;
mod bulk;
mod documents;
mod fields;
mod learning;
mod levels;
mod masking;
mod payloads;
mod policy;
mod progress;
mod rates;
mod repair;
mod replies;
mod rig;
mod text;
mod unusual;
mod words;
