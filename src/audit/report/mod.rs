//! Reads audit files once, checking every chain and summing what it records.

mod html;
mod integrity;
mod sum;
mod sums;
mod tables;
mod timeline;

use integrity::Integrity;
pub(crate) use integrity::time_of;
use mcp_hush_core::Policy;
use sums::Sums;

use super::chain::Key;
use crate::table::counted;
use crate::terminal::Tone;

/// What has been read so far. It holds sums and each run's last hash, never the records.
pub(crate) struct Report {
    integrity: Integrity,
    sums: Sums,
    /// The names of the policies that runs should be under.
    expected: Vec<String>,
    requires_policy: bool,
}

impl Report {
    /// A run under a policy that isn't `expected` is a failure if `requires_policy`.
    pub(crate) fn new(key: Option<&[u8]>, expected: &[Policy], requires_policy: bool) -> Self {
        Self {
            integrity: Integrity::new(key.map(Key::new)),
            sums: Sums::new(expected.iter().map(|policy| policy.digest().into()).collect()),
            expected: expected.iter().map(|policy| policy.name().into()).collect(),
            requires_policy,
        }
    }

    /// Takes the next line; `place` names it if something is wrong with it.
    pub(crate) fn read(&mut self, line: &str, place: impl Fn() -> String) -> anyhow::Result<()> {
        self.integrity.check(line, place, &mut self.sums)
    }

    pub(crate) fn records(&self) -> u64 {
        self.integrity.records
    }

    /// Whether every chain is intact, and every run under a policy that is required.
    pub(crate) fn passes(&self) -> bool {
        self.integrity.problem_count == 0
            && !(self.requires_policy && self.sums.total().off_policy > 0)
    }

    /// Whether the key vouches for every record.
    pub(crate) fn is_verified(&self) -> bool {
        self.integrity.all_verified()
    }

    /// What can be said of the records, in plain sentences.
    pub(crate) fn statements(&self) -> Vec<(Tone, String)> {
        let (mut statements, total) = (self.integrity.statements(), self.sums.total());
        let expected = self.expected.join(" or ");
        if total.off_policy > 0 {
            let tone = if self.requires_policy { Tone::Bad } else { Tone::Caution };
            let runs = counted(total.off_policy, "run");
            statements.insert(1, (tone, format!("{runs} under another policy than {expected}.")));
        } else if !expected.is_empty() {
            statements.insert(1, (Tone::Good, format!("Every run was under {expected}.")));
        }
        let cautions = [
            (total.silent(), "run", "saw no MCP traffic: the server failed, or speaks elsewhere."),
            (total.monitored, "finding", "reached the client unmasked, in monitor mode."),
            (self.sums.verify_runs, "run", "of `verify`: checked, and left out of the tables."),
        ];
        for (count, noun, text) in cautions.into_iter().filter(|(count, ..)| *count > 0) {
            statements.push((Tone::Caution, format!("{} {text}", counted(count, noun))));
        }
        statements
    }

    /// The first and last times, to the second.
    pub(crate) fn period(&self) -> String {
        self.sums.total().seen.map_or_else(String::new, |(first, last)| {
            format!("{} to {} UTC", first.strftime("%F %T"), last.strftime("%F %T"))
        })
    }
}
