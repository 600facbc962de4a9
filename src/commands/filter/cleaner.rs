//! Cleans lines of which any may be a frame or text, and keeps their order.

use std::io::{self, Write};
use std::ops::Range;
use std::time::Instant;

use mcp_hush_core::{Connection, Engine, Outlet, Position, Reason, TextFilter, Verdict};
use mcp_hush_tower::Rewriter;

pub(super) struct Cleaner<'a> {
    engine: &'a Engine,
    /// Gets each line's number once the engine's listeners have heard of its changes.
    after_line: Option<&'a dyn Fn(u64)>,
    connection: Connection,
    outlet: Outlet,
    text: TextFilter,
    /// Text that has yet to take its place among the frames.
    cleaned: Vec<u8>,
    line_number: u64,
    /// No rule here depends on the time.
    now: Instant,
}

impl<'a> Cleaner<'a> {
    pub(super) fn new(engine: &'a Engine, after_line: Option<&'a dyn Fn(u64)>) -> Self {
        Self {
            engine,
            after_line,
            connection: Connection::new(Position::Capture),
            outlet: Outlet::default(),
            text: TextFilter::default(),
            cleaned: Vec::new(),
            line_number: 0,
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
        out.write_all(self.cleaned.drain(..).as_slice())?;
        out.flush()
    }

    /// Returns the run up to its last frame, if that has changed. Later text is left in `cleaned`.
    fn rewrite(&mut self, run: &[u8]) -> Option<Vec<u8>> {
        // Lines of text are gathered, since the scanner is quickest on many at once.
        let (mut lines, mut text) = (Rewriter::new(run), None);
        while let Some(line) = lines.next_line() {
            self.line_number += 1;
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
                if let Some(due) = self.text.deadline() {
                    self.text.tick(self.engine, &mut self.connection, due, &mut self.cleaned);
                }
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
            self.text.push(self.engine, &mut self.connection, text, self.now, &mut self.cleaned);
        }
    }

    fn end_line(&self) {
        self.after_line.iter().for_each(|report| report(self.line_number));
    }
}
