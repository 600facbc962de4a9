//! `mcp-hush filter`: cleans captures and text logs.

mod cleaner;
mod explain;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use clap::ValueHint;
use mcp_hush_core::{Engine, Policy};
use mcp_hush_tower::{LineBuffer, System};

use crate::input;
use cleaner::{Cleaner, Progress};
use explain::Notes;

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
    let notes = args.explain.then(|| Notes::listen(&mut engine));
    let (mut out, mut is_mid_line) = (io::stdout().lock(), false);
    for path in &args.files {
        let explain = |progress: &Progress| notes.iter().for_each(|it| it.print(path, progress));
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
    let (runs, is_file) = (read_runs(path.to_owned(), line_bytes)?, path.is_file());
    let mut may_pause = false;
    loop {
        let patience = cleaner.patience().filter(|_| may_pause);
        let run = match runs.recv_timeout(patience.unwrap_or(Duration::MAX)) {
            Err(RecvTimeoutError::Timeout) => {
                cleaner.pause(out).context(CANT_WRITE)?;
                continue;
            }
            run => run?.with_context(|| path.display().to_string())?,
        };
        cleaner.clean(&run.lines, run.is_last, out).context(CANT_WRITE)?;
        if run.is_last {
            return Ok(!run.lines.is_empty());
        }
        may_pause = !run.has_next && !is_file;
    }
}

/// The whole lines that one read has brought.
struct Run {
    lines: Vec<u8>,
    is_last: bool,
    /// Whether the next line has begun, and so is sure to come.
    has_next: bool,
}

/// Reads in a thread of its own, so that a pipe that falls silent doesn't keep held text from showing.
fn read_runs(path: PathBuf, line_bytes: usize) -> io::Result<Receiver<io::Result<Run>>> {
    let (sender, runs) = mpsc::sync_channel(1);
    thread::Builder::new().spawn(move || {
        let result = input::open(&path).and_then(|mut input| {
            let mut lines = LineBuffer::default();
            loop {
                let (run, is_last) = lines.read(&mut input, line_bytes)?;
                let run = Run { lines: run.to_vec(), is_last, has_next: lines.is_mid_line() };
                if sender.send(Ok(run)).is_err() || is_last {
                    return Ok(());
                }
            }
        });
        if let Err(error) = result {
            let _ = sender.send(Err(error));
        }
    })?;
    Ok(runs)
}
