//! Linux and macOS.

pub(super) mod line;
pub(super) mod process;
pub(super) mod signals;
pub(super) mod streams;
