//! `mcp-hush scan` and gitleaks on the same logs.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::markdown::{cell, row, table};
use super::recorder::Recorder;
use crate::process::{Outcome, pipe};
use crate::workload::client_logs::{ClientLogs, LEAKS};

/// What one tool did.
struct Run {
    name: &'static str,
    cpu: Duration,
    /// The rows or findings that it printed.
    reported: usize,
    /// The planted credentials that it found, as indexes.
    found: HashSet<usize>,
}

pub(super) fn compare(recorder: &mut Recorder) -> Result<()> {
    let home = tempfile::tempdir()?;
    let folder = home.path().join("logs");
    let logs = ClientLogs::write(&folder)?;
    // `scan` comes last, because it is scored by what `--fix` leaves of the logs.
    let theirs =
        recorder.options.gitleaks.as_ref().map(|program| gitleaks(program, &folder, &logs));
    let ours = scan(&recorder.programs.hush, home.path(), &folder, &logs);
    let runs = [ours].into_iter().chain(theirs).filter_map(|run| recorder.note("scan", run));
    let runs: Vec<_> = runs.collect();

    let cells = |label: &str, cell: &dyn Fn(&Run) -> String| {
        [label.to_owned()].into_iter().chain(runs.iter().map(cell)).collect::<Vec<_>>()
    };
    let megabytes = logs.bytes as f64 / 1e6;
    let size = format!("{megabytes:.0} MB, {} credentials", logs.kinds.len());
    table("Scanning logs on disk", &cells(&size, &|run| run.name.into()))?;
    let speed = |run: &Run| cell(Some(megabytes / run.cpu.as_secs_f64()), 1);
    row(&cells("MB per second of CPU time", &speed))?;
    row(&cells("Reported", &|run| run.reported.to_string()))?;
    for (kind, leak) in LEAKS.iter().enumerate() {
        let planted = logs.kinds.iter().filter(|&&it| it == kind).count();
        let found = |run: &Run| run.found.iter().filter(|&&at| logs.kinds[at] == kind).count();
        let label = format!("Found: {}, of {planted}", leak.about);
        row(&cells(&label, &|run| found(run).to_string()))?;
    }
    Ok(())
}

/// `scan` prints no value, so a credential counts as found if `--fix` takes it out.
fn scan(hush: &Path, home: &Path, folder: &Path, logs: &ClientLogs) -> Result<Run> {
    let scan = |flag: &str| {
        let mut command = Command::new(hush);
        // No client's configuration of this machine must take part.
        command.env_clear().env("HOME", home).args(["scan", flag]).arg(folder);
        command
    };
    let Outcome { stdout, cpu, .. } = with_findings(scan("--json"))?;
    let report: Value = serde_json::from_str(&stdout)?;
    let reported = report["credentials"].as_array().context("scan listed nothing")?.len();
    pipe(scan("--fix"), "")?.succeeded()?;
    let mut found: HashSet<_> = (0..logs.kinds.len()).collect();
    for file in fs::read_dir(folder)? {
        found = &found - &logs.credentials_in(&fs::read(file?.path())?);
    }
    Ok(Run { name: "`scan`", cpu, reported, found })
}

fn gitleaks(program: &Path, folder: &Path, logs: &ClientLogs) -> Result<Run> {
    let report = folder.with_file_name("gitleaks.json");
    let mut command = Command::new(program);
    command.args(["detect", "--no-git", "--no-banner", "--source"]).arg(folder);
    command.arg("--report-path").arg(&report);
    let cpu = with_findings(command)?.cpu;
    let report = fs::read(report)?;
    let reported = serde_json::from_slice::<Vec<Value>>(&report)?.len();
    Ok(Run { name: "gitleaks", cpu, reported, found: logs.credentials_in(&report) })
}

/// Both tools exit with 1 when they find something.
fn with_findings(command: Command) -> Result<Outcome> {
    let outcome = pipe(command, "")?;
    ensure!(outcome.status.code() == Some(1), "it ended with {}", outcome.status);
    Ok(outcome)
}
