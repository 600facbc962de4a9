//! A policy as the rules read it.

use std::fmt;
use std::path::{Path, PathBuf};

use governor::Quota;
use wildmatch::WildMatch;

use super::file::PolicyTest;
use super::masking::Masking;
use super::paths::Paths;
use super::scalars::{Action, Mode, Otherwise, Scope};
use super::servers::Exception;
use super::words::Words;
use crate::level::Level;

/// A checked and compiled policy.
pub struct Policy {
    pub(crate) mode: Mode,
    pub(crate) initial_level: Level,
    pub(crate) floor: Level,
    pub(crate) fields: Fields,
    pub(crate) words: Option<Words>,
    pub(crate) omit_payloads: bool,
    pub(crate) echo_bytes: usize,
    pub(crate) masking: Masking,
    pub(crate) limits: Limits,
    pub(crate) rates: Rates,
    pub(crate) channels: Channels,
    pub(super) tests: Vec<PolicyTest>,
    pub(super) common: Common,
    pub(super) exceptions: Vec<Exception>,
    pub(super) applied: Option<Exception>,
}

/// What is the same for every server under a policy.
#[derive(Clone)]
pub(super) struct Common {
    pub(super) name: String,
    pub(super) digest: String,
    pub(super) files: Vec<PathBuf>,
    pub(super) is_locked: bool,
    pub(super) audit_file: Option<PathBuf>,
    pub(super) otlp_endpoint: Option<String>,
    pub(super) exports_logs: bool,
}

pub(crate) struct Fields {
    pub(crate) allow: Vec<Allow>,
    pub(crate) otherwise: Otherwise,
    pub(crate) omit: Paths,
}

pub(crate) struct Allow {
    pub(crate) logger: Option<WildMatch>,
    pub(crate) event: Option<WildMatch>,
    pub(crate) keep: Paths,
    /// The last key of each of those paths. The allowlist of words trusts what is kept by name.
    pub(crate) names: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) data_bytes: usize,
    pub(crate) string_bytes: usize,
    pub(crate) items: usize,
    pub(crate) depth: usize,
    pub(crate) frame_bytes: usize,
}

pub(crate) struct Rates {
    pub(crate) logs: Option<Quota>,
    pub(crate) progress: Option<Quota>,
    pub(crate) stderr: Option<Quota>,
    pub(crate) per_request: Option<u32>,
}

pub(crate) struct Channels {
    pub(crate) stderr: Scope,
    pub(crate) errors: Scope,
    pub(crate) results: Scope,
}

impl Policy {
    /// The JSON Schema of a policy file.
    #[cfg(feature = "schema")]
    #[doc(hidden)]
    pub fn json_schema() -> serde_json::Value {
        schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<super::file::File>()
            .into()
    }

    /// The same policy, with its changes made even if it only monitors.
    #[must_use]
    pub fn enforcing(self) -> Self {
        Self { mode: Mode::Enforce, ..self }
    }

    /// The entries under `servers`, in the order in which they are tried. None applies by itself.
    pub fn exceptions(&self) -> &[Exception] {
        &self.exceptions
    }

    /// The exception that [`with`](Self::with) applied.
    pub fn applied_exception(&self) -> Option<&Exception> {
        self.applied.as_ref()
    }

    /// `name`, or else the name of its file or preset.
    pub fn name(&self) -> &str {
        &self.common.name
    }

    /// `locked`.
    pub fn is_locked(&self) -> bool {
        self.common.is_locked
    }

    /// The same policy for a capture, whose requests and results nobody will act on: they lose their
    /// credentials too.
    #[doc(hidden)]
    #[must_use]
    pub fn for_captures(mut self) -> Self {
        if self.channels.results == Scope::Off {
            self.channels.results = Scope::Credentials;
        }
        self.enforcing()
    }

    /// The same policy, which also looks for what `other` adds: its patterns, names and sources.
    #[doc(hidden)]
    #[must_use]
    pub fn with_detectors_of(self, other: Self) -> Self {
        let Masking { mut actions, except, key, .. } = self.masking;
        actions.extend(other.masking.actions.iter().skip(actions.len()).map(
            |action| match action {
                Action::Off => Action::Off,
                _ => Action::Replace,
            },
        ));
        Self { masking: Masking { actions, except, key, ..other.masking }, ..self }
    }

    /// Whether changes are made or only recorded.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Whether `channels.stderr` has anything masked.
    #[doc(hidden)]
    pub fn masks_stderr(&self) -> bool {
        self.channels.stderr != Scope::Off
    }

    /// Whether all of the policy's rules apply to standard error.
    #[doc(hidden)]
    pub fn governs_stderr(&self) -> bool {
        self.channels.stderr == Scope::All
    }

    /// The most bytes that one frame may have.
    pub fn frame_bytes(&self) -> usize {
        self.limits.frame_bytes
    }

    /// The key for pseudonyms and for the audit's hash chain.
    pub fn hash_key(&self) -> Option<&[u8]> {
        self.masking.key.as_ref().map(|key| key.bytes.as_slice())
    }

    /// The environment variable that holds the key, which the server must not get.
    pub fn hash_key_variable(&self) -> Option<&str> {
        self.masking.key.as_ref()?.variable.as_deref()
    }

    /// The scanner, with this policy's custom rules and names.
    #[doc(hidden)]
    pub fn scanner(&self) -> &mcp_hush_detect::Scanner {
        &self.masking.scanner
    }

    /// `audit.file`, resolved against the file that set it.
    pub fn audit_file(&self) -> Option<&Path> {
        self.common.audit_file.as_deref()
    }

    /// `export.otlp`.
    pub fn otlp_endpoint(&self) -> Option<&str> {
        self.common.otlp_endpoint.as_deref()
    }

    /// `export.logs`.
    pub fn exports_logs(&self) -> bool {
        self.common.exports_logs
    }

    /// The policy's own tests. Those of what it extends are left out: it may differ on purpose.
    pub fn tests(&self) -> &[PolicyTest] {
        &self.tests
    }

    /// The policy files that were read, the named one last.
    pub fn files(&self) -> &[PathBuf] {
        &self.common.files
    }

    /// The SHA-256 of the texts that make up the policy, in hex.
    pub fn digest(&self) -> &str {
        &self.common.digest
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Policy").field("digest", &self.digest()).finish_non_exhaustive()
    }
}
