//! What all connections share: the policy, the process's own secrets, and the listeners.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};

use mcp_hush_detect::{FileKind, KnownValues, Origin};

use crate::event::{Change, Channel, CleanedLog, Event};
use crate::policy::{Mode, Policy};

type EventListener = Box<dyn Fn(&Event<'_>) + Send + Sync>;
type LogListener = Box<dyn Fn(&CleanedLog<'_>) + Send + Sync>;

/// How many of the secrets that a program adds are sure to be kept, so that those which rotate
/// don't pile up. What the environment, the command line and files teach is kept for good.
const ADDED_SECRETS: usize = 4096;

/// The files in the working directory that frameworks and runtimes load without being asked.
const DOTENV_FILES: [&str; 6] = [
    ".env",
    ".env.local",
    ".env.development",
    ".env.development.local",
    ".env.production",
    ".env.production.local",
];

/// A number that nothing else in the process has, to tell when cached judgements are out of date.
fn fresh_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A policy, the secrets that are known for good, and those who listen to what is done.
pub struct Engine {
    pub(crate) policy: Policy,
    pub(crate) known: KnownValues,
    /// Changes with the policy.
    pub(crate) stamp: u64,
    /// Kept here, since over HTTP every response is a stream of its own.
    pub(crate) hints_given: AtomicU8,
    event_listeners: Vec<EventListener>,
    pub(crate) log_listeners: Vec<LogListener>,
}

impl Engine {
    /// An engine that knows no secrets yet.
    pub fn new(policy: Policy) -> Self {
        Self {
            policy,
            known: KnownValues::recent(ADDED_SECRETS),
            stamp: fresh_stamp(),
            hints_given: AtomicU8::new(0),
            event_listeners: Vec::new(),
            log_listeners: Vec::new(),
        }
    }

    /// The policy in force.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Replaces the policy. Known secrets and listeners stay.
    pub fn set_policy(&mut self, policy: Policy) {
        (self.policy, self.stamp) = (policy, fresh_stamp());
    }

    /// Masks `value` from now on. Returns `false` if it is too short or too common to look for.
    pub fn learn(&mut self, value: &[u8]) -> bool {
        self.known.learn(value)
    }

    /// Learns the secrets in an environment variable.
    pub fn learn_variable(&mut self, name: &str, value: &[u8]) {
        let masking = &self.policy.masking;
        if masking.secret_env.iter().any(|glob| glob.matches(&name.to_uppercase())) {
            self.known.learn_from(value, Origin::Setting(name));
        }
        masking.scanner.learn_variable(&mut self.known, name.as_bytes(), value);
    }

    /// Learns the secrets on a command line.
    pub fn learn_arguments(&mut self, arguments: &[Vec<u8>]) {
        self.policy.masking.scanner.learn_arguments(&mut self.known, arguments);
    }

    /// Learns the secrets in `.env` and its like, in the policy's `secret_files`, and in the files that these
    /// variables and arguments name. `read` gives a file's bytes, if it is safe to read.
    pub fn learn_files(
        &mut self,
        variables: &[(Vec<u8>, Vec<u8>)],
        arguments: &[Vec<u8>],
        read: impl Fn(&Path) -> Option<Vec<u8>>,
    ) {
        let masking = &self.policy.masking;
        let variables = variables.iter().map(|(name, value)| (&name[..], &value[..]));
        let named =
            variables.chain(mcp_hush_detect::options(arguments)).filter_map(|(name, value)| {
                Some((
                    masking.scanner.named_file(name, value)?,
                    PathBuf::from(str::from_utf8(value).ok()?),
                ))
            });
        let implied = DOTENV_FILES.map(|name| (FileKind::Settings, name.into()));
        let listed = masking.secret_files.iter().map(|path| (FileKind::Secret, path.clone()));
        for (kind, path) in implied.into_iter().chain(listed).chain(named) {
            if let Some(bytes) = read(&path) {
                let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
                masking.scanner.learn_file(
                    &mut self.known,
                    &path.to_string_lossy(),
                    kind,
                    text.as_bytes(),
                );
            }
        }
    }

    /// Adds a listener for what is masked, omitted or dropped.
    pub fn on_event(&mut self, listener: impl Fn(&Event<'_>) + Send + Sync + 'static) {
        self.event_listeners.push(Box::new(listener));
    }

    /// Adds a listener for each log that passes.
    pub fn on_log(&mut self, listener: impl Fn(&CleanedLog<'_>) + Send + Sync + 'static) {
        self.log_listeners.push(Box::new(listener));
    }

    /// Tells the listeners of something that was done to a whole frame or line.
    pub fn report(&self, channel: Channel, change: Change<'_>) {
        self.tell(&Event::new(channel, change));
    }

    pub(crate) fn tell(&self, event: &Event<'_>) {
        self.event_listeners.iter().for_each(|listener| listener(event));
    }

    pub(crate) fn is_watched(&self) -> bool {
        !self.event_listeners.is_empty()
    }

    pub(crate) fn enforces(&self) -> bool {
        self.policy.mode == Mode::Enforce
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("policy", &self.policy).finish_non_exhaustive()
    }
}
