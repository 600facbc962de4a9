//! Runs `mcp-hush scan` and gitleaks on the same logs. docs/scan.md gives the method.

mod logs;

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use aho_corasick::AhoCorasick;
use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;

use logs::Kind;

#[derive(Parser)]
struct Arguments {
    /// How many MiB of logs to make
    #[arg(long, default_value_t = 1024)]
    mib: u64,
    /// The gitleaks to compare with; it is left out if not given
    #[arg(long)]
    gitleaks: Option<PathBuf>,
    /// Only write the logs, into this folder
    #[arg(long, value_name = "FOLDER")]
    write: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// What one tool did.
struct Run {
    name: &'static str,
    seconds: f64,
    cpu_seconds: f64,
    /// The rows or findings that it printed.
    reported: usize,
    /// The indexes of the planted credentials that it found.
    found: HashSet<usize>,
}

fn main() -> Result<()> {
    let Arguments { mib, gitleaks, write, .. } = Arguments::parse();
    let home = tempfile::tempdir()?;
    let folder = write.clone().unwrap_or_else(|| home.path().join("logs"));
    let planted = logs::write(&folder, mib << 20)?;
    if write.is_some() {
        return Ok(());
    }
    let secrets = AhoCorasick::new(planted.iter().map(|(_, secret)| secret))?;
    // `scan` comes last, because it is scored by what `--fix` leaves of the logs.
    let other = gitleaks.map(|program| run_gitleaks(&program, &folder, &secrets)).transpose()?;
    let runs: Vec<Run> =
        [run_scan(home.path(), &folder, &secrets)?].into_iter().chain(other).collect();

    let mut out = io::stdout().lock();
    let mut row = |label: &str, cell: &dyn Fn(&Run) -> String| {
        writeln!(out, "| {label} | {} |", runs.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    row(&format!("{mib} MiB"), &|run| run.name.into())?;
    row("---", &|_| "---".into())?;
    row("seconds", &|run| format!("{:.1}", run.seconds))?;
    row("CPU seconds", &|run| format!("{:.1}", run.cpu_seconds))?;
    row("reported", &|run| run.reported.to_string())?;
    row(&format!("found, of {} planted", planted.len()), &|run| run.found.len().to_string())?;
    for kind in Kind::ALL {
        let total = planted.iter().filter(|it| it.0 == kind).count();
        let found = |run: &Run| run.found.iter().filter(|&&at| planted[at].0 == kind).count();
        row(&format!("{}, of {total}", kind.about()), &|run| found(run).to_string())?;
    }
    Ok(())
}

/// `scan` prints no value, so a credential counts as found if `--fix` takes it out.
fn run_scan(home: &Path, folder: &Path, secrets: &AhoCorasick) -> Result<Run> {
    let scan = |flag: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mcp-hush"));
        // No client's configuration of this machine must take part.
        command.env_clear().env("HOME", home).env("USERPROFILE", home);
        command.args(["scan", flag]).arg(folder);
        command
    };
    let (mut run, output) = timed("mcp-hush scan", &mut scan("--json"))?;
    let report: Value = serde_json::from_slice(&output)?;
    run.reported = report["credentials"].as_array().context("scan listed nothing")?.len();
    ensure!(scan("--fix").output()?.status.success(), "scan --fix failed");
    run.found = (0..secrets.patterns_len()).collect();
    for file in fs::read_dir(folder)? {
        for left in secrets.find_iter(&fs::read(file?.path())?) {
            run.found.remove(&left.pattern().as_usize());
        }
    }
    Ok(run)
}

fn run_gitleaks(program: &Path, folder: &Path, secrets: &AhoCorasick) -> Result<Run> {
    let report = folder.with_file_name("gitleaks.json");
    let mut command = Command::new(program);
    command.args(["detect", "--no-git", "--no-banner", "--source"]).arg(folder);
    let (mut run, _) = timed("gitleaks", command.arg("--report-path").arg(&report))?;
    let report = fs::read(report)?;
    run.reported = serde_json::from_slice::<Vec<Value>>(&report)?.len();
    run.found = secrets.find_iter(&report).map(|it| it.pattern().as_usize()).collect();
    Ok(run)
}

/// Both tools exit with 1 when they find something.
fn timed(name: &'static str, command: &mut Command) -> Result<(Run, Vec<u8>)> {
    let (start, cpu) = (Instant::now(), children_cpu_seconds());
    let output = command.stderr(Stdio::inherit()).output().context(name)?;
    let (seconds, cpu_seconds) = (start.elapsed().as_secs_f64(), children_cpu_seconds() - cpu);
    ensure!(output.status.code() == Some(1), "{name} ended with {}", output.status);
    Ok((Run { name, seconds, cpu_seconds, reported: 0, found: HashSet::new() }, output.stdout))
}

#[cfg(target_os = "linux")]
fn children_cpu_seconds() -> f64 {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN);
    usage.map_or(f64::NAN, |it| (it.user_time() + it.system_time()).num_milliseconds() as f64 / 1e3)
}

#[cfg(not(target_os = "linux"))]
fn children_cpu_seconds() -> f64 {
    f64::NAN
}
