//! One module for each subcommand.

pub(crate) mod check;
pub(crate) mod completions;
pub(crate) mod demo;
pub(crate) mod filter;
pub(crate) mod learn;
pub(crate) mod report;
pub(crate) mod schema;
pub(crate) mod verify;
pub(crate) mod wrap;
