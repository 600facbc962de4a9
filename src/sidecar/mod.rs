//! The sidecar: the frame layer between a client and the server that it starts.
//!
//! Each of the three streams has a thread that blocks on it. That is as quick as `cat`, works on
//! pipes, sockets, files and terminals alike, and lets a slow reader hold up its own stream alone.

pub(crate) mod aside;
pub(crate) mod console;
pub(crate) mod evidence;
mod explain;
pub(crate) mod guard;
mod input;
pub(crate) mod name;
mod output;
pub(crate) mod platform;
mod silence;
pub(crate) mod source;
pub(crate) mod supervisor;

use std::ffi::OsString;
use std::io;
use std::process::{Command, ExitCode, Stdio};
use std::sync::{Arc, mpsc};

use anyhow::Context;
use mcp_hush_tower::Policy;

use crate::terminal;
use console::{Console, Secrets};
use guard::{Guard, GuardArgs};
use platform::Server;
use silence::Silence;
use source::{Bell, Source};
use supervisor::{News, Part, Supervisor};

/// The statuses that a shell gives for a command that it can't find, and can't run.
const NOT_FOUND: u8 = 127;
const NOT_RUNNABLE: u8 = 126;

/// The options of the sidecar, which runs when no subcommand is given.
#[derive(clap::Args)]
pub(crate) struct SidecarArgs {
    #[command(flatten)]
    guard: GuardArgs,
    /// The server's command and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    server: Vec<OsString>,
}

pub(crate) fn run(args: &SidecarArgs) -> anyhow::Result<ExitCode> {
    let mut guard = Guard::start(&args.guard, || name::of(&args.server))?;
    let mut server = launch(&guard, &args.server, Stdio::piped())?;
    let (news, inbox) = mpsc::channel::<News>();
    let its_news = news.clone();
    platform::watch_signals(move |notice| drop(its_news.send(News::System(notice))))?;

    let stdin = server.stdin().take().context("the server has no stdin")?;
    let [(stdout, stdout_bell), (stderr, stderr_bell)] = outputs(&mut server)?;
    let aside = guard.open_stderr(Some(stderr_bell.clone()));

    guard.hush.keep_clients_apart();
    let (layer, handle) = guard.hush.connection();
    let silence = Arc::new(Silence::new(guard.evidence.clone()));
    let (its_handle, its_bell, its_silence) =
        (handle.clone(), stdout_bell.clone(), silence.clone());
    Part::Input.start(&news, move || input::relay(stdin, &its_handle, &its_bell, &its_silence))?;
    let (its_handle, its_silence) = (handle.clone(), silence.clone());
    Part::Output.start(&news, move || output::relay(stdout, &layer, &its_handle, &its_silence))?;
    let (console, its_aside) =
        (Console::new(stderr, Secrets::OneClient(handle), &guard), aside.clone());
    Part::Stderr.start(&news, move || console.relay_stderr(&its_aside))?;

    let supervisor = Supervisor::new(server, inbox, [stdout_bell, stderr_bell], aside.clone());
    let status = supervisor.run(|| {
        guard.tick(&aside);
        silence.tick(&aside);
    });
    guard.exit(status)
}

/// Starts the server, or exits as a shell would if it can't be started.
pub(crate) fn launch(guard: &Guard, server: &[OsString], stdin: Stdio) -> anyhow::Result<Server> {
    let (program, mut command) =
        guard.hush.with_engine(|engine| command(server, engine.policy()))?;
    command.stdin(stdin);
    Server::spawn(command).or_else(|error| guard.exit(refuse(program, &error).into()))
}

/// Takes the server's stdout and its stderr.
pub(crate) fn outputs(server: &mut Server) -> anyhow::Result<[(Source, Bell); 2]> {
    let stdout = server.stdout().take().context("the server has no stdout")?;
    let stderr = server.stderr().take().context("the server has no stderr")?;
    Ok([Source::new(stdout)?, Source::new(stderr)?])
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
