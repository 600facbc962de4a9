//! `mcp-hush completions`

use std::io::{self, Write};
use std::process::ExitCode;

use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(mcp-hush completions bash)
  mcp-hush completions fish > ~/.config/fish/completions/mcp-hush.fish")]
pub(crate) struct Args {
    /// The shell to write for
    shell: Shell,
}

pub(crate) fn run(args: &Args, mut definition: clap::Command) -> anyhow::Result<ExitCode> {
    // The generator panics if its writer fails, so it never gets the real one.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut definition, "mcp-hush", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
