//! The interface for a stream of text: the reader, with the rate limit and monitor mode around it.

use std::fmt;
use std::time::Instant;

use crate::connection::Connection;
use crate::engine::Engine;
use crate::event::Channel;
use crate::text::{Input, Reader, Throttle};

/// Cleans a stream of text that comes in chunks of any size.
///
/// Each method appends what may be shown to `out`. In monitor mode that is the text as it came.
/// The connection lends what its conversation has taught, and learns from the text in turn.
pub struct TextFilter {
    reader: Reader,
    throttle: Option<Throttle>,
    /// The masked text of the last call, where it isn't what was appended to `out`.
    unsent: Vec<u8>,
    is_mid_line: bool,
}

impl Default for TextFilter {
    fn default() -> Self {
        Self {
            reader: Reader::new(Channel::Stderr),
            throttle: None,
            unsent: Vec::new(),
            is_mid_line: false,
        }
    }
}

impl TextFilter {
    /// A filter for a live server's stderr, to which `rate.stderr` applies.
    pub fn throttled() -> Self {
        Self { throttle: Some(Throttle::default()), ..Self::default() }
    }

    /// Takes the next chunk.
    pub fn push(
        &mut self,
        engine: &Engine,
        connection: &mut Connection,
        chunk: &[u8],
        now: Instant,
        out: &mut Vec<u8>,
    ) {
        self.advance(engine, connection, Input::Chunk(chunk, now), now, out);
        self.tick(engine, connection, now, out);
    }

    /// When [`tick`](Self::tick) has something to show.
    pub fn deadline(&self) -> Option<Instant> {
        let notice = self.throttle.as_ref().and_then(|throttle| throttle.suppressed.deadline());
        self.reader.deadline().into_iter().chain(notice.filter(|_| !self.is_mid_line)).min()
    }

    /// Shows text that has waited too long for what follows it, and a count of suppressed lines.
    pub fn tick(
        &mut self,
        engine: &Engine,
        connection: &mut Connection,
        now: Instant,
        out: &mut Vec<u8>,
    ) {
        self.advance(engine, connection, Input::Time(now), now, out);
        if !self.is_mid_line
            && let Some(throttle) = self.throttle.as_mut().filter(|it| it.suppressed.is_due(now))
        {
            throttle.report(out);
        }
    }

    /// Shows all that is held, at the end of the input.
    pub fn finish(
        &mut self,
        engine: &Engine,
        connection: &mut Connection,
        now: Instant,
        out: &mut Vec<u8>,
    ) {
        self.advance(engine, connection, Input::End, now, out);
        if let Some(throttle) =
            self.throttle.as_mut().filter(|it| it.suppressed.deadline().is_some())
        {
            out.extend(std::mem::take(&mut self.is_mid_line).then_some(b'\n'));
            throttle.report(out);
        }
    }

    /// How much of the input so far waits to be shown.
    pub fn held_bytes(&self) -> usize {
        self.reader.held_bytes()
    }

    /// Whether the output so far ends inside a line.
    pub fn is_mid_line(&self) -> bool {
        self.is_mid_line
    }

    /// In monitor mode, takes the text that enforcing would have shown since the last time.
    pub fn take_unsent(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.unsent)
    }

    fn advance(
        &mut self,
        engine: &Engine,
        connection: &mut Connection,
        input: Input<'_>,
        now: Instant,
        out: &mut Vec<u8>,
    ) {
        let (before, learned) = (out.len(), &mut connection.learned);
        match &mut self.throttle {
            _ if !engine.enforces() => {
                if let Input::Chunk(chunk, _) = input {
                    self.unsent.clear();
                    out.extend_from_slice(chunk);
                }
                self.reader.read(engine, learned, input, &mut self.unsent);
            }
            Some(throttle) if engine.policy.rates.stderr.is_some() => {
                let mut masked = Vec::new();
                self.reader.read(engine, learned, input, &mut masked);
                throttle.pass(engine, &masked, now, out);
            }
            _ => self.reader.read(engine, learned, input, out),
        }
        self.is_mid_line = out[before..].last().map_or(self.is_mid_line, |last| *last != b'\n');
    }
}

impl fmt::Debug for TextFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TextFilter").finish_non_exhaustive()
    }
}
