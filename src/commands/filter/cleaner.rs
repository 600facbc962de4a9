//! Cleans lines of which any may be a frame or text, and keeps their order.

use std::io::{self, Write};
use std::ops::Range;
use std::time::{Duration, Instant};

use mcp_hush_core::{Connection, Engine, Outlet, Position, Reason, TextFilter, Verdict};
use mcp_hush_tower::Rewriter;

/// How many times as long as the sidecar a line may wait for the next. No client waits for it here.
const PATIENCE: u32 = 8;

/// How far the input has been read.
#[derive(Default)]
pub(super) struct Progress {
    /// The number of the latest line.
    pub(super) line: u64,
    /// Text that had not been shown, including the latest line.
    pub(super) text: Vec<u8>,
    /// The number of the line with which `text` starts.
    pub(super) text_line: u64,
    /// How many bytes of that line had been shown.
    pub(super) text_column: usize,
}

pub(super) struct Cleaner<'a> {
    engine: &'a Engine,
    /// Called once the engine's listeners have heard of the changes that a line has led to.
    after_line: Option<&'a dyn Fn(&Progress)>,
    connection: Connection,
    outlet: Outlet,
    text: TextFilter,
    /// Text that has yet to take its place among the frames.
    cleaned: Vec<u8>,
    progress: Progress,
    /// The clock stands still, so that a file gives the same result however fast it is read.
    now: Instant,
}

impl<'a> Cleaner<'a> {
    pub(super) fn new(engine: &'a Engine, after_line: Option<&'a dyn Fn(&Progress)>) -> Self {
        Self {
            engine,
            after_line,
            connection: Connection::new(Position::Capture),
            outlet: Outlet::default(),
            text: TextFilter::default(),
            cleaned: Vec::new(),
            progress: Progress::default(),
            now: Instant::now(),
        }
    }

    /// Takes the next whole lines. The last run of all needs no newline.
    pub(super) fn clean(
        &mut self,
        run: &[u8],
        is_last: bool,
        out: &mut impl Write,
    ) -> io::Result<()> {
        out.write_all(self.rewrite(run).as_deref().unwrap_or(run))?;
        if is_last {
            self.text.finish(self.engine, &mut self.connection, self.now, &mut self.cleaned);
            self.end_line();
        }
        self.write_text(out)
    }

    /// How long the text that is held may wait for its next line.
    pub(super) fn patience(&self) -> Option<Duration> {
        self.text.deadline().map(|due| (due - self.now) * PATIENCE)
    }

    /// Shows the text that is held, since no line has come.
    pub(super) fn pause(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.release_text();
        self.end_line();
        self.write_text(out)
    }

    fn write_text(&mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(self.cleaned.drain(..).as_slice())?;
        out.flush()
    }

    fn release_text(&mut self) {
        if let Some(due) = self.text.deadline() {
            self.text.tick(self.engine, &mut self.connection, due, &mut self.cleaned);
        }
    }

    /// Returns the run up to its last frame, if that has changed. Later text is left in `cleaned`.
    fn rewrite(&mut self, run: &[u8]) -> Option<Vec<u8>> {
        // Lines of text are gathered, since the scanner is quickest on many at once.
        let (mut lines, mut text) = (Rewriter::new(run), None);
        while let Some(line) = lines.next_line() {
            self.progress.line += 1;
            let verdict =
                self.connection.server_frame(self.engine, &mut self.outlet, line, self.now);
            if verdict == Verdict::Drop(Reason::NotAFrame) {
                let line = lines.remove();
                text.get_or_insert(line.clone()).end = line.end;
                if self.after_line.is_none() {
                    continue;
                }
                self.push_text(run, text.take());
            } else {
                self.push_text(run, text.take());
                // A line that looks folded is held for the next, and the frame must not pass it.
                self.release_text();
                lines.insert(&mut self.cleaned);
                lines.apply(&verdict);
            }
            self.end_line();
        }
        self.push_text(run, text);
        lines.finish()
    }

    fn push_text(&mut self, run: &[u8], range: Option<Range<usize>>) {
        if let Some(text) = range.map(|range| &run[range]) {
            if self.after_line.is_some() {
                self.progress.add(text);
            }
            self.text.push(self.engine, &mut self.connection, text, self.now, &mut self.cleaned);
        }
    }

    fn end_line(&mut self) {
        if let Some(report) = self.after_line {
            report(&self.progress);
            self.progress.keep(self.text.held_bytes());
        }
    }
}

impl Progress {
    fn add(&mut self, line: &[u8]) {
        if self.text.is_empty() {
            (self.text_line, self.text_column) = (self.line, 0);
        }
        self.text.extend_from_slice(line);
    }

    /// Forgets all but the last `bytes` of the text.
    fn keep(&mut self, bytes: usize) {
        let shown = self.text.drain(..self.text.len().saturating_sub(bytes));
        for byte in shown {
            self.text_line += u64::from(byte == b'\n');
            self.text_column = if byte == b'\n' { 0 } else { self.text_column + 1 };
        }
    }
}
