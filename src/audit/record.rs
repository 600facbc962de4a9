//! One line of an audit file. Users keep these for years, so a change here needs a new version.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::run_id::RunId;

pub(super) const VERSION: u32 = 1;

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
        #[serde(flatten)]
        rules: Rules,
        /// The version of mcp-hush, whose detectors are as much a part of the rules as the policy.
        program: String,
    },
    /// The policy was reloaded.
    Policy(Rules),
    Change {
        channel: String,
        action: String,
        /// The detector or the reason.
        cause: String,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        path: String,
        count: u64,
    },
    End {
        status: i32,
    },
}

/// The policy in force.
#[derive(Clone, Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rules {
    /// Its digest.
    pub(crate) policy: String,
    /// `enforce` or `monitor`.
    pub(crate) mode: String,
}
