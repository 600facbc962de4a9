//! Seeded conversations between a client and a server, and what must come of each.

pub(crate) mod awkward;
pub(crate) mod catalogue;
mod check;
pub(crate) mod client_logs;
mod faker;
pub(crate) mod growth;
mod libraries;
mod phrases;
mod planted;
mod script;

use std::fs;
use std::io;
use std::path::Path;

use planted::Planted;
pub(crate) use script::Channel;

/// A conversation goes in turns. The client's part of a turn ends with this,
pub(crate) const ASKED: &str = "\"params\":{\"name\":\"turn\"}}\n";
/// and the server's with this.
pub(crate) const ANSWERED: &str = "\"structuredContent\":{\"turn\":\"over\"}}}\n";

pub(crate) const CLIENT_FILE: &str = "client.jsonl";
pub(crate) const SERVER_FILE: &str = "server.jsonl";
pub(crate) const STDERR_FILE: &str = "stderr.log";
pub(crate) const POLICY_FILE: &str = "policy.yaml";
const ENV_FILE: &str = "env";

/// One conversation.
#[derive(Default)]
pub(crate) struct Workload {
    pub(crate) client: String,
    pub(crate) server: String,
    pub(crate) stderr: String,
    pub(crate) env: Vec<(String, String)>,
    pub(crate) expect: Expect,
    policy: String,
    planted: Planted,
}

/// What becomes of the server's lines. In every case the planted secrets are gone.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Expect {
    /// Each arrives, and most of their text with them.
    #[default]
    Masked,
    /// Most of their text arrives. A value of several lines may become one mask.
    Shortened,
    /// They arrive byte for byte.
    Identical,
    /// Each log arrives with the marker of an omission.
    Cut,
    /// Each arrives or is counted in a notice.
    Counted,
    /// Each frame arrives, in whatever shape. Of text, something does.
    Delivered,
    /// The first is no frame, and moves to stderr.
    Diverted,
}

impl Workload {
    /// Whether the load is on stderr, not in frames.
    pub(crate) fn is_text(&self) -> bool {
        !self.stderr.is_empty()
    }

    /// The stream that carries the load.
    pub(crate) fn input(&self) -> &str {
        if self.is_text() { &self.stderr } else { &self.server }
    }

    /// Writes the files that the processes under test read.
    pub(crate) fn save(&self, folder: &Path) -> io::Result<()> {
        let env: String =
            self.env.iter().map(|(name, value)| format!("{name}={value}\n")).collect();
        fs::create_dir_all(folder)?;
        fs::write(folder.join(CLIENT_FILE), &self.client)?;
        fs::write(folder.join(SERVER_FILE), &self.server)?;
        fs::write(folder.join(STDERR_FILE), &self.stderr)?;
        fs::write(folder.join(POLICY_FILE), &self.policy)?;
        fs::write(folder.join(ENV_FILE), env)
    }
}
