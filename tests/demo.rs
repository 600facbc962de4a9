//! `cargo demo`: runs `mcp-hush demo` with the binary that the tests use.

use std::io;
use std::process::{Command, ExitCode};

fn main() -> io::Result<ExitCode> {
    let status = Command::new(env!("CARGO_BIN_EXE_mcp-hush")).arg("demo").status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
