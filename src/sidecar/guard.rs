//! What the sidecar and the proxy share: the policy and its reloading, the audit and the export.

use std::sync::Arc;

use mcp_hush_tower::Hush;

use super::aside::Aside;
use super::evidence::Evidence;
use super::source::Bell;
use crate::active_policy::{ActivePolicy, Loaded};
use crate::args::GuardArgs;

pub(crate) struct Guard {
    pub(crate) hush: Hush,
    pub(super) evidence: Evidence,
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
        let evidence = Evidence::start(args, audit.as_ref(), &server, &hush)?;
        notes.into_iter().for_each(|note| evidence.say(note));
        // A panic's message could quote a frame. The core catches it and says that one was withheld.
        std::panic::set_hook(Box::new(|_| {}));
        Ok(Self { hush, evidence, active })
    }

    /// Makes the queue for stray output and mcp-hush's own messages. `bell` wakes its reader.
    pub(super) fn open_stderr(&self, bell: Bell) -> Arc<Aside> {
        let aside = Arc::new(Aside::new(&self.hush, bell));
        let (sink, evidence) = (aside.clone(), self.evidence.clone());
        self.hush.on_stderr(move |lines| {
            evidence.moved(lines);
            sink.offer(lines);
        });
        self.pass_messages(&aside);
        aside
    }

    /// Takes up a changed policy, and says what there is to say. Call it a few times a second.
    pub(super) fn tick(&mut self, aside: &Aside) {
        let evidence = &self.evidence;
        self.active.tick(&self.hush, |policy| evidence.policy_changed(policy), |it| aside.say(it));
        self.pass_messages(aside);
    }

    fn pass_messages(&self, aside: &Aside) {
        self.evidence.take_messages().iter().for_each(|message| aside.say(message));
    }
}
