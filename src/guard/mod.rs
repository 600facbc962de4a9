//! What the sidecar and the proxy share: the policy and its reloading, the audit and the export,
//! and the server's process and console.

pub(crate) mod console;
mod explain;
pub(crate) mod launch;
pub(crate) mod recorders;
pub(crate) mod relays;
pub(crate) mod shutdown;
pub(crate) mod source;
pub(crate) mod stderr;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::ValueHint;
use mcp_hush_tower::Hush;

use crate::active_policy::{ActivePolicy, Loaded};
use crate::platform::Server;
use recorders::Recorders;
use source::{Source, SourceWaker};
use stderr::QueuedStderr;

/// How often to call [`Guard::tick`].
pub(crate) const TICK: Duration = Duration::from_millis(250);

/// The options that the sidecar and the proxy share.
#[derive(clap::Args)]
pub(crate) struct GuardArgs {
    /// A preset (default, strict, pci, hipaa, gdpr) or a policy file
    #[arg(long, value_name = "P", value_hint = ValueHint::FilePath)]
    policy: Option<PathBuf>,
    /// Append a record of what was masked or dropped to this file
    #[arg(long, value_name = "FILE")]
    audit: Option<PathBuf>,
    /// What to call the server in audit files and exports [default: taken from its command]
    #[arg(long, allow_hyphen_values = true)]
    name: Option<String>,
    /// Say on stderr what is masked or dropped and why, never a value
    #[arg(long)]
    explain: bool,
}

pub(crate) struct Guard {
    pub(crate) hush: Hush,
    pub(crate) recorders: Recorders,
    pub(crate) stderr: Arc<QueuedStderr>,
    active: ActivePolicy,
}

impl Guard {
    /// Call this before the server starts, so that it never runs without the audit that was asked for.
    pub(crate) fn start(
        args: &GuardArgs,
        default_name: impl FnOnce() -> String,
    ) -> anyhow::Result<Self> {
        let server = args.name.clone().unwrap_or_else(default_name);
        let Loaded { policy, active, audit, notes } =
            ActivePolicy::load(args.policy.as_deref(), args.audit.as_deref(), &server)?;
        let hush = Hush::new(policy);
        let stderr = Arc::new(QueuedStderr::new(&hush));
        notes.iter().for_each(|note| stderr.say(note));
        let recorders = Recorders::start(args.explain, audit.as_ref(), &server, &hush, &stderr)?;
        let (queue, exporter) = (stderr.clone(), recorders.clone());
        hush.on_stderr(move |lines| {
            exporter.console(lines);
            queue.offer(lines);
        });
        // A panic's message could quote a frame. The core catches it and says that one was withheld.
        std::panic::set_hook(Box::new(|_| {}));
        Ok(Self { hush, recorders, stderr, active })
    }

    /// Starts the server, or exits as a shell would if it can't be started.
    pub(crate) fn launch(&self, words: &[OsString], stdin: Stdio) -> anyhow::Result<Server> {
        let mut command =
            self.hush.with_engine(|engine| launch::command(words, engine.policy()))?;
        command.stdin(stdin);
        Server::spawn(command).or_else(|error| {
            self.stderr.say(launch::failure(&words[0], &error));
            self.exit(launch::status(&error))
        })
    }

    /// Takes the server's stdout and its stderr.
    pub(crate) fn outputs(
        &self,
        server: &mut Server,
    ) -> anyhow::Result<[(Source, SourceWaker); 2]> {
        let stdout = Source::new(server.stdout().take().context("the server has no stdout")?)?;
        let stderr = Source::new(server.stderr().take().context("the server has no stderr")?)?;
        // The lines that are queued already need no wait for the server's first.
        self.stderr.waker.get_or_init(|| stderr.1.clone()).wake();
        Ok([stdout, stderr])
    }

    /// Takes up a changed policy, and says what there is to say.
    pub(crate) fn tick(&mut self) {
        let Self { hush, recorders, stderr, active } = self;
        active.tick(hush, |policy| recorders.policy_changed(policy), |it| stderr.say(it));
        recorders.explain(stderr);
    }

    /// Completes the audit and the export, and ends the process. Call it once the relays have ended.
    pub(crate) fn exit(&self, status: i32) -> ! {
        self.recorders.finish(status, &self.stderr);
        self.stderr.write_rest();
        // Not an `ExitCode`, because a status on Windows has more than eight bits.
        std::process::exit(status)
    }
}
