//! Connects the audit file, the export and `--explain` to a running sidecar or proxy.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use mcp_hush_tower::{Hush, Policy};
use parking_lot::Mutex;

use super::explain::Explanations;
use crate::audit::{Audit, Destination};
use crate::export::Export;
use crate::table::counted;
use crate::terminal;

/// The client may never read stderr, so the last messages get only this long.
const LAST_WORDS: Duration = Duration::from_millis(200);

/// Does nothing, and starts no thread, unless an audit file or a collector is configured.
#[derive(Clone, Default)]
pub(crate) struct Evidence {
    audit: Option<Arc<Audit>>,
    export: Option<Arc<Export>>,
    explanations: Option<Arc<Explanations>>,
    /// What waits for stderr: notes from the start, and one complaint each from audit and export.
    messages: Arc<Mutex<Vec<String>>>,
}

impl Evidence {
    /// Call this before the server starts, so that it never runs without the audit that was asked for.
    pub(super) fn start(
        explains: bool,
        audit: Option<&Destination>,
        server: &str,
        hush: &Hush,
    ) -> anyhow::Result<Self> {
        let evidence =
            hush.with_engine(|engine| Self::open(explains, audit, server, engine.policy()))?;
        if let Some(explanations) = evidence.explanations.clone() {
            hush.on_event(move |event| explanations.add(event));
        }
        if let Some(audit) = evidence.audit.clone() {
            hush.on_event(move |event| audit.record(event));
        }
        if let Some(export) = evidence.export.clone() {
            let counter = export.clone();
            hush.on_event(move |event| counter.count(event));
            if export.has_logs() {
                hush.on_log(move |log| export.frame(log));
            }
        }
        Ok(evidence)
    }

    fn open(
        explains: bool,
        audit: Option<&Destination>,
        server: &str,
        policy: &Policy,
    ) -> anyhow::Result<Self> {
        let mut evidence = Self { explanations: explains.then(Arc::default), ..Self::default() };
        let messages = evidence.messages.clone();
        let complain = move |complaint| messages.lock().push(complaint);
        if let Some(endpoint) = policy.otlp_endpoint() {
            evidence.export =
                Some(Export::start(endpoint, server, policy, complain.clone())?.into());
        }
        if let Some(destination) = audit {
            let audit = Audit::open(destination, server, policy, complain)?;
            evidence.audit = Some(audit.into());
        }
        Ok(evidence)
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

    /// Queues a message for stderr.
    pub(super) fn say(&self, message: impl Into<String>) {
        self.messages.lock().push(message.into());
    }

    pub(super) fn take_messages(&self) -> Vec<String> {
        let mut messages = std::mem::take(&mut *self.messages.lock());
        messages.extend(self.explanations.iter().flat_map(|explanations| explanations.take()));
        messages
    }

    /// Call this once the relays have ended, when nothing else writes to stderr.
    pub(super) fn finish(&self, status: i32) {
        if let Some(audit) = &self.audit {
            audit.finish(status);
        }
        let lost = self.export.as_ref().map_or(0, |export| export.finish());
        let mut messages = self.take_messages();
        if lost > 0 {
            messages.push(format!("{} did not reach the collector", counted(lost, "log record")));
        }
        if !messages.is_empty() {
            let (done, wait) = mpsc::channel();
            let _ = thread::Builder::new().spawn(move || {
                messages.iter().for_each(terminal::say);
                done.send(())
            });
            let _ = wait.recv_timeout(LAST_WORDS);
        }
    }
}
