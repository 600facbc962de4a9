//! The one reader of text: it takes lines of JSON apart from the rest, and decides how long to wait.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use mcp_hush_detect::{Flow, Search, TextStream};

use super::record;
use crate::clean::{Learned, Masker, OMITTED, OMITTED_KEY, Unfinished};
use crate::engine::Engine;
use crate::event::{Change, Channel, Reason};
use crate::policy::Scope;

/// How long text waits for what follows it before it is shown, as a prompt must be.
const LONGEST_HOLD: Duration = Duration::from_millis(250);

/// How long a line waits that a logger may have wrapped, though it doesn't look so. A program writes
/// the lines of one message in far less.
const BRIEF_HOLD: Duration = Duration::from_millis(10);

/// After this long with nothing new, a program is taken to have stopped writing.
const SILENCE: Duration = Duration::from_millis(100);

/// A longer line that starts like a JSON object is read as text, or left out if `fields` has rules.
const RECORD_BYTES: usize = 16 << 20;

/// A record starts with a brace, or with a byte order mark: .NET and PowerShell start a stream so,
/// and joined files have one in the middle.
const RECORD_STARTS: [u8; 2] = [b'{', crate::BOM[0]];

fn newline_before_record(text: &[u8]) -> Option<usize> {
    let mut starts = memchr::memchr2_iter(RECORD_STARTS[0], RECORD_STARTS[1], text);
    starts.find(|&at| text[..at].ends_with(b"\n")).map(|at| at - 1)
}

#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    Chunk(&'a [u8], Instant),
    /// Nothing but the time.
    Time(Instant),
    /// The text has come to a stop for now.
    Pause,
    End,
}

/// What the line under way is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Line {
    NotStarted,
    Text,
    /// It starts as a record does, and is gathered.
    Record,
    /// It was too long to gather, and the rest of it goes.
    LeftOut,
}

pub(crate) struct Reader {
    channel: Channel,
    stream: TextStream,
    line: Line,
    record: Vec<u8>,
    unfinished: Unfinished,
    /// When the text that is held must be shown, and when the last of it came.
    due: Option<(Instant, Instant)>,
    /// Whether values were learned while the stream held text that it had scanned.
    needs_rescan: bool,
}

impl Reader {
    pub(crate) fn new(channel: Channel) -> Self {
        Self {
            channel,
            stream: TextStream::default(),
            line: Line::NotStarted,
            record: Vec::new(),
            unfinished: Unfinished::default(),
            due: None,
            needs_rescan: false,
        }
    }

    pub(crate) fn deadline(&self) -> Option<Instant> {
        let (due, last) = self.due?;
        let is_brief = self.record.is_empty() && self.stream.holds_briefly();
        Some(if is_brief { due.min(last + BRIEF_HOLD) } else { due })
    }

    pub(crate) fn held_bytes(&self) -> usize {
        self.stream.held_bytes() + self.record.len()
    }

    /// Appends what may be shown to `out`. After a panic, the text that was held is withheld.
    #[inline]
    pub(crate) fn read(
        &mut self,
        engine: &Engine,
        learned: &mut Learned,
        input: Input<'_>,
        out: &mut Vec<u8>,
    ) {
        if matches!(input, Input::Time(now) if self.deadline().is_none_or(|due| now < due)) {
            return;
        }
        if catch_unwind(AssertUnwindSafe(|| self.advance(engine, learned, input, out))).is_err() {
            *self = Self::new(self.channel);
            out.extend_from_slice(OMITTED.as_bytes());
            out.extend(matches!(input, Input::Chunk([.., b'\n'], _)).then_some(b'\n'));
        }
    }

    fn advance(
        &mut self,
        engine: &Engine,
        learned: &mut Learned,
        input: Input<'_>,
        out: &mut Vec<u8>,
    ) {
        let (before, waited) = (out.len(), self.due.take());
        match input {
            Input::Chunk(chunk, _) if Masker::new(engine, self.channel).scope == Scope::Off => {
                self.stop(engine, learned, Flow::Ended, out);
                out.extend_from_slice(chunk);
            }
            Input::Chunk(chunk, now) => {
                self.take(engine, learned, chunk, out);
                let due = waited
                    .filter(|_| out.len() == before)
                    .map_or(now + LONGEST_HOLD, |(due, _)| due);
                self.due = self.is_holding().then_some((due, now));
            }
            Input::Time(now)
                if let Some((_, last)) = waited.filter(|(_, last)| now < *last + SILENCE) =>
            {
                self.release(engine, learned, Flow::Overdue, out);
                self.due = self.is_holding().then_some((now + LONGEST_HOLD, last));
            }
            Input::Time(_) | Input::Pause => self.stop(engine, learned, Flow::Paused, out),
            Input::End => self.stop(engine, learned, Flow::Ended, out),
        }
    }

    fn is_holding(&self) -> bool {
        self.held_bytes() > 0
    }

    fn take(
        &mut self,
        engine: &Engine,
        learned: &mut Learned,
        mut chunk: &[u8],
        out: &mut Vec<u8>,
    ) {
        while let Some(&first) = chunk.first() {
            if self.line == Line::NotStarted {
                self.line = if RECORD_STARTS.contains(&first) { Line::Record } else { Line::Text };
            }
            let newline = if self.line == Line::Text {
                newline_before_record(chunk)
            } else {
                memchr::memchr(b'\n', chunk)
            };
            let part =
                chunk.split_off(..newline.map_or(chunk.len(), |at| at + 1)).unwrap_or_default();
            match self.line {
                Line::Record if newline.is_some() && self.record.is_empty() => {
                    self.read_record(engine, learned, part, out)
                }
                Line::Record => self.gather(engine, learned, part, out),
                Line::Text => self.stream.push(part),
                Line::NotStarted | Line::LeftOut => {}
            }
            if part.ends_with(b"\n") {
                self.line = Line::NotStarted;
            }
        }
        self.release(engine, learned, Flow::Going, out);
    }

    /// Adds to a line that starts like a record, and reads it once it is whole or too long.
    fn gather(&mut self, engine: &Engine, learned: &mut Learned, part: &[u8], out: &mut Vec<u8>) {
        self.record.extend_from_slice(part);
        if part.ends_with(b"\n") {
            let line = std::mem::take(&mut self.record);
            self.read_record(engine, learned, &line, out);
        } else if self.record.len() > RECORD_BYTES {
            self.give_up_record(engine, learned, out);
        }
    }

    /// Reads a line as a record if it is one, and otherwise as text.
    fn read_record(
        &mut self,
        engine: &Engine,
        learned: &mut Learned,
        line: &[u8],
        out: &mut Vec<u8>,
    ) {
        let line = self.pass_mark(engine, learned, line, out);
        if !self.try_record(engine, learned, line, out) {
            self.stream.push(line);
        }
    }

    /// Shows the byte order mark that `line` may start with, and returns the rest.
    fn pass_mark<'a>(
        &mut self,
        engine: &Engine,
        learned: &mut Learned,
        line: &'a [u8],
        out: &mut Vec<u8>,
    ) -> &'a [u8] {
        let Some(rest) = line.strip_prefix(crate::BOM) else { return line };
        self.release(engine, learned, Flow::Paused, out);
        out.extend_from_slice(crate::BOM);
        rest
    }

    fn try_record(
        &mut self,
        engine: &Engine,
        learned: &mut Learned,
        line: &[u8],
        out: &mut Vec<u8>,
    ) -> bool {
        let (channel, mut unfinished) = (self.channel, std::mem::take(&mut self.unfinished));
        let is_record = line.starts_with(b"{")
            && record::clean(
                engine,
                learned,
                channel,
                &mut unfinished,
                line,
                out,
                |learned, out| self.release(engine, learned, Flow::Paused, out),
            );
        self.unfinished = unfinished;
        is_record
    }

    /// Ends the wait for the rest of a record. No allowlist can be applied to a part of one.
    fn give_up_record(&mut self, engine: &Engine, learned: &mut Learned, out: &mut Vec<u8>) {
        let gathered = std::mem::take(&mut self.record);
        let start = self.pass_mark(engine, learned, &gathered, out);
        if self.must_be_whole(engine, start) {
            self.release(engine, learned, Flow::Paused, out);
            out.extend_from_slice(format!("{{\"{OMITTED_KEY}\":true}}\n").as_bytes());
            engine.report(self.channel, Change::Omitted(Reason::Size));
            self.line = Line::LeftOut;
        } else {
            self.stream.push(start);
            self.line = Line::Text;
        }
    }

    fn must_be_whole(&self, engine: &Engine, start: &[u8]) -> bool {
        engine.policy.fields.has_rules()
            && start
                .strip_prefix(b"{")
                .is_some_and(|rest| matches!(rest.trim_ascii_start(), [] | [b'"', ..]))
    }

    /// Shows what is held, since the text has paused or ended.
    fn stop(&mut self, engine: &Engine, learned: &mut Learned, flow: Flow, out: &mut Vec<u8>) {
        let gathered = std::mem::take(&mut self.record);
        let start = self.pass_mark(engine, learned, &gathered, out);
        if start.is_empty() && !gathered.is_empty() {
            self.line = Line::NotStarted;
        } else if !start.is_empty() && self.try_record(engine, learned, start, out) {
            self.line = Line::Text;
        } else if !start.is_empty() {
            let may_wait = flow == Flow::Paused && self.must_be_whole(engine, start);
            self.record = start.into();
            if !may_wait {
                self.give_up_record(engine, learned, out);
            }
        }
        self.release(engine, learned, flow, out);
        if flow == Flow::Ended {
            *self = Self::new(self.channel);
        }
    }

    /// Masks what the stream lets go of.
    fn release(&mut self, engine: &Engine, learned: &mut Learned, flow: Flow, out: &mut Vec<u8>) {
        if !self.stream.is_holding() {
            return;
        }
        let (known, payloads, seen) = learned.search_sets(engine, self.channel);
        let piece = self.stream.next(
            engine.policy.scanner(),
            &Search { known: &known.with(seen), payloads },
            flow,
        );
        if let Some(piece) = piece {
            let version = seen.version();
            Masker::new(engine, self.channel).mask(
                piece.text,
                piece.findings,
                seen,
                self.needs_rescan,
                out,
            );
            self.needs_rescan = seen.version() != version && self.stream.is_holding();
        }
    }
}
