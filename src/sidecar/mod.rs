//! The sidecar: the frame layer between a client and the server that it starts.
//!
//! Each of the three streams has a thread that blocks on it. That is as quick as `cat`, works on
//! pipes, sockets, files and terminals alike, and lets a slow reader hold up its own stream alone.

mod aside;
mod evidence;
mod explain;
mod guard;
mod input;
mod name;
mod output;
pub(crate) mod platform;
mod source;
mod stderr;
mod supervisor;

use std::ffi::OsString;
use std::io;
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc;

use anyhow::Context;
use mcp_hush_tower::Policy;

use crate::args::SidecarArgs;
use crate::terminal;
use guard::Guard;
use source::Source;
use supervisor::{News, Part, Supervisor};

/// The statuses that a shell gives for a command that it can't find, and can't run.
const NOT_FOUND: u8 = 127;
const NOT_RUNNABLE: u8 = 126;

pub(crate) fn run(args: &SidecarArgs) -> anyhow::Result<ExitCode> {
    let mut guard = Guard::start(&args.guard, || name::of(&args.server))?;
    let (hush, evidence) = (guard.hush.clone(), guard.evidence.clone());
    let (program, command) = hush.with_engine(|engine| command(&args.server, engine.policy()))?;

    let mut server = match platform::Server::spawn(command) {
        Ok(server) => server,
        Err(error) => {
            let status = refuse(program, &error);
            evidence.finish(status.into());
            return Ok(status.into());
        }
    };
    let (news, inbox) = mpsc::channel::<News>();
    let its_news = news.clone();
    platform::watch_signals(move |notice| drop(its_news.send(News::System(notice))))?;

    let stdin = server.stdin().take().context("the server has no stdin")?;
    let (stdout, stdout_bell) =
        Source::new(server.stdout().take().context("the server has no stdout")?)?;
    let (stderr, stderr_bell) =
        Source::new(server.stderr().take().context("the server has no stderr")?)?;
    let aside = guard.open_stderr(stderr_bell.clone());

    let (layer, handle) = hush.connection();
    let (its_handle, its_bell) = (handle.clone(), stdout_bell.clone());
    Part::Input.start(&news, move || input::relay(stdin, &its_handle, &its_bell))?;
    let its_handle = handle.clone();
    Part::Output.start(&news, move || output::relay(stdout, &layer, &its_handle))?;
    let (its_aside, its_evidence) = (aside.clone(), evidence.clone());
    Part::Stderr.start(&news, move || stderr::relay(stderr, &handle, &its_aside, &its_evidence))?;

    let supervisor = Supervisor::new(server, inbox, [stdout_bell, stderr_bell], aside.clone());
    let status = supervisor.run(|| guard.tick(&aside));
    evidence.finish(status);
    // Not an `ExitCode`, because a status on Windows has more than eight bits.
    std::process::exit(status)
}

/// The server's program as it was named, and the command that starts it.
pub(crate) fn command<'a>(
    server: &'a [OsString],
    policy: &Policy,
) -> anyhow::Result<(&'a OsString, Command)> {
    let (program, arguments) = server.split_first().context("give the server's command")?;
    let mut command = Command::new(platform::find_program(program));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    if let Some(variable) = policy.hash_key_variable() {
        command.env_remove(variable);
    }
    Ok((program, command))
}

fn refuse(program: &OsString, error: &io::Error) -> u8 {
    let program = program.to_string_lossy();
    // A whole command line given as one word may hold a secret.
    match program.split_once(' ') {
        Some((first, _)) => terminal::say(format_args!(
            "can't start `{first} …`: {error}; give each of its arguments as a word of its own"
        )),
        None => terminal::say(format_args!("can't start `{program}`: {error}")),
    }
    if error.kind() == io::ErrorKind::NotFound { NOT_FOUND } else { NOT_RUNNABLE }
}
