//! Follows each run's chain through the lines of all runs.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use jiff::Timestamp;
use slab::Slab;

use super::sums::{RunState, Sums};
use crate::audit::chain::{Hash, Key, ORIGIN, Sealed};
use crate::audit::record::{Body, Record, VERSION};
use crate::run_id::RunId;
use crate::table::counted;
use crate::terminal::Tone;

/// One cause often spoils many lines, and the first few show it.
const MAX_PROBLEMS_SHOWN: usize = 10;

#[derive(Default)]
pub(super) struct Integrity {
    key: Option<Key>,
    /// Trees, since a hash table that doubles would need three times its size for a moment.
    open: BTreeMap<RunId, u32>,
    ended: BTreeSet<RunId>,
    /// What `open` points to. Inside the tree, whose nodes are a third empty, it would take more.
    runs: Slab<Run>,
    pub(super) records: u64,
    unsigned_runs: u64,
    problems: Vec<String>,
    pub(super) problem_count: u64,
}

struct Run {
    hash: Hash,
    next: u64,
    signed: bool,
    /// A run under another key is one problem, not one for each record.
    has_bad_mac: bool,
    state: RunState,
}

impl Integrity {
    pub(super) fn new(key: Option<Key>) -> Self {
        Self { key, ..Self::default() }
    }

    /// Adds the line's record to the sums, unless it is unreadable or a repeat.
    pub(super) fn check(
        &mut self,
        line: &str,
        place: impl Fn() -> String,
        sums: &mut Sums,
    ) -> Result<()> {
        let Some((record, sealed)) = parse(line) else {
            let json = serde_json::from_str::<serde_json::Value>(line).unwrap_or_default();
            if let Some(version) = json["v"].as_u64().filter(|&v| v > VERSION.into()) {
                bail!("{}: audit format {version} needs a newer mcp-hush", place());
            }
            self.problem(|| format!("{}: not an audit record", place()));
            return Ok(());
        };
        let id = record.run;
        let about = |problem: &str| format!("{}: {problem} (run {})", place(), hex::encode(id));
        let index = self.open.get(&id).map(|&index| index as usize);
        if self.ended.contains(&id) || index.is_some_and(|at| record.seq < self.runs[at].next) {
            self.problem(|| about("a record is repeated or out of order"));
            return Ok(());
        }

        self.records += 1;
        let mut run = index.map(|at| self.runs.remove(at)).unwrap_or_else(|| {
            let signed = sealed.mac.is_some();
            self.unsigned_runs += u64::from(!signed);
            Run { hash: ORIGIN, next: 0, signed, has_bad_mac: false, state: RunState::default() }
        });
        if record.seq > run.next {
            let missing = counted(record.seq - run.next, "record");
            self.problem(|| about(&format!("{missing} missing before this one")));
        } else if !sealed.follows(&run.hash) || sealed.mac.is_some() != run.signed {
            self.problem(|| about("the record was edited"));
        } else if let (Some(key), Some(mac)) = (&self.key, sealed.mac)
            && !run.has_bad_mac
            && key.sign(&sealed.hash) != mac
        {
            run.has_bad_mac = true;
            self.problem(|| about("the record is forged, or signed with another key"));
        }
        // Going on from this line's own hash keeps one fault from condemning the rest.
        (run.hash, run.next) = (sealed.hash, record.seq.saturating_add(1));

        let is_end = matches!(record.body, Body::End { .. });
        sums.add(record, &mut run.state);
        if is_end {
            self.open.remove(&id);
            self.ended.insert(id);
        } else {
            self.open.insert(id, self.runs.insert(run).try_into()?);
        }
        Ok(())
    }

    fn problem(&mut self, describe: impl FnOnce() -> String) {
        self.problem_count += 1;
        if self.problems.len() < MAX_PROBLEMS_SHOWN {
            self.problems.push(describe());
        }
    }

    pub(super) fn all_verified(&self) -> bool {
        self.key.is_some() && self.unsigned_runs == 0
    }

    pub(super) fn statements(&self) -> Vec<(Tone, String)> {
        let runs = (self.open.len() + self.ended.len()) as u64;
        let extent = format!("{} in {}", counted(self.records, "record"), counted(runs, "run"));
        let mut said = vec![match self.problem_count {
            0 => (Tone::Good, format!("{extent}: every chain is intact.")),
            n => (
                Tone::Bad,
                format!("{extent}: {}. Don't rely on the figures.", counted(n, "problem")),
            ),
        }];
        said.extend(self.problems.iter().map(|problem| (Tone::Bad, problem.clone())));

        let signed = runs - self.unsigned_runs;
        let mut add = |tone, runs: u64, text: &str| {
            if runs > 0 {
                said.push((tone, format!("{} {text}", counted(runs, "run"))));
            }
        };
        if self.key.is_none() {
            let text =
                "signed, but not checked for forgery: no key was given (--policy or HUSH_KEY).";
            add(Tone::Caution, signed, text);
        } else if self.problem_count == 0 {
            add(Tone::Good, signed, "signed, and verified with the key.");
        }
        add(Tone::Caution, self.unsigned_runs, "not signed: damage would show, forgery would not.");
        add(
            Tone::Caution,
            self.open.len() as u64,
            "unfinished: still running, killed, or cut short.",
        );
        said
    }
}

/// When the record on this line was made.
pub(crate) fn time_of(line: &str) -> Option<Timestamp> {
    Some(parse(line)?.0.time)
}

/// Nothing unless the line is a sealed record of this version.
fn parse(line: &str) -> Option<(Record, Sealed<'_>)> {
    let sealed = Sealed::parse(line)?;
    let record: Record = serde_json::from_str(&[sealed.content, "}"].concat()).ok()?;
    (record.v == VERSION).then_some((record, sealed))
}
