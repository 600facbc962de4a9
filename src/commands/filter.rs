//! `mcp-hush filter`: cleans captures and text logs.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use clap::ValueHint;
use mcp_hush_core::{Connection, Engine, Outlet, Policy, Position, Reason, TextFilter, Verdict};
use mcp_hush_tower::{LineBuffer, System};
use parking_lot::Mutex;

use crate::{input, terminal};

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

/// What has been done since the last line was explained.
type Notes = Arc<Mutex<Vec<String>>>;

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut engine = Engine::new(Policy::load(&args.policy, &System)?.for_captures());
    System.teach(&mut engine);
    let notes = args.explain.then(Notes::default);
    if let Some(notes) = notes.clone() {
        engine.on_event(move |event| {
            let offset = event.offset.map(|at| format!(", byte {}", at + 1)).unwrap_or_default();
            notes.lock().push(format!("{event}{offset}"));
        });
    }
    let mut out = io::stdout().lock();
    let mut is_mid_line = false;
    for path in &args.files {
        let mut filter = Filter::new(&engine, path, notes.as_ref());
        // One file's last line must not run into the next file's first.
        filter.cleaned.extend(is_mid_line.then_some(b'\n'));
        is_mid_line = filter.copy(&mut out)?;
    }
    Ok(ExitCode::SUCCESS)
}

struct Filter<'a> {
    engine: &'a Engine,
    path: &'a Path,
    notes: Option<&'a Notes>,
    connection: Connection,
    outlet: Outlet,
    text: TextFilter,
    cleaned: Vec<u8>,
    line_number: u64,
    /// No rule here depends on the time.
    now: Instant,
}

impl<'a> Filter<'a> {
    fn new(engine: &'a Engine, path: &'a Path, notes: Option<&'a Notes>) -> Self {
        Self {
            engine,
            path,
            notes,
            connection: Connection::new(Position::Capture),
            outlet: Outlet::default(),
            text: TextFilter::default(),
            cleaned: Vec::new(),
            line_number: 0,
            now: Instant::now(),
        }
    }

    /// Returns whether the file ends inside a line.
    fn copy(&mut self, out: &mut impl Write) -> anyhow::Result<bool> {
        let path = self.path;
        let name = || path.display().to_string();
        let mut input = input::open(path).with_context(name)?;
        let mut lines = LineBuffer::default();
        loop {
            let count = input.read(lines.spare().with_context(name)?).with_context(name)?;
            let limit = self.engine.policy().frame_bytes();
            let run = if count == 0 { lines.rest() } else { lines.commit(count, limit) };
            self.clean(run);
            if count == 0 {
                self.text.finish(self.engine, &mut self.connection, self.now, &mut self.cleaned);
                self.explain();
            }
            out.write_all(&self.cleaned).context(CANT_WRITE)?;
            self.cleaned.clear();
            if count == 0 {
                out.flush().context(CANT_WRITE)?;
                return Ok(!run.is_empty());
            }
        }
    }

    fn clean(&mut self, run: &[u8]) {
        // Lines of text are gathered, since the scanner is quickest on many at once.
        let (mut text_start, mut start) = (0, 0);
        while start < run.len() {
            let length = memchr::memchr(b'\n', &run[start..]).unwrap_or(run.len() - start);
            let end = run.len().min(start + length + 1);
            let (line, newline) = run[start..end].split_at(length);
            self.line_number += 1;
            let verdict =
                self.connection.server_frame(self.engine, &mut self.outlet, line, self.now);
            let is_text = verdict == Verdict::Drop(Reason::NotAFrame);
            if !is_text || self.notes.is_some() {
                self.push_text(&run[text_start..if is_text { end } else { start }]);
                text_start = end;
                self.explain();
            }
            let frame = match &verdict {
                Verdict::Forward => Some(line),
                Verdict::Replace(frame) => Some(frame.as_slice()),
                Verdict::Drop(_) => None,
            };
            if let Some(frame) = frame {
                // A line that looks folded is held for the next, and the frame must not pass it.
                if let Some(due) = self.text.deadline() {
                    self.text.tick(self.engine, &mut self.connection, due, &mut self.cleaned);
                }
                self.cleaned.extend_from_slice(frame);
                self.cleaned.extend_from_slice(newline);
            }
            start = end;
        }
        self.push_text(&run[text_start..]);
    }

    fn push_text(&mut self, text: &[u8]) {
        if !text.is_empty() {
            self.text.push(self.engine, &mut self.connection, text, self.now, &mut self.cleaned);
        }
    }

    fn explain(&self) {
        for note in self.notes.iter().flat_map(|notes| std::mem::take(&mut *notes.lock())) {
            terminal::say(format_args!("{}:{}: {note}", self.path.display(), self.line_number));
        }
    }
}
