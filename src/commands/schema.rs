//! `mcp-hush schema`

use std::io::{self, Write};
use std::process::ExitCode;

pub(crate) fn run() -> anyhow::Result<ExitCode> {
    writeln!(io::stdout(), "{:#}", mcp_hush_core::Policy::json_schema())?;
    Ok(ExitCode::SUCCESS)
}
