//! Reads audit files once, checking every chain and summing what it records.

mod html;
mod integrity;
mod sums;
mod tables;
mod timeline;

use integrity::Integrity;
use sums::Sums;

use super::chain::Key;
use crate::table::counted;
use crate::terminal::Tone;

/// What has been read so far. It holds sums and each run's last hash, never the records.
pub(crate) struct Report {
    integrity: Integrity,
    sums: Sums,
}

impl Report {
    pub(crate) fn new(key: Option<&[u8]>) -> Self {
        Self { integrity: Integrity::new(key.map(Key::new)), sums: Sums::default() }
    }

    /// Takes the next line; `place` names it if something is wrong with it.
    pub(crate) fn read(&mut self, line: &str, place: impl Fn() -> String) -> anyhow::Result<()> {
        self.integrity.check(line, place, &mut self.sums)
    }

    pub(crate) fn records(&self) -> u64 {
        self.integrity.records
    }

    pub(crate) fn is_intact(&self) -> bool {
        self.integrity.problem_count == 0
    }

    /// Whether the key vouches for every record.
    pub(crate) fn is_authentic(&self) -> bool {
        self.is_intact() && self.integrity.all_verified()
    }

    /// What can be said of the records, in plain sentences.
    pub(crate) fn statements(&self) -> Vec<(Tone, String)> {
        let mut statements = self.integrity.statements();
        let monitored = self.sums.total().monitored;
        if monitored > 0 {
            let findings = counted(monitored, "finding");
            let text = format!("{findings} reached the client unmasked, in monitor mode.");
            statements.push((Tone::Caution, text));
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
