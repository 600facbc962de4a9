//! The state of one conversation between a client and a server.

mod client;
mod handshake;
mod http;
mod id;
mod logs;
mod outlet;
mod progress;
mod replies;
mod requests;
mod server;
mod stray;
mod tasks;
mod turn;

use std::fmt;
use std::time::Instant;

pub use http::{Credentials, Preview, SharedRequest};
pub use outlet::Outlet;

use crate::clean::Learned;
use crate::engine::Engine;
use crate::level::Level;
use crate::rate::Limiter;
use crate::text::Input;
use crate::verdict::Verdict;

/// Where mcp-hush stands, which decides what it can know and do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// It sees all of the client's frames, and may answer them itself.
    Intercepting,
    /// It sees all of the client's frames, but each must reach the server; replies are mended.
    Observing,
    /// It may have missed frames of the client: only `level.floor` applies until the client sets
    /// a level, and progress isn't validated.
    ServerSideOnly,
    /// It reads a capture: no level or rate rules apply, and what isn't a frame is left to the caller.
    Capture,
}

/// What becomes of a frame from the client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClientVerdict {
    /// It goes to the server as it is.
    Forward,
    /// It goes no further: its answer waits in the [`Outlet`].
    Answered,
}

/// One client's level, budgets, requests in flight and learned secrets.
///
/// After each call, take what the [`Outlet`] holds, and send it ahead of the frame just judged.
pub struct Connection {
    position: Position,
    handshake: handshake::Handshake,
    requests: requests::Requests,
    progress: progress::Tracks,
    tasks: tasks::Tasks,
    pub(crate) learned: Learned,
    limiters: [Limiter; Level::ALL.len()],
}

impl Connection {
    /// A conversation that hasn't started.
    pub fn new(position: Position) -> Self {
        Self {
            position,
            handshake: handshake::Handshake::default(),
            requests: requests::Requests::default(),
            progress: progress::Tracks::default(),
            tasks: tasks::Tasks::default(),
            learned: Learned::default(),
            limiters: Default::default(),
        }
    }

    /// Reports suppressed logs, and releases stray lines that were held, if the outlet's
    /// [deadline](Outlet::deadline) has come.
    #[inline]
    pub fn tick(&mut self, engine: &Engine, outlet: &mut Outlet, now: Instant) {
        if outlet.suppressed.is_due(now) {
            outlet.report_suppressed(self.threshold(engine));
        }
        self.read_stray(engine, outlet, Input::Time(now));
    }

    /// Does the same now, as at the end of output.
    pub fn flush(&mut self, engine: &Engine, outlet: &mut Outlet) {
        if outlet.deadline().is_some() {
            outlet.report_suppressed(self.threshold(engine));
            self.read_stray(engine, outlet, Input::Pause);
        }
    }

    /// The least level that passes now, if any does.
    #[inline]
    fn threshold(&self, engine: &Engine) -> Option<Level> {
        let policy = &engine.policy;
        let asked = match (self.position, self.handshake.level) {
            (Position::Capture, _) => return Some(Level::Debug),
            _ if self.handshake.levels_are_per_request() => self.requests.lowest_level()?,
            (_, Some(chosen)) => chosen,
            (Position::ServerSideOnly, None) => Level::Debug,
            (Position::Intercepting | Position::Observing, None) => policy.initial_level,
        };
        // A client may open with `initialize`, and still name a level in a request.
        let asked = self.requests.lowest_level().map_or(asked, |lowest| lowest.min(asked));
        Some(asked.max(policy.floor))
    }

    /// Ends a request: its level and, unless a task has taken it over, its progress.
    fn end_request(&mut self, request: &requests::Request) {
        // Some SDKs send a tool's logs through a queue of their own, and so after its response.
        self.learned.end_request(request.serial);
        if let Some(token) = request.token {
            self.progress.release(token);
        }
    }
}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Connection").field("position", &self.position).finish_non_exhaustive()
    }
}
