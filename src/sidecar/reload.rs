//! Takes up a changed policy file, once it has stopped changing.

use std::fs;
use std::path::{Path, PathBuf};

use mcp_hush_tower::{Hush, Mode, Policy, System};

use super::aside::Aside;
use super::evidence::Evidence;

/// A file must look the same this many ticks in a row. An editor or a copy pauses for less.
const STEADY_TICKS: u32 = 3;

/// Each file's bytes, or nothing if it can't be read.
type Snapshot = Vec<Option<Vec<u8>>>;

pub(super) struct Reloader {
    name: PathBuf,
    files: Vec<PathBuf>,
    applied: Snapshot,
    seen: Snapshot,
    steady: u32,
    complaint: Option<String>,
}

fn snapshot(files: &[PathBuf]) -> Snapshot {
    files.iter().map(|file| fs::read(file).ok()).collect()
}

/// Whether a file has no settings, as while it is being written.
fn is_blank(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    lines.all(|line| line.is_empty() || line.starts_with('#') || line == "---")
}

impl Reloader {
    /// Nothing for a preset, or for a pipe, which can be read only once.
    pub(super) fn new(name: &Path, policy: &Policy) -> Option<Self> {
        let files = policy.files().to_vec();
        (!files.is_empty() && files.iter().all(|file| file.is_file())).then(|| {
            let applied = snapshot(&files);
            Self {
                name: name.into(),
                files,
                seen: applied.clone(),
                applied,
                steady: 0,
                complaint: None,
            }
        })
    }

    pub(super) fn tick(&mut self, hush: &Hush, aside: &Aside, evidence: &Evidence) {
        match self.poll() {
            Some(Ok(policy)) => {
                evidence.policy_changed(&policy);
                apply(policy, hush, aside);
            }
            Some(Err(complaint)) => {
                aside.say(format_args!("{complaint}; the last good policy stays"))
            }
            None => {}
        }
    }

    /// A new policy, or a complaint that hasn't been made yet.
    fn poll(&mut self) -> Option<Result<Policy, String>> {
        let current = snapshot(&self.files);
        self.steady = if current == self.seen { self.steady.saturating_add(1) } else { 1 };
        self.seen = current;
        if self.seen == self.applied {
            self.complaint = None;
            return None;
        }
        if self.steady < STEADY_TICKS {
            return None;
        }
        // A failed load is tried again, since its cause may lie in a file that isn't watched yet.
        let loaded = self.load();
        if snapshot(&self.files) != self.seen {
            return None;
        }
        match &loaded {
            Ok(policy) => *self = Self::new(&self.name, policy)?,
            Err(complaint) if self.complaint.as_ref() == Some(complaint) => return None,
            Err(complaint) => self.complaint = Some(complaint.clone()),
        }
        Some(loaded)
    }

    fn load(&self) -> Result<Policy, String> {
        for ((file, now), before) in self.files.iter().zip(&self.seen).zip(&self.applied) {
            if now != before && now.as_deref().is_some_and(is_blank) {
                return Err(format!("{} is empty", file.display()));
            }
        }
        Policy::from_file(&self.name, &System).map_err(|error| error.to_string())
    }
}

fn apply(policy: Policy, hush: &Hush, aside: &Aside) {
    let moves_evidence = hush.with_engine(|engine| {
        let old = engine.policy();
        old.audit_file() != policy.audit_file() || old.otlp_endpoint() != policy.otlp_endpoint()
    });
    let mode = policy.mode();
    hush.set_policy(policy);
    aside.say("the policy was reloaded");
    if mode == Mode::Monitor {
        aside.say(super::MONITORING);
    }
    if moves_evidence {
        aside.say("changes to `audit` and `export` apply from the next start");
    }
}
