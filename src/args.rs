//! The command line. Each subcommand's own options are beside its code.

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

use crate::{commands, proxy, sidecar, terminal};

const EXAMPLES: &str = "\
Examples:
  mcp-hush -- npx -y some-mcp-server             run a server under the default policy
  mcp-hush --policy pci --audit audit.jsonl -- uvx some-mcp-server
  mcp-hush proxy --upstream http://127.0.0.1:8000 -- python server.py
  mcp-hush verify -- npx -y some-mcp-server      see what a server leaks, bare and wrapped
  mcp-hush check policy.yaml                     validate a policy and run its tests
  mcp-hush wrap .mcp.json --policy policy.yaml   guard every server that a client starts
  mcp-hush report audit.jsonl --html audit.html  sum up what was masked, for an auditor

Exit status: the sidecar and the proxy give the server's. Other commands give 0 for success, 1 for
a failed test or check, and 2 for a wrong call or an unusable file.";

/// Keeps credentials, personal data, payloads and floods out of what an MCP server logs
#[derive(Parser)]
#[command(
    name = "mcp-hush",
    version,
    after_help = EXAMPLES,
    arg_required_else_help = true,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    subcommand_value_name = "TOOL",
    subcommand_help_heading = "Tools",
    max_term_width = 100
)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) sidecar: sidecar::SidecarArgs,
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Guard a server that speaks HTTP
    Proxy(proxy::Args),
    #[command(flatten)]
    Tool(commands::Tool),
}

impl Args {
    /// Parses the process's arguments, or exits with help or a complaint.
    pub(crate) fn from_command_line() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            if !error.use_stderr()
                || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
            {
                error.exit();
            }
            let text = error.to_string();
            terminal::say(text.trim_start_matches("error: ").trim_end());
            if text.contains("-- <COMMAND>") && std::env::args_os().all(|arg| arg != "--") {
                terminal::say("to run a server, put `--` before its command");
            }
            std::process::exit(crate::exit::UNUSABLE.into())
        })
    }
}
