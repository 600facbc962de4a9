//! Windows.

pub(super) mod line;
pub(super) mod process;
pub(super) mod signals;
pub(super) mod streams;
mod tree;
