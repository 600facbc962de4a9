//! What was masked, omitted or dropped. An event never carries a value.

use std::fmt;

use crate::level::Level;

/// One thing that was done to the server's output (in monitor mode: that would have been done).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Event<'a> {
    /// Where the text came from.
    pub channel: Channel,
    /// What happened to it.
    pub change: Change<'a>,
    /// The place inside the frame, such as `data.rows[].owner`; empty for text and whole frames.
    /// A key that could itself be a value is shown as `*`.
    pub path: &'a str,
    /// For a mask, the byte at which the finding starts in its string or its piece of text.
    pub offset: Option<usize>,
    /// For a known value, the variable, the option or the file that it came from.
    pub source: Option<&'a str>,
}

impl<'a> Event<'a> {
    /// An event about a whole frame or line.
    pub fn new(channel: Channel, change: Change<'a>) -> Self {
        Self { channel, change, path: "", offset: None, source: None }
    }
}

/// A log as the client gets it (in monitor mode: as it would get it).
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct CleanedLog<'a> {
    /// Its level.
    pub level: Level,
    /// Its logger, masked.
    pub logger: Option<&'a str>,
    /// Its data, as JSON text.
    pub data: &'a str,
    /// Its `_meta.traceparent`, which ties it to a trace.
    pub traceparent: Option<&'a str>,
}

impl fmt::Debug for CleanedLog<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CleanedLog").field("level", &self.level).finish_non_exhaustive()
    }
}

/// A way by which a server's text reaches the client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channel {
    /// A `notifications/message` frame.
    Log,
    /// Standard error.
    Stderr,
    /// Standard output that isn't JSON-RPC.
    Stray,
    /// A progress frame.
    Progress,
    /// The reason of a cancellation, or the status message of a task.
    Status,
    /// A JSON-RPC error, or a result with `isError`.
    Error,
    /// A successful result.
    Result,
}

/// What was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Change<'a> {
    /// A finding of the detector with this id was masked.
    Masked(&'a str),
    /// A part was left out.
    Omitted(Reason),
    /// A whole frame or line was left out.
    Dropped(Reason),
    /// A log frame was made valid.
    Repaired,
}

/// Why something was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// It is below the log level in force.
    Level,
    /// It is past a rate limit.
    Rate,
    /// The rules under `fields` don't keep it.
    Fields,
    /// It is a copy of a request or a result.
    Payload,
    /// It is past a size limit.
    Size,
    /// It is progress of no live request, or progress that doesn't rise.
    Stale,
    /// It isn't JSON-RPC, so it has no place among the frames.
    NotAFrame,
    /// The client isn't reading standard error.
    Unread,
    /// mcp-hush failed while examining it.
    Failure,
}

impl Channel {
    /// The name used in audit files and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Log => "log",
            Self::Stderr => "stderr",
            Self::Stray => "stdout",
            Self::Progress => "progress",
            Self::Status => "status",
            Self::Error => "error",
            Self::Result => "result",
        }
    }
}

impl<'a> Change<'a> {
    /// `masked`, `omitted`, `dropped` or `repaired`.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Masked(_) => "masked",
            Self::Omitted(_) => "omitted",
            Self::Dropped(_) => "dropped",
            Self::Repaired => "repaired",
        }
    }

    /// The detector's id or the reason's name.
    pub fn cause(self) -> &'a str {
        match self {
            Self::Masked(detector) => detector,
            Self::Omitted(reason) | Self::Dropped(reason) => reason.name(),
            Self::Repaired => "invalid",
        }
    }
}

impl Reason {
    /// The name used in audit files and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Level => "level",
            Self::Rate => "rate",
            Self::Fields => "fields",
            Self::Payload => "payload",
            Self::Size => "size",
            Self::Stale => "stale",
            Self::NotAFrame => "not_a_frame",
            Self::Unread => "unread",
            Self::Failure => "failure",
        }
    }
}

impl fmt::Display for Event<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} ({})", self.channel.name(), self.change.verb(), self.change.cause())?;
        if let Some(source) = self.source {
            write!(f, " from {source}")?;
        }
        if self.path.is_empty() { Ok(()) } else { write!(f, " at {}", self.path) }
    }
}
