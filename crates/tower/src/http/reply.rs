//! One response's way to the core.

use std::sync::Arc;
use std::time::Instant;

use mcp_hush_core::{Connection, Engine, Outlet, Verdict};

use super::endpoints::Endpoint;
use super::session::Session;
use super::sessions::Lease;
use super::shared::Shared;
use crate::in_flight::InFlight;
use crate::now;

/// Whether text that isn't known to be a frame may be meant as one.
pub(super) fn mentions_json_rpc(text: &[u8]) -> bool {
    memchr::memmem::find(text, br#""jsonrpc""#).is_some()
}

pub(super) struct Reply {
    layer: Arc<Shared>,
    session: Arc<Session>,
    outlet: Outlet,
    role: Role,
    /// Whether this is known to be MCP, and not another route under the same layer.
    is_mcp: bool,
    _lease: Option<Lease>,
    _in_flight: Option<Arc<InFlight>>,
}

pub(super) enum Role {
    Plain,
    /// An HTTP error, with the session that its request named, whose secrets it may quote too.
    ErrorPage(Option<Arc<Session>>),
    /// A `GET` stream without a session id, which an `endpoint` event makes an HTTP+SSE session.
    Listening(Option<Endpoint>),
}

impl Reply {
    pub(super) fn new(
        layer: Arc<Shared>,
        (session, lease): (Arc<Session>, Option<Lease>),
        in_flight: Option<Arc<InFlight>>,
        outlet: Outlet,
        role: Role,
        is_mcp: bool,
    ) -> Self {
        Self { layer, session, outlet, role, is_mcp, _lease: lease, _in_flight: in_flight }
    }

    /// Judges a whole body. Other JSON than JSON-RPC, such as OAuth metadata, is not ours to touch.
    pub(super) fn body(&mut self, body: &[u8]) -> Verdict {
        let verdict = self.frame(body).or_else(|| self.error_text(body).map(Verdict::Replace));
        verdict.unwrap_or(Verdict::Forward)
    }

    /// Masks a text of an error page. Nothing if it can stay, or if this is no error page.
    pub(super) fn error_text(&self, text: &[u8]) -> Option<Vec<u8>> {
        let Role::ErrorPage(named) = &self.role else { return None };
        let Shared { hush, credentials, .. } = &*self.layer;
        [&self.session].into_iter().chain(named).fold(None, |masked: Option<Vec<u8>>, session| {
            let text = masked.as_deref().unwrap_or(text);
            session.judge(hush, credentials, |engine, it| it.error_text(engine, text)).or(masked)
        })
    }

    /// Judges an event's data. Where a client expects a frame, anything else is stray output.
    pub(super) fn event(&mut self, kind: &[u8], data: &[u8]) -> Verdict {
        if data.trim_ascii().is_empty() {
            return Verdict::Forward;
        }
        if let Some(verdict) = self.frame(data) {
            self.is_mcp = true;
            verdict
        } else if let (Role::Listening(endpoint @ None), b"endpoint") = (&mut self.role, kind) {
            *endpoint = Some(self.layer.endpoints.open(data, &self.session));
            Verdict::Forward
        } else if self.is_mcp && matches!(kind, b"" | b"message") || mentions_json_rpc(data) {
            self.judge(|engine, it, outlet| it.server_frame(engine, outlet, data, now()))
        } else {
            Verdict::Forward
        }
    }

    fn frame(&mut self, text: &[u8]) -> Option<Verdict> {
        self.judge(|engine, it, outlet| it.server_body(engine, outlet, text, now()))
    }

    /// Whether this is the stream of an HTTP+SSE session, on which a request's reply has yet to come.
    #[cfg(feature = "internal")]
    pub(super) fn owes_reply(&self) -> bool {
        let Shared { hush, credentials, .. } = &*self.layer;
        matches!(self.role, Role::Listening(Some(_)))
            && self.session.judge(hush, credentials, |_, connection| connection.awaits_reply())
    }

    /// When [`flush`](Self::flush) is due.
    pub(super) fn deadline(&self) -> Option<Instant> {
        self.outlet.deadline()
    }

    /// Reports the logs that were suppressed.
    pub(super) fn flush(&mut self) {
        if self.deadline().is_some() {
            self.judge(|engine, connection, outlet| connection.flush(engine, outlet));
        }
    }

    /// Takes mcp-hush's own frames, one on each line. They go ahead of the frame just judged.
    pub(super) fn notices(&mut self) -> Vec<u8> {
        std::mem::take(self.outlet.frames())
    }

    pub(super) fn frame_bytes(&self) -> usize {
        self.layer.hush.engine().policy().frame_bytes()
    }

    pub(super) fn enforces(&self) -> bool {
        self.layer.hush.enforces()
    }

    /// Tells the operator why a reply was withheld.
    pub(super) fn warn(&self, message: &str) {
        self.layer.hush.write_stderr(format!("mcp-hush: {message}\n").as_bytes());
    }

    fn judge<T>(&mut self, work: impl FnOnce(&Engine, &mut Connection, &mut Outlet) -> T) -> T {
        let (Shared { hush, credentials, .. }, outlet) = (&*self.layer, &mut self.outlet);
        let result = self.session.judge(hush, credentials, |engine, it| work(engine, it, outlet));
        hush.write_stderr(&std::mem::take(outlet.stderr()));
        result
    }
}
