//! The `mcp-hush` command.

mod args;
mod audit;
mod capture;
mod client_config;
mod commands;
mod export;
mod input;
mod run_id;
mod sidecar;
mod table;
mod tally;
mod terminal;

use std::io;
use std::process::ExitCode;

use args::{Args, Command};

/// The status for a wrong call or an unusable file. A failed check is [`ExitCode::FAILURE`].
const UNUSABLE: u8 = 2;

fn main() -> ExitCode {
    run(Args::from_command_line()).unwrap_or_else(|error| {
        // A reader that has had enough, such as `head`, needs no complaint.
        let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
        if kind != Some(io::ErrorKind::BrokenPipe) {
            terminal::say(format_args!("{error:#}"));
        }
        ExitCode::from(UNUSABLE)
    })
}

fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.command {
        None => sidecar::run(&args.sidecar),
        Some(Command::Demo(args)) => commands::demo::run(&args),
        Some(Command::Filter(args)) => commands::filter::run(&args),
        Some(Command::Check(args)) => commands::check::run(&args),
        Some(Command::Learn(args)) => commands::learn::run(&args),
        Some(Command::Verify(args)) => commands::verify::run(&args),
        Some(Command::Wrap(args)) => commands::wrap::wrap(&args),
        Some(Command::Unwrap(args)) => commands::wrap::unwrap(&args),
        Some(Command::Report(args)) => commands::report::run(&args),
        Some(Command::Schema) => commands::schema::run(),
        Some(Command::Completions(args)) => commands::completions::run(&args),
    }
}
