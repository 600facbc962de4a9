//! Tests of the real binary. They share one executable because linking is slow.

#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking, as tests do")]

#[cfg_attr(not(unix), allow(dead_code, reason = "the tests that run a server need a Unix shell"))]
mod rig;

#[cfg(unix)]
mod audit;
mod check;
mod clients;
mod docs;
#[cfg(unix)]
mod export;
mod filter;
mod help;
mod imports;
#[cfg(unix)]
mod learn;
#[cfg(unix)]
mod lifecycle;
#[cfg(unix)]
mod live;
#[cfg(unix)]
mod managed;
mod packed;
mod report;
mod scan;
#[cfg(unix)]
mod session;
#[cfg(unix)]
mod sidecar;
#[cfg(unix)]
mod verify;
mod wrap;
