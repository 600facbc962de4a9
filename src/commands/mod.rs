//! One module for each subcommand.

mod check;
mod completions;
mod demo;
mod filter;
mod learn;
mod report;
mod scan;
mod schema;
mod status;
mod verify;
mod wrap;

use std::process::ExitCode;

use clap::Subcommand;

#[derive(Subcommand)]
pub(crate) enum Tool {
    /// Show a leaky server before and after
    Demo(demo::Args),
    /// Clean captures and text logs
    Filter(filter::Args),
    /// Validate policies and run their own tests
    Check(check::Args),
    /// Draft an allowlist policy from a capture
    Learn(learn::Args),
    /// Examine a server as a client would, bare and wrapped
    Verify(verify::Args),
    /// Put the sidecar in front of every local server that clients start
    Wrap(wrap::WrapArgs),
    /// Take the sidecar out of clients' configurations again
    Unwrap(wrap::Target),
    /// List every client's servers, and whether each is guarded
    Status(status::Args),
    /// List the credentials in logs that are already on disk, and mask them
    Scan(scan::Args),
    /// Summarise audit files, and check that they are intact
    Report(report::Args),
    /// Print the JSON Schema of a policy file, for editors
    Schema,
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Tool {
    /// `definition` gives the whole command line, for completions.
    pub(crate) fn run(self, definition: fn() -> clap::Command) -> anyhow::Result<ExitCode> {
        match self {
            Self::Demo(args) => demo::run(&args),
            Self::Filter(args) => filter::run(&args),
            Self::Check(args) => check::run(&args),
            Self::Learn(args) => learn::run(&args),
            Self::Verify(args) => verify::run(&args),
            Self::Wrap(args) => wrap::wrap(&args),
            Self::Unwrap(args) => wrap::unwrap(&args),
            Self::Status(args) => status::run(&args),
            Self::Scan(args) => scan::run(&args),
            Self::Report(args) => report::run(&args),
            Self::Schema => schema::run(),
            Self::Completions(args) => completions::run(&args, definition()),
        }
    }
}
