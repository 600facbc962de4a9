//! Connects the audit file, the export and `--explain` to a running sidecar or proxy.

use std::sync::Arc;

use mcp_hush_tower::{Hush, Policy};

use super::explain::Explanations;
use super::stderr::QueuedStderr;
use crate::audit::{Audit, Destination};
use crate::export::Export;
use crate::table::counted;

/// Does nothing, and starts no thread, unless an audit file or a collector is configured.
#[derive(Clone, Default)]
pub(crate) struct Recorders {
    audit: Option<Arc<Audit>>,
    export: Option<Arc<Export>>,
    explanations: Option<Arc<Explanations>>,
}

impl Recorders {
    /// Call this before the server starts, so that it never runs without the audit that was asked for.
    pub(super) fn start(
        explains: bool,
        audit: Option<&Destination>,
        server: &str,
        hush: &Hush,
        stderr: &Arc<QueuedStderr>,
    ) -> anyhow::Result<Self> {
        let recorders = hush.with_engine(|engine| {
            Self::open(explains, audit, server, engine.policy(), stderr.clone())
        })?;
        if let Some(explanations) = recorders.explanations.clone() {
            hush.on_event(move |event| explanations.add(event));
        }
        if let Some(audit) = recorders.audit.clone() {
            hush.on_event(move |event| audit.record(event));
        }
        if let Some(export) = recorders.export.clone() {
            let counter = export.clone();
            hush.on_event(move |event| counter.count(event));
            if export.has_logs() {
                hush.on_log(move |log| export.frame(log));
            }
        }
        Ok(recorders)
    }

    fn open(
        explains: bool,
        audit: Option<&Destination>,
        server: &str,
        policy: &Policy,
        stderr: Arc<QueuedStderr>,
    ) -> anyhow::Result<Self> {
        let mut recorders = Self { explanations: explains.then(Arc::default), ..Self::default() };
        let complain = move |complaint: String| stderr.say(complaint);
        if let Some(endpoint) = policy.otlp_endpoint() {
            recorders.export =
                Some(Export::start(endpoint, server, policy, complain.clone())?.into());
        }
        if let Some(destination) = audit {
            let audit = Audit::open(destination, server, policy, complain)?;
            recorders.audit = Some(audit.into());
        }
        Ok(recorders)
    }

    /// Takes masked lines of the server's console, or ones that were moved to stderr.
    pub(super) fn console(&self, lines: &[u8]) {
        if let Some(export) = &self.export {
            export.console(lines);
        }
    }

    /// Notes that the server speaks MCP here. It is cheap enough to call for every message.
    pub(crate) fn saw_traffic(&self) {
        if let Some(audit) = &self.audit {
            audit.saw_traffic();
        }
    }

    pub(super) fn exports_logs(&self) -> bool {
        self.export.as_ref().is_some_and(|export| export.has_logs())
    }

    pub(super) fn policy_changed(&self, policy: &Policy) {
        if let Some(audit) = &self.audit {
            audit.policy_changed(policy);
        }
        if let Some(export) = &self.export {
            export.policy_changed(policy);
        }
    }

    /// Says what `--explain` has gathered since the last call.
    pub(super) fn explain(&self, stderr: &QueuedStderr) {
        self.explanations.iter().flat_map(|it| it.take()).for_each(|line| stderr.say(line));
    }

    /// Call this once the relays have ended.
    pub(super) fn finish(&self, status: i32, stderr: &QueuedStderr) {
        if let Some(audit) = &self.audit {
            audit.finish(status);
        }
        let lost = self.export.as_ref().map_or(0, |export| export.finish());
        self.explain(stderr);
        if lost > 0 {
            stderr.say(format_args!("{} did not reach the collector", counted(lost, "log record")));
        }
    }
}
