//! Linux and macOS.

pub(super) mod channel;
pub(super) mod process;
pub(super) mod signals;
pub(super) mod streams;

/// The static binaries use musl, whose own allocator is slow, and has one lock for all threads.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
