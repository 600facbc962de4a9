//! `mcp-hush report`

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use mcp_hush_core::{Policy, Sources};
use mcp_hush_tower::System;
use walkdir::WalkDir;

use crate::audit::report::{Report, time_of};
use crate::input;
use crate::terminal::printable;

/// Far longer than any record, so a longer line is damage and need not be held.
const MAX_LINE_BYTES: u64 = 64 << 10;
/// About a screen in all. The page has the rest.
const TERMINAL_ROWS: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcp-hush report audit.jsonl
  mcp-hush report laptops --policy policy.yaml --require-policy --require-key --html report.html")]
pub(crate) struct Args {
    /// Audit files, or folders with .jsonl files; rotated and gzipped ones too
    #[arg(required = true, value_name = "AUDIT")]
    files: Vec<PathBuf>,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The policy that runs should be under; repeat it for earlier versions. Its hash key, or else
    /// the HUSH_KEY variable, checks signatures
    #[arg(long = "policy", value_name = "P")]
    policies: Vec<PathBuf>,
    /// Fail if a run was under another policy
    #[arg(long, requires = "policies")]
    require_policy: bool,
    /// Fail unless every run is signed and verified with the key
    #[arg(long)]
    require_key: bool,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let policies = args.policies.iter().map(|name| Policy::load(name, &System));
    let policies = policies.collect::<Result<Vec<_>, _>>()?;
    let key = policies.iter().find_map(Policy::hash_key).map(Vec::from);
    let key = key.or_else(|| System.variable("HUSH_KEY").filter(|key| !key.is_empty()));
    ensure!(
        key.is_some() || !args.require_key,
        "--require-key needs a key: set HUSH_KEY, or give a --policy with `mask.hash_key`"
    );
    let mut report = Report::new(key.as_deref(), &policies, args.require_policy);
    let files = oldest_first(&args.files)?;
    input::for_each_line(&files, MAX_LINE_BYTES, |line, place| {
        report.read(line, || place.to_string())
    })?;
    ensure!(report.records() > 0, "no audit records found; the sidecar writes them under --audit");

    if let Some(page) = &args.html {
        let is_page = |file: &PathBuf| page.canonicalize().ok() == file.canonicalize().ok();
        ensure!(
            !page.exists() || !files.iter().any(is_page),
            "--html would overwrite an audit file"
        );
        std::fs::write(page, report.html()).with_context(|| page.display().to_string())?;
    }
    let mut out = anstream::stdout().lock();
    writeln!(out, "{}\n", report.period())?;
    for table in [report.coverage(TERMINAL_ROWS), report.findings(TERMINAL_ROWS)].iter().flatten() {
        table.print(&mut out)?;
        writeln!(out)?;
    }
    for (tone, text) in report.statements() {
        writeln!(out, "{tone}  {}", printable(&text))?;
    }
    let passed = report.passes() && (report.is_verified() || !args.require_key);
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A run goes on from a rotated file into the next, whose name usually sorts before it.
fn oldest_first(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() && entry.file_name().to_string_lossy().contains(".jsonl")
            {
                files.push(entry.into_path());
            }
        }
        ensure!(files.len() > before, "{}: it holds no .jsonl file", path.display());
    }
    // A pipe can't be looked into and then read again.
    if files.iter().all(|file| file.is_file()) {
        files.sort_by_cached_key(|file| first_time(file));
    }
    Ok(files)
}

fn first_time(file: &Path) -> Option<Timestamp> {
    let start = BufReader::new(input::open(file).ok()?.take(MAX_LINE_BYTES));
    start.lines().map_while(Result::ok).find_map(|line| time_of(line.trim()))
}
