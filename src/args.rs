//! The command line. Each subcommand's own options are beside its code, in `commands`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand, ValueHint};

use crate::{commands, terminal};

const EXAMPLES: &str = "\
Examples:
  mcp-hush -- npx -y some-mcp-server             run a server under the default policy
  mcp-hush --policy pci --audit audit.jsonl -- uvx some-mcp-server
  mcp-hush verify -- npx -y some-mcp-server      see what a server leaks, bare and wrapped
  mcp-hush check policy.yaml                     validate a policy and run its tests
  mcp-hush wrap .mcp.json --policy policy.yaml   guard every server that a client starts
  mcp-hush report audit.jsonl --html audit.html  sum up what was masked, for an auditor

Exit status: the sidecar gives the server's. Other commands give 0 for success, 1 for a failed
test or check, and 2 for a wrong call or an unusable file.";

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
    pub(crate) sidecar: SidecarArgs,
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

/// The options of the sidecar, which runs when no subcommand is given.
#[derive(clap::Args)]
pub(crate) struct SidecarArgs {
    #[command(flatten)]
    pub(crate) guard: GuardArgs,
    /// The server's command and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    pub(crate) server: Vec<OsString>,
}

/// The options that the sidecar and the proxy share.
#[derive(clap::Args)]
pub(crate) struct GuardArgs {
    /// A preset (default, strict, pci, hipaa, gdpr) or a policy file
    #[arg(long, value_name = "P", value_hint = ValueHint::FilePath)]
    pub(crate) policy: Option<PathBuf>,
    /// Append a record of what was masked or dropped to this file
    #[arg(long, value_name = "FILE")]
    pub(crate) audit: Option<PathBuf>,
    /// What to call the server in audit files and exports [default: taken from its command]
    #[arg(long, allow_hyphen_values = true)]
    pub(crate) name: Option<String>,
    /// Say on stderr what is masked or dropped and why, never a value
    #[arg(long)]
    pub(crate) explain: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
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
            std::process::exit(crate::UNUSABLE.into())
        })
    }
}
