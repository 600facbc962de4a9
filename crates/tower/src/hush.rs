//! The handle from which every layer is made.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use mcp_hush_core::{
    Change, Channel, CleanedLog, Connection, Engine, Event, Mode, Policy, PolicyError, Reason,
};
use parking_lot::{RwLock, RwLockReadGuard};

use crate::all_clients::AllClients;
use crate::system::System;

type StderrSink = Arc<dyn Fn(&[u8]) + Send + Sync>;

/// A policy and the secrets known to this process. Clones are cheap, and share both.
///
/// It starts out knowing the secrets in the process's environment, on its command line, in `.env`,
/// and in the files that those name.
///
/// ```
/// use mcp_hush_tower::{Hush, Policy, System};
///
/// let hush = Hush::from_yaml("mask: {secret_names: [licence_code]}")?;
/// hush.add_secret("fetched-from-a-vault-at-run-time");
/// hush.on_event(|event| assert!(!event.path.contains("vault")));
/// hush.set_policy(Policy::preset("default", &System)?);
/// # Ok::<(), mcp_hush_tower::PolicyError>(())
/// ```
#[derive(Clone)]
pub struct Hush(Arc<Shared>);

struct Shared {
    engine: RwLock<Engine>,
    stderr: RwLock<Option<StderrSink>>,
    all_clients: AllClients,
}

impl Hush {
    /// Applies a policy that is already loaded.
    pub fn new(policy: Policy) -> Self {
        let mut engine = Engine::new(policy);
        System.teach_secrets(&mut engine);
        Self(Arc::new(Shared {
            engine: RwLock::new(engine),
            stderr: RwLock::default(),
            all_clients: AllClients::default(),
        }))
    }

    /// Applies the policy in a YAML file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, PolicyError> {
        Policy::from_file(path.as_ref(), &System).map(Self::new)
    }

    /// Applies a policy given as YAML text.
    pub fn from_yaml(yaml: &str) -> Result<Self, PolicyError> {
        Policy::from_yaml(yaml, &System).map(Self::new)
    }

    /// Applies a built-in policy: `default`, `strict`, `pci`, `hipaa` or `gdpr`.
    pub fn from_preset(name: &str) -> Result<Self, PolicyError> {
        Policy::preset(name, &System).map(Self::new)
    }

    /// Applies another policy from the next frame on, in every connection.
    pub fn set_policy(&self, policy: Policy) {
        let mut engine = self.0.engine.write();
        engine.set_policy(policy);
        System.teach_secrets(&mut engine);
    }

    /// Masks `value` from now on, in every connection, also encoded or in pieces.
    ///
    /// Returns `false`, and does nothing, for a value that ordinary text has too: a common word, a
    /// path, a placeholder, or under 8 bytes of only letters or only digits. A value of 4 to 7 bytes
    /// is found only as a whole word. The latest 4,096 values are kept.
    pub fn add_secret(&self, value: impl AsRef<[u8]>) -> bool {
        self.0.engine.write().learn(value.as_ref())
    }

    /// Calls `listener` for everything that is masked, omitted or dropped. It never gets a value.
    ///
    /// It runs while the frame waits, so it must be quick. Of this `Hush` it may use only
    /// [`mask`](Self::mask).
    pub fn on_event(&self, listener: impl Fn(&Event<'_>) + Send + Sync + 'static) {
        self.0.engine.write().on_event(listener);
    }

    /// Calls `listener` with each log that passes, once it is clean.
    ///
    /// It runs while the frame waits, so it must be quick. Of this `Hush` it may use only
    /// [`mask`](Self::mask).
    pub fn on_log(&self, listener: impl Fn(&CleanedLog<'_>) + Send + Sync + 'static) {
        self.0.engine.write().on_log(listener);
    }

    /// Gives `sink` the lines that would go to the process's stderr: cleaned output that wasn't
    /// JSON-RPC, and mcp-hush's own hints.
    pub fn on_stderr(&self, sink: impl Fn(&[u8]) + Send + Sync + 'static) {
        *self.0.stderr.write() = Some(Arc::new(sink));
    }

    pub(crate) fn engine(&self) -> RwLockReadGuard<'_, Engine> {
        self.0.engine.read()
    }

    /// Like [`engine`](Self::engine), for code that a listener may call, which holds it already.
    pub(crate) fn engine_recursive(&self) -> RwLockReadGuard<'_, Engine> {
        self.0.engine.read_recursive()
    }

    #[cfg_attr(not(feature = "http"), allow(dead_code))]
    pub(crate) fn enforces(&self) -> bool {
        self.engine().policy().mode() == Mode::Enforce
    }

    pub(crate) fn all_clients(&self) -> &AllClients {
        &self.0.all_clients
    }

    /// Lends a connection that knows the secrets of every client's requests.
    pub(crate) fn with_shared_connection<T>(
        &self,
        work: impl FnOnce(&Engine, &mut Connection) -> T,
    ) -> T {
        let engine = self.engine_recursive();
        self.all_clients().with_connection(&engine, |connection| work(&engine, connection))
    }

    /// Delivers an outlet's lines for stderr. Hold no lock: the sink may wait.
    pub(crate) fn write_stderr(&self, lines: &[u8]) {
        if lines.is_empty() {
            return;
        }
        let sink = self.0.stderr.read().clone();
        match sink {
            Some(sink) => sink(lines),
            None => self.report_unread(crate::stderr::offer(lines)),
        }
    }

    /// Tells the listeners of lines that were dropped because stderr isn't read.
    pub(crate) fn report_unread(&self, lines: usize) {
        for _ in 0..lines {
            self.engine().report(Channel::Stray, Change::Dropped(Reason::Unread));
        }
    }
}

impl Default for Hush {
    fn default() -> Self {
        Self::new(Policy::default())
    }
}

impl fmt::Debug for Hush {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hush").finish_non_exhaustive()
    }
}
