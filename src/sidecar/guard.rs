//! What the sidecar and the proxy share: the policy and its reloading, the audit and the export.

use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueHint;
use mcp_hush_tower::Hush;

use super::aside::Aside;
use super::evidence::Evidence;
use super::source::Bell;
use crate::active_policy::{ActivePolicy, Loaded};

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
    pub(crate) evidence: Evidence,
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
        let evidence = Evidence::start(args.explain, audit.as_ref(), &server, &hush)?;
        notes.into_iter().for_each(|note| evidence.say(note));
        // A panic's message could quote a frame. The core catches it and says that one was withheld.
        std::panic::set_hook(Box::new(|_| {}));
        Ok(Self { hush, evidence, active })
    }

    /// Makes the queue for stray output and mcp-hush's own messages. `bell` wakes its reader.
    pub(crate) fn open_stderr(&self, bell: Option<Bell>) -> Arc<Aside> {
        let aside = Arc::new(Aside::new(&self.hush, bell));
        let (sink, evidence) = (aside.clone(), self.evidence.clone());
        self.hush.on_stderr(move |lines| {
            evidence.console(lines);
            sink.offer(lines);
        });
        self.pass_messages(&aside);
        aside
    }

    /// Takes up a changed policy, and says what there is to say. Call it a few times a second.
    pub(crate) fn tick(&mut self, aside: &Aside) {
        let evidence = &self.evidence;
        self.active.tick(&self.hush, |policy| evidence.policy_changed(policy), |it| aside.say(it));
        self.pass_messages(aside);
    }

    /// Completes the audit and the export, and ends the process. Call it once the relays have ended.
    pub(crate) fn exit(&self, status: i32) -> ! {
        self.evidence.finish(status);
        // Not an `ExitCode`, because a status on Windows has more than eight bits.
        std::process::exit(status)
    }

    fn pass_messages(&self, aside: &Aside) {
        self.evidence.take_messages().iter().for_each(|message| aside.say(message));
    }
}
