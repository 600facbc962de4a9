//! `mcp-hush filter`: cleans captures and text logs.

mod cleaner;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc;

use anyhow::Context;
use clap::ValueHint;
use mcp_hush_core::{Engine, Policy};
use mcp_hush_tower::{LineBuffer, System};

use crate::{input, terminal};
use cleaner::Cleaner;

const EXAMPLES: &str = "\
Examples:
  mcp-hush filter server.log > clean.log
  some-server 2>&1 | mcp-hush filter --policy strict
  mcp-hush filter --explain capture.jsonl > /dev/null";

const CANT_WRITE: &str = "can't write to standard output";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A preset or a policy file
    #[arg(long, value_name = "P", default_value = "default", value_hint = ValueHint::FilePath)]
    policy: PathBuf,
    /// Say on standard error which detector or rule fired, and where
    #[arg(long)]
    explain: bool,
    /// Lines of JSON-RPC frames, of text, or of both
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut engine = Engine::new(Policy::load(&args.policy, &System)?.for_captures());
    System.teach(&mut engine);
    let (sender, notes) = mpsc::channel();
    if args.explain {
        engine.on_event(move |event| {
            let offset = event.offset.map(|at| format!(", byte {}", at + 1)).unwrap_or_default();
            let _ = sender.send(format!("{event}{offset}"));
        });
    }
    let (mut out, mut is_mid_line) = (io::stdout().lock(), false);
    for path in &args.files {
        let explain = |line: u64| {
            for note in notes.try_iter() {
                terminal::say(format_args!("{}:{line}: {note}", path.display()));
            }
        };
        // One file's last line must not run into the next file's first.
        if is_mid_line {
            writeln!(out).context(CANT_WRITE)?;
        }
        let cleaner = Cleaner::new(&engine, args.explain.then_some(&explain as _));
        is_mid_line = copy(path, engine.policy().frame_bytes(), cleaner, &mut out)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns whether the file ends inside a line.
fn copy(
    path: &Path,
    line_bytes: usize,
    mut cleaner: Cleaner<'_>,
    out: &mut impl Write,
) -> anyhow::Result<bool> {
    let name = || path.display().to_string();
    let (mut input, mut lines) = (input::open(path).with_context(name)?, LineBuffer::default());
    loop {
        let (run, has_ended) = lines.read(&mut input, line_bytes).with_context(name)?;
        cleaner.clean(run, has_ended, out).context(CANT_WRITE)?;
        if has_ended {
            return Ok(!run.is_empty());
        }
    }
}
