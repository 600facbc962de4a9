//! The sidecar: the frame layer between a client and the server that it starts.
//!
//! Each of the three streams has a thread that blocks on it. That is as quick as `cat`, works on
//! pipes, sockets, files and terminals alike, and lets a slow reader hold up its own stream alone.

mod input;
mod output;
mod silence;
mod supervisor;

use std::ffi::OsString;
use std::process::{ExitCode, Stdio};
use std::sync::Arc;

use anyhow::Context;

use crate::guard::console::{Console, Secrets};
use crate::guard::relays::{Relay, Relays};
use crate::guard::{Guard, GuardArgs};
use crate::server_name;
use silence::Silence;
use supervisor::Supervisor;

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
    let guard = Guard::start(&args.guard, || server_name::of(&args.server))?;
    let mut server = guard.launch(&args.server, Stdio::piped())?;
    let mut relays = Relays::new()?;
    let stdin = server.stdin().take().context("the server has no stdin")?;
    let [(stdout, stdout_waker), (stderr, stderr_waker)] = guard.outputs(&mut server)?;

    guard.hush.keep_clients_apart();
    let (layer, handle) = guard.hush.connection();
    let silence = Arc::new(Silence::new(guard.recorders.clone()));
    relays.start(Relay::Input, {
        let (handle, waker, silence) = (handle.clone(), stdout_waker.clone(), silence.clone());
        move || input::relay(stdin, &handle, &waker, &silence)
    })?;
    relays.start(Relay::Output, {
        let (handle, silence) = (handle.clone(), silence.clone());
        move || output::relay(stdout, &layer, &handle, &silence)
    })?;
    let console = Console::new(stderr, Secrets::OneClient(handle), &guard);
    let queue = guard.stderr.clone();
    relays.start(Relay::Stderr, move || console.relay_stderr(&queue))?;
    Supervisor::new(guard, server, relays, silence).run(&[stdout_waker, stderr_waker])
}
