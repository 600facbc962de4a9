//! The `mcp-hush` command.

mod active_policy;
mod args;
mod audit;
mod capture;
mod client_config;
mod commands;
mod exit;
mod export;
mod guard;
mod input;
mod machine;
mod origin;
mod platform;
mod proxy;
mod run_id;
mod server_name;
mod sidecar;
mod table;
mod tally;
mod terminal;

use std::io;
use std::process::ExitCode;

use args::{Args, Command};
use clap::CommandFactory;

fn main() -> ExitCode {
    if let Some(status) = platform::watchdog::serve_if_asked() {
        return status;
    }
    run(Args::from_command_line()).unwrap_or_else(|error| {
        // A reader that has had enough, such as `head`, needs no complaint.
        if !error.downcast_ref::<io::Error>().is_some_and(terminal::is_closed_pipe) {
            terminal::say(format_args!("{error:#}"));
        }
        ExitCode::from(exit::UNUSABLE)
    })
}

fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.command {
        None => sidecar::run(&args.sidecar),
        Some(Command::Proxy(args)) => proxy::run(&args),
        Some(Command::Tool(tool)) => tool.run(Args::command),
    }
}
