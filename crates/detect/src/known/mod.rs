//! Secrets, people and arguments that are known by value, and so need no telling shape or name.

pub(crate) mod echoes;
mod filter;
pub(crate) mod forms;
mod index;
pub(crate) mod store;
pub(crate) mod values;
mod words;
