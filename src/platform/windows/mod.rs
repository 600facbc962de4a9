//! Windows.

pub(super) mod channel;
pub(super) mod process;
pub(super) mod signals;
pub(super) mod streams;
mod tree;
