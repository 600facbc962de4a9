//! Tests of `mcp-hush proxy`. Each plays both the client and the upstream, on loopback.

#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking, as tests do")]

#[allow(dead_code, reason = "it is shared with the other tests of the binary")]
#[path = "../cli/rig.rs"]
mod rig;
#[allow(dead_code, reason = "it is shared with the other tests of the binary")]
#[path = "../cli/session.rs"]
mod session;

#[cfg(target_os = "linux")]
mod certificates;
#[cfg(unix)]
mod command;
#[cfg(unix)]
mod ending;
mod faults;
mod link;
#[cfg(target_os = "linux")]
mod load;
mod options;
// Elsewhere only the system's own store names the authorities.
#[cfg(target_os = "linux")]
mod tls;
mod traffic;
mod wire;
