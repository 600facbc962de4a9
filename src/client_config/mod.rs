//! Finds MCP clients' configurations, puts the sidecar into them, and takes it out again.
//!
//! The parsers only say where things are. Changes are splices into the original text, each with an
//! exact inverse, so comments and layout survive and no backup (a second copy of the file's secrets)
//! is needed.

mod clients;
mod entry;
mod environment;
mod file;
mod places;
mod plan;
mod program;
mod project;
mod servers;
mod splice;
mod syntax;
mod tree;

pub(crate) use entry::{Call, Entry};
pub(crate) use environment::ClientEnvironment;
pub(crate) use file::ConfigFile;
pub(crate) use places::{Place, logs};
pub(crate) use plan::{Goal, Options, Outcome};
pub(crate) use program::{BARE_NAME, stem};
pub(crate) use project::work_tree;
pub(crate) use servers::{Kind, Server};
