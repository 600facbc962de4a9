//! One line of an audit file. Users keep these for years, and read them with older releases:
//! anything but a new optional member needs a new version.

use jiff::Timestamp;
use mcp_hush_core::{Mode, Policy};
use serde::{Deserialize, Serialize};

use crate::run_id::RunId;

pub(super) const VERSION: u32 = 1;

/// The name under which `verify` runs a server. Its made-up secrets must not count against one.
pub(crate) const VERIFY_NAME: &str = "mcp-hush verify";

/// Keeps every record far below the longest line that a report reads.
const MAX_NAME_CHARS: usize = 200;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) v: u32,
    pub(super) time: Timestamp,
    #[serde(with = "hex")]
    pub(super) run: RunId,
    /// Counts a run's records from 0.
    pub(super) seq: u64,
    #[serde(flatten)]
    pub(super) body: Body,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Body {
    Start {
        server: String,
        #[serde(default)]
        host: String,
        #[serde(default)]
        user: String,
        #[serde(flatten)]
        rules: Rules,
        /// The version of mcp-hush, whose detectors are as much a part of the rules as the policy.
        program: String,
        /// `false`, from a release that goes on to record the first MCP message.
        traffic: Option<bool>,
    },
    /// The policy has changed, or else this is the first MCP message under it.
    Policy {
        #[serde(flatten)]
        rules: Rules,
        /// Whether it is the latter.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        traffic: bool,
    },
    Change {
        channel: String,
        action: String,
        /// The detector or the reason.
        cause: String,
        /// The variable, option or file that a known value came from.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        source: String,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        path: String,
        count: u64,
    },
    End {
        status: i32,
    },
}

/// The policy in force.
#[derive(Clone, Default, Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rules {
    /// Its digest.
    pub(super) policy: String,
    #[serde(default)]
    pub(super) policy_name: String,
    /// `enforce` or `monitor`.
    pub(super) mode: String,
    /// The glob of the entry under `servers` that applies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) exception: Option<String>,
    /// When that entry lapses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) until: Option<Timestamp>,
}

impl Rules {
    pub(super) fn of(policy: &Policy) -> Self {
        let mode = match policy.mode() {
            Mode::Enforce => "enforce",
            Mode::Monitor => "monitor",
        };
        let exception = policy.applied_exception();
        Self {
            policy: policy.digest().into(),
            policy_name: short(policy.name()),
            mode: mode.into(),
            exception: exception.map(|exception| short(exception.name())),
            until: exception.and_then(|exception| exception.until()?.try_into().ok()),
        }
    }
}

pub(super) fn short(name: &str) -> String {
    name.chars().take(MAX_NAME_CHARS).collect()
}
