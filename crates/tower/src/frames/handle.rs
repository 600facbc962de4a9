//! One connection's state, shared by its service and by whoever reads the client.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use mcp_hush_core::{ClientVerdict, Connection, Engine, Outlet, Position, Reason, Verdict};
use parking_lot::Mutex;

use super::run::Rewriter;
use crate::in_flight::InFlight;
use crate::{Hush, now};

/// Shows a connection's layer the client's frames, and tells when the layer has frames of its own.
///
/// Those frames leave with the service's next call. If the server has nothing to send by the
/// [deadline](Self::deadline), call the service with an empty run.
#[derive(Clone, Debug)]
pub struct Handle {
    hush: Hush,
    state: Arc<Mutex<State>>,
}

#[derive(Debug)]
pub(crate) struct State {
    pub(crate) connection: Connection,
    outlet: Outlet,
    /// The client's frames since it last had no request in flight, for [`Hush::mask`].
    in_flight: Option<InFlight>,
    is_closing: bool,
}

/// What becomes of a run of the server's frames.
pub(crate) enum Outgoing {
    Unchanged,
    Changed(Vec<u8>),
    /// There is nothing to send; with the reason of the last drop, if there was one.
    Nothing(Option<Reason>),
}

impl Handle {
    pub(crate) fn new(hush: &Hush, position: Position) -> Self {
        let (connection, outlet) = (Connection::new(position), Outlet::default());
        let state = State { connection, outlet, in_flight: None, is_closing: false };
        Self { hush: hush.clone(), state: Arc::new(Mutex::new(state)) }
    }

    /// Reads a run of the client's frames, and returns those that the server must get: all but the
    /// few that mcp-hush answers itself. Call it before the server can see them.
    #[must_use = "the server must get these frames, not the ones passed in"]
    pub fn client_frames<'a>(&self, run: &'a [u8]) -> Cow<'a, [u8]> {
        let mut lines = Rewriter::new(run);
        self.with_state(|engine, state| {
            while let Some(line) = lines.next_line() {
                if state.connection.client_frame(engine, &mut state.outlet, line)
                    == ClientVerdict::Answered
                {
                    lines.remove();
                } else {
                    let open = state.in_flight.take().filter(|in_flight| !in_flight.is_full());
                    state.in_flight = open.or_else(|| InFlight::new(&self.hush));
                    state
                        .in_flight
                        .iter()
                        .for_each(|it| it.add_frame(Bytes::copy_from_slice(line)));
                }
            }
        });
        lines.finish().map_or(run.into(), Cow::Owned)
    }

    /// When the service must be called at the latest, to send an answer or a notice.
    pub fn deadline(&self) -> Option<Instant> {
        let outlet = &mut self.state.lock().outlet;
        if outlet.frames().is_empty() { outlet.deadline() } else { Some(now()) }
    }

    /// How many bytes of answers wait for that call. Stop reading the client while this is large.
    pub fn backlog(&self) -> usize {
        self.state.lock().outlet.frames().len()
    }

    /// Says that the server's output is ending, so that calls from now on report all suppressed logs.
    pub fn close(&self) {
        self.state.lock().is_closing = true;
    }

    /// The policy's `limits.frame_bytes`.
    pub fn frame_bytes(&self) -> usize {
        self.hush.engine().policy().frame_bytes()
    }

    /// Also returns the lines for [`write_stderr`](Self::write_stderr).
    pub(crate) fn server_frames(&self, run: &[u8]) -> (Outgoing, Vec<u8>) {
        let (mut lines, mut dropped, now) = (Rewriter::new(run), None, now());
        let stderr =
            self.with_state(|engine, State { connection, outlet, in_flight, is_closing, .. }| {
                while let Some(line) = lines.next_line() {
                    let verdict = connection.server_frame(engine, outlet, line, now);
                    lines.insert(outlet.frames());
                    lines.apply(&verdict);
                    if let Verdict::Drop(reason) = verdict {
                        dropped = Some(reason);
                    }
                }
                connection.tick(engine, outlet, now);
                if *is_closing {
                    connection.flush(engine, outlet);
                }
                lines.insert(outlet.frames());
                in_flight.take_if(|_| !connection.awaits_reply());
                std::mem::take(outlet.stderr())
            });
        let outgoing = match lines.finish() {
            Some(changed) if !changed.is_empty() => Outgoing::Changed(changed),
            None if !run.is_empty() => Outgoing::Unchanged,
            _ => Outgoing::Nothing(dropped),
        };
        (outgoing, stderr)
    }

    /// Hold no lock: the sink may wait.
    pub(crate) fn write_stderr(&self, lines: &[u8]) {
        self.hush.write_stderr(lines);
    }

    pub(crate) fn with_state<T>(&self, work: impl FnOnce(&Engine, &mut State) -> T) -> T {
        let mut state = self.state.lock();
        work(&self.hush.engine(), &mut state)
    }
}
