//! A policy as it is written. The comments here become the descriptions in its JSON Schema.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use mcp_hush_detect::Group;
use serde::{Deserialize, Deserializer};

use super::scalars::{
    Action, HashKeySetting, Keyword, Mode, Names, OrOff, Otherwise, Scope, UnknownWords,
};
use crate::level::Level;

/// Declares sections in which every key is optional and no other key is allowed.
macro_rules! sections {
    ($($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $key:ident: $type:ty,)* })*) => {$(
        $(#[$about])*
        #[derive(Default, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, expecting = "a section of `key: value` lines")]
        pub(super) struct $name {
            $($(#[$doc])* pub(super) $key: Option<$type>,)*
        }
    )*};
}

sections! {
    /// A policy for mcp-hush. Every key is optional.
    File {
        /// The version of this format: 1.
        version: u64,
        /// What audit records and reports call this policy; its file's name if absent.
        name: String,
        /// In the managed policy: whether `--policy` is ignored.
        locked: Keyword<bool>,
        /// A preset, a path relative to this file, or a list of them. Later entries win.
        extends: Names,
        /// `monitor` forwards everything unchanged, and records what would change.
        mode: Keyword<Mode>,
        /// Which logs are severe enough to pass.
        level: Levels,
        /// Which parts of a log's data are kept.
        fields: Fields,
        /// Which words of free text are kept.
        words: Words,
        /// Copies of requests and results inside logs.
        payloads: Payloads,
        /// What is masked, and how.
        mask: Mask,
        /// Sizes past which data is cut.
        limits: Limits,
        /// How many messages may pass. Each limit may be `off`.
        rate: Rates,
        /// What is masked outside logs: `all`, `credentials` or `off`.
        channels: Channels,
        /// The record of what was changed or dropped.
        audit: Audit,
        /// Sending cleaned logs and counters to a collector.
        export: Export,
        /// Additions for some servers. The first entry that matches and hasn't lapsed applies.
        servers: Vec<Server>,
        /// Examples that `mcp-hush check` runs.
        tests: Vec<PolicyTest>,
    }

    Levels {
        /// The level until the client chooses one.
        initial: Keyword<Level>,
        /// Nothing below this passes, whoever asks.
        floor: Keyword<Level>,
    }

    Fields {
        /// The first entry that matches a log lists the paths to keep.
        allow: Vec<Allow>,
        /// What becomes of a log that no entry matches.
        otherwise: Keyword<Otherwise>,
        /// Paths that go in any case. `*` is one key, `**` any depth, `[]` an array's items.
        omit: Vec<String>,
    }

    Allow {
        /// A glob for the log's `logger`; all if absent.
        logger: String,
        /// A glob for `data.event`; all if absent.
        event: String,
        /// The paths to keep, each with its subtree.
        keep: Vec<String>,
    }

    Words {
        /// What becomes of a word that is neither in the built-in vocabulary nor under `allow`.
        otherwise: Keyword<UnknownWords>,
        /// More words to keep, in any letter case. `*` stands for any letters.
        allow: Vec<String>,
    }

    Payloads {
        /// Whether they are replaced by `[OMITTED]`.
        omit: Keyword<bool>,
        /// The size from which a request's argument, or a value under a name like `body`, counts.
        echo_bytes: usize,
    }

    Mask {
        /// An action for a group or a detector. A detector outranks its group.
        actions: BTreeMap<String, Keyword<Action>>,
        /// Where the key for the `hash` action and the audit's chain is kept.
        hash_key: HashKeySetting,
        /// Detectors of your own.
        custom: Vec<Custom>,
        /// Findings that match one of these patterns stay.
        except: Vec<String>,
        /// More names whose values are secrets.
        secret_names: Vec<String>,
        /// More names whose values are personal data.
        personal_names: Vec<String>,
        /// Globs for more environment variables whose values are secrets.
        secret_env: Vec<String>,
        /// More files to learn secrets from, relative to this one.
        secret_files: Vec<PathBuf>,
    }

    Limits {
        /// The encoded size of a log's `data`, with its marker.
        data_bytes: usize,
        /// The size of a string or a key.
        string_bytes: usize,
        /// The entries of an array or an object.
        items: usize,
        /// The levels of nesting.
        depth: usize,
        /// The size of any one frame. A longer one ends the connection.
        frame_bytes: usize,
    }

    Rates {
        /// Logs, for each level.
        logs: OrOff<Rate>,
        /// Progress frames, for each token.
        progress: OrOff<Rate>,
        /// Lines of standard error.
        stderr: OrOff<Rate>,
        /// Logs below `error` that belong to one request.
        per_request: OrOff<u32>,
    }

    Rate {
        /// The sustained rate.
        per_second: f64,
        /// How many may come at once.
        burst: u32,
    }

    Channels {
        /// Standard error.
        stderr: Keyword<Scope>,
        /// JSON-RPC errors, and results with `isError`.
        errors: Keyword<Scope>,
        /// Successful results. Masking them changes the data that agents work with.
        results: Keyword<Scope>,
    }

    Audit {
        /// The file to append to: relative to this one, or to the home folder after `~`.
        file: PathBuf,
    }

    Export {
        /// The base URL of an OpenTelemetry collector's OTLP/HTTP receiver.
        otlp: String,
        /// Whether logs are sent too. If not, only counters are.
        logs: Keyword<bool>,
    }
}

impl File {
    /// A key that is set here and that an entry under `servers` can't set.
    pub(super) fn top_level_key(&self) -> Option<&'static str> {
        let keys = [
            ("version", self.version.is_some()),
            ("name", self.name.is_some()),
            ("locked", self.locked.is_some()),
            ("servers", self.servers.is_some()),
            // These are read once at start, so they couldn't lapse.
            ("audit", self.audit.is_some()),
            ("export", self.export.is_some()),
        ];
        keys.into_iter().find_map(|(key, is_set)| is_set.then_some(key))
    }
}

#[derive(serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "{name: GLOB, until: DATE, policy: {...}}")]
pub(super) struct Server {
    /// A glob for the server's name, which is the sidecar's `--name`.
    pub(super) name: String,
    /// The date or time at which the entry lapses; in UTC unless it has an offset.
    pub(super) until: Option<String>,
    /// What it adds to the policy.
    #[serde(deserialize_with = "shared")]
    #[cfg_attr(feature = "schema", schemars(with = "File"))]
    pub(super) policy: Arc<File>,
}

fn shared<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<File>, D::Error> {
    File::deserialize(deserializer).map(Arc::new)
}

#[derive(serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "{id: NAME, pattern: 'REGEX'}")]
pub(super) struct Custom {
    /// The name that its masks show.
    pub(super) id: String,
    /// A regular expression, in the syntax of Rust's regex crate.
    pub(super) pattern: String,
    /// Its group; `personal` if absent.
    pub(super) group: Option<Keyword<Group>>,
}

/// An example of log data, and what the policy must make of it.
#[derive(Clone, Debug, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "{name: TEXT, data: DATA, gone: [...], kept: [...]}")]
#[non_exhaustive]
pub struct PolicyTest {
    /// What the test shows.
    pub name: String,
    /// The log's `logger`.
    pub logger: Option<String>,
    /// The log's `data`.
    pub data: serde_json::Value,
    /// Texts that must not be in the cleaned data.
    #[serde(default)]
    pub gone: Vec<String>,
    /// Texts that must be in the cleaned data.
    #[serde(default)]
    pub kept: Vec<String>,
}
