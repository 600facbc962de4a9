//! The audit file: what was masked or dropped, when and where, and never a value.

mod chain;
mod file;
mod record;
pub(crate) mod report;
mod writer;

pub(crate) use record::VERIFY_NAME;
pub(crate) use writer::{Audit, Destination};
