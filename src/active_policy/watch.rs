//! Notices that policy files have changed, once they have stopped changing.

use std::fs;
use std::path::PathBuf;

/// A file must look the same this many ticks in a row. An editor or a copy pauses for less.
const STEADY_TICKS: u32 = 3;

/// Each file's bytes, or nothing if it can't be read.
type Snapshot = Vec<Option<Vec<u8>>>;

pub(super) struct Watch {
    files: Vec<PathBuf>,
    applied: Snapshot,
    seen: Snapshot,
    steady: u32,
    complaint: Option<String>,
}

impl Watch {
    /// Nothing if one of the files is a pipe, which can be read only once.
    pub(super) fn new(files: impl Iterator<Item = PathBuf>) -> Option<Self> {
        let mut files: Vec<PathBuf> = files.collect();
        files.dedup();
        files.iter().all(|file| file.is_file() || !file.exists()).then(|| {
            let applied = snapshot(&files);
            Self { files, seen: applied.clone(), applied, steady: 0, complaint: None }
        })
    }

    /// After a change, gives what `load` makes of it, or a complaint that hasn't been made yet.
    pub(super) fn poll<T>(
        &mut self,
        load: impl FnOnce() -> Result<T, String>,
    ) -> Option<Result<T, String>> {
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
        let loaded = self.lost_file().map_or_else(load, Err);
        if snapshot(&self.files) != self.seen {
            return None;
        }
        match &loaded {
            Err(complaint) if self.complaint.as_ref() == Some(complaint) => return None,
            Err(complaint) => self.complaint = Some(complaint.clone()),
            Ok(_) => {}
        }
        Some(loaded)
    }

    /// While a file is being replaced, its absence must not pass for the wish to have no policy.
    fn lost_file(&self) -> Option<String> {
        let files = self.files.iter().zip(&self.seen).zip(&self.applied);
        files.filter(|((_, now), before)| now != before).find_map(|((file, now), _)| match now {
            None => Some(format!("can't read {}", file.display())),
            Some(bytes) => is_blank(bytes).then(|| format!("{} is empty", file.display())),
        })
    }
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
