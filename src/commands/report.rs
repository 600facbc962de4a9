//! `mcp-hush report`

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use mcp_hush_core::{Policy, Sources};
use mcp_hush_tower::System;

use crate::audit::report::Report;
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
  mcp-hush report laptops/*.jsonl --policy policy.yaml --require-key --html report.html")]
pub(crate) struct Args {
    /// Audit files; if one was rotated, the older part first
    #[arg(required = true, value_name = "AUDIT")]
    files: Vec<PathBuf>,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Check signatures with this policy's hash key [default: the HUSH_KEY variable]
    #[arg(long, value_name = "P")]
    policy: Option<PathBuf>,
    /// Fail unless every run is signed and verified with the key
    #[arg(long)]
    require_key: bool,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let key = key(args)?;
    ensure!(
        key.is_some() || !args.require_key,
        "--require-key needs a key: set HUSH_KEY or --policy"
    );
    let mut report = Report::new(key.as_deref());
    input::for_each_line(&args.files, MAX_LINE_BYTES, |line, place| {
        report.read(line, || place.to_string())
    })?;
    ensure!(report.records() > 0, "no audit records found; the sidecar writes them under --audit");

    if let Some(page) = &args.html {
        let is_page = |file: &PathBuf| page.canonicalize().ok() == file.canonicalize().ok();
        ensure!(
            !page.exists() || !args.files.iter().any(is_page),
            "--html would overwrite an audit file"
        );
        std::fs::write(page, report.html()).with_context(|| page.display().to_string())?;
    }
    let mut out = anstream::stdout().lock();
    writeln!(out, "{}\n", report.period())?;
    for table in report.tables(TERMINAL_ROWS) {
        table.print(&mut out)?;
        writeln!(out)?;
    }
    for (tone, text) in report.statements() {
        writeln!(out, "{tone}  {}", printable(&text))?;
    }
    let passed = if args.require_key { report.is_authentic() } else { report.is_intact() };
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn key(args: &Args) -> Result<Option<Vec<u8>>> {
    Ok(match &args.policy {
        Some(name) => {
            let policy = Policy::load(name, &System)?;
            Some(policy.hash_key().context("that policy has no `mask.hash_key`")?.to_vec())
        }
        None => System.variable("HUSH_KEY").filter(|key| !key.is_empty()),
    })
}
