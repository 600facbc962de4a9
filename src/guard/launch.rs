//! The command that starts a server, and what to say if it doesn't.

use std::ffi::{OsStr, OsString};
use std::io;
use std::process::{Command, Stdio};

use anyhow::Context;
use mcp_hush_tower::Policy;

use crate::{exit, platform};

/// With a pipe for each stream, and without the variable that holds the policy's key.
pub(crate) fn command(words: &[OsString], policy: &Policy) -> anyhow::Result<Command> {
    let (program, arguments) = words.split_first().context("give the server's command")?;
    let mut command = Command::new(platform::find_program(program));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    if let Some(variable) = policy.hash_key_variable() {
        command.env_remove(variable);
    }
    Ok(command)
}

pub(crate) fn failure(program: &OsStr, error: &io::Error) -> String {
    let program = program.to_string_lossy();
    // A whole command line given as one word may hold a secret.
    match program.split_once(' ') {
        Some((first, _)) => format!(
            "can't start `{first} …`: {error}; give each of its arguments as a word of its own"
        ),
        None => format!("can't start `{program}`: {error}"),
    }
}

pub(super) fn status(error: &io::Error) -> i32 {
    if error.kind() == io::ErrorKind::NotFound { exit::NOT_FOUND } else { exit::NOT_RUNNABLE }
}
