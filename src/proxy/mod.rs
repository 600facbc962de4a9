//! `mcp-hush proxy`: the HTTP layer in front of a server in any language.
//!
//! The main thread looks after signals, the policy and the server's process. Requests are served on
//! threads of their own.

mod bodies;
mod burst;
mod connection;
mod connector;
mod forward;
mod headers;
mod listener;
mod pool;
mod serve;
mod supervisor;

use std::ffi::OsString;
use std::process::{ExitCode, Stdio};

use anyhow::{Context, ensure};
use tokio::sync::watch;

use crate::guard::console::{self, Console, Secrets};
use crate::guard::relays::{Relay, Relays};
use crate::guard::{Guard, GuardArgs};
use crate::origin::Origin;
use crate::{platform, server_name};
use connector::Connector;
use forward::Route;
use listener::Listener;
use serve::Frontend;
use supervisor::Supervisor;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The server's address, such as http://127.0.0.1:8000; only its scheme, host and port count
    #[arg(long, value_name = "URL")]
    upstream: String,
    /// Where clients connect; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8787")]
    listen: String,
    #[command(flatten)]
    guard: GuardArgs,
    /// The server's command, to start it here and clean its console too
    #[arg(last = true, value_name = "COMMAND")]
    server: Vec<OsString>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let upstream = read_upstream(&args.upstream)?;
    let listener = Listener::bind(&args.listen, &upstream)?;
    let connector = Connector::new(&upstream)?;
    let has_command = !args.server.is_empty();
    let default_name =
        || if has_command { server_name::of(&args.server) } else { upstream.host.clone() };
    let guard = Guard::start(&args.guard, default_name)?;

    let mut server =
        has_command.then(|| guard.launch(&args.server, Stdio::inherit())).transpose()?;
    let mut relays = Relays::new()?;
    // Only now, so that the server starts with the limit that it would have had.
    let files = platform::raise_file_limit();

    let outputs = server.as_mut().map(|server| guard.outputs(server)).transpose()?;
    let wakers: Vec<_> = outputs.iter().flatten().map(|(_, waker)| waker.clone()).collect();
    let (for_stdout, for_stderr) = (guard.stderr.clone(), guard.stderr.clone());
    if let Some(outputs) = outputs {
        let secrets = || Secrets::AllClients(guard.hush.clone());
        let [stdout, stderr] = outputs.map(|(source, _)| Console::new(source, secrets(), &guard));
        // From now on requests are learned as they come, so that they are known after their reply.
        guard.hush.with_all_clients(|_, _| ());
        relays.start(Relay::Output, move || stdout.relay_stdout(&for_stdout))?;
        relays.start(Relay::Stderr, move || stderr.relay_stderr(&for_stderr))?;
    } else {
        guard.hush.keep_clients_apart();
        relays.start(Relay::Stderr, move || console::relay_queue(&for_stderr))?;
    }

    let (stop, stopping) = watch::channel(false);
    let route = Route::new(upstream, listener.is_loopback(), &guard)?.into();
    let frontend =
        Frontend { listener, connector, route, files, awaits_upstream: has_command, stopping };
    relays.start(Relay::Input, move || frontend.serve())?;
    Supervisor::new(guard, server, relays, stop).run(&wakers)
}

/// No message quotes the URL, which may hold a secret.
fn read_upstream(url: &str) -> anyhow::Result<Origin> {
    let origin = Origin::of(url)
        .context("--upstream must be an http or https URL, such as http://127.0.0.1:8000")?;
    let authority = url.split(['/', '?', '#']).nth(2).unwrap_or("");
    ensure!(
        !authority.contains('@'),
        "--upstream can't hold a user or a password: each client sends its own credentials"
    );
    Ok(origin)
}
