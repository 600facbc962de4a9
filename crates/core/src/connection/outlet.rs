//! One stream of frames towards the client, and what mcp-hush itself has to say on it.

use std::fmt::{self, Display};
use std::io::Write;
use std::sync::atomic::Ordering;
use std::time::Instant;

use crate::clean::{OMITTED_KEY, Unfinished};
use crate::engine::Engine;
use crate::level::Level;
use crate::log::METHOD;
use crate::rate::Suppressed;
use crate::text::Reader;

/// Advice that is given once.
#[derive(Clone, Copy)]
pub(super) enum Hint {
    NoLevel,
    TextBeforeFrame,
    BrokenFrame,
}

/// One stream towards the client: all of stdout, or one HTTP response.
#[derive(Default)]
pub struct Outlet {
    /// For the response to one request: how many logs below `error` it has carried.
    pub(super) charged: Option<u32>,
    pub(super) suppressed: Suppressed,
    highest_suppressed: Option<Level>,
    /// A private key or a table may be spread over the texts of successive logs.
    pub(super) unfinished: Unfinished,
    /// The stray lines of the frame just judged, the reader of all of them, and whether the last
    /// line was one.
    pub(super) stray_lines: Vec<u8>,
    pub(super) stray: Option<Box<Reader>>,
    pub(super) follows_stray: bool,
    pub(super) frames: Vec<u8>,
    pub(super) stderr: Vec<u8>,
    /// Whether it has no place for frames of mcp-hush's own.
    is_single_body: bool,
}

impl Outlet {
    /// The response to one HTTP request, to which `rate.per_request` applies.
    pub fn for_request() -> Self {
        Self { charged: Some(0), ..Self::default() }
    }

    /// A response that is one JSON body. It can't carry a notice, so stderr gets the count.
    pub fn for_body() -> Self {
        Self { is_single_body: true, ..Self::for_request() }
    }

    /// When [`Connection::tick`](crate::Connection::tick) has something to report.
    #[inline]
    pub fn deadline(&self) -> Option<Instant> {
        let stray = self.stray.as_ref().and_then(|reader| reader.deadline());
        self.suppressed.deadline().into_iter().chain(stray).min()
    }

    /// The frames that mcp-hush has for the client, each on a line. Send them, then clear this.
    #[inline]
    pub fn frames(&mut self) -> &mut Vec<u8> {
        &mut self.frames
    }

    /// The lines for standard error: cleaned stray output, and mcp-hush's own messages.
    #[inline]
    pub fn stderr(&mut self) -> &mut Vec<u8> {
        &mut self.stderr
    }

    pub(super) fn suppress(&mut self, level: Level, now: Instant) {
        self.suppressed.add(now);
        self.highest_suppressed = self.highest_suppressed.max(Some(level));
    }

    pub(super) fn report_suppressed(&mut self, threshold: Option<Level>) {
        let Some((count, level)) = self.suppressed.take().zip(self.highest_suppressed.take())
        else {
            return;
        };
        if self.is_single_body || threshold.is_none_or(|threshold| level < threshold) {
            return self.say(format_args!("{count} messages suppressed"));
        }
        let data =
            format!(r#"{{"event":"messages_suppressed","count":{count},"{OMITTED_KEY}":true}}"#);
        let params = format!(r#"{{"level":"{}","logger":"mcp-hush","data":{data}}}"#, level.name());
        let frame = format!(r#"{{"jsonrpc":"2.0","method":"{METHOD}","params":{params}}}"#);
        self.send(frame.as_bytes());
    }

    pub(super) fn send(&mut self, frame: &[u8]) {
        self.frames.extend_from_slice(frame);
        self.frames.push(b'\n');
    }

    pub(super) fn say(&mut self, message: impl Display) {
        // Writing to memory can't fail.
        let _ = writeln!(self.stderr, "mcp-hush: {message}");
    }

    pub(super) fn hint(&mut self, engine: &Engine, hint: Hint) {
        let bit = 1 << hint as u8;
        let given = &engine.hints_given;
        // The load spares a flood from writing to memory that all connections share.
        if given.load(Ordering::Relaxed) & bit != 0
            || given.fetch_or(bit, Ordering::Relaxed) & bit != 0
        {
            return;
        }
        self.say(match hint {
            Hint::NoLevel => {
                "a log was dropped because the client chose no log level; a client chooses one with \
                 logging/setLevel or a request's logLevel, and until then level.initial applies \
                 (before revision 2026-07-28)"
            }
            Hint::TextBeforeFrame => {
                "the server printed text on stdout in front of a frame, with no newline between them, \
                 so the frame is lost; the server must print its text to stderr"
            }
            Hint::BrokenFrame => {
                "a line on stdout starts like a frame but is no whole JSON-RPC message, so it is \
                 lost; the server must write each frame on one line of its own"
            }
        });
    }
}

impl fmt::Debug for Outlet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outlet").field("suppressed", &self.suppressed).finish_non_exhaustive()
    }
}
