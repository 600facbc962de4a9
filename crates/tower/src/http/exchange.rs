//! One request, from its arrival until the status of its reply says whose it was.

use std::sync::Arc;

use http::header::{ACCEPT, CONTENT_TYPE};
use http::{HeaderValue, Method, StatusCode, Uri, request, response};
use mcp_hush_core::{Outlet, Position};
use parking_lot::Mutex;

use super::body_copy::BodyCopy;
use super::credentials::{SecretHeaders, secret_headers};
use super::headers::{self, Coding, EVENT_STREAM, Format, PROTOCOL_VERSION, SESSION_ID};
use super::inbound::{Inbound, Stage};
use super::reply::{Reply, Role, mentions_json_rpc};
use super::session::Session;
use super::sessions::Lease;
use super::shared::Shared;
use crate::all_clients::Part;
use crate::in_flight::InFlight;

pub(super) struct Exchange {
    layer: Arc<Shared>,
    method: Method,
    uri: Uri,
    /// The session that the request names. Only the inner service knows if it may.
    claimed: Option<Lease>,
    revision: Option<HeaderValue>,
    secrets: SecretHeaders,
    accepts_events: bool,
    coding: Coding,
    inbound: Arc<Mutex<Inbound>>,
}

impl Exchange {
    pub(super) fn begin(layer: &Arc<Shared>, head: &request::Parts) -> Self {
        let (Shared { hush, sessions, endpoints, .. }, headers) = (&**layer, &head.headers);
        let is_post = head.method == Method::POST;
        let claimed = headers.get(SESSION_ID).map(|id| sessions.claim(sessions.key(id)));
        let stream = (is_post && claimed.is_none()).then(|| endpoints.find(&head.uri)).flatten();
        // The query of an HTTP+SSE endpoint is the server's own.
        let secrets =
            secret_headers(&hush.engine(), headers, stream.is_none().then_some(&head.uri));
        let in_flight = InFlight::new(hush).map(Arc::new);
        if let Some(in_flight) = in_flight.as_ref().filter(|_| !secrets.is_empty()) {
            in_flight.add(Part::Headers(secrets.clone()));
        }
        if let Some(stream) = &stream {
            stream.note_post();
            stream.accept_headers(&secrets);
        }
        let stage =
            Stage::Open(claimed.as_ref().map(|lease| lease.session().begin_request(&secrets)));
        let inbound =
            Inbound { hush: hush.clone(), body: Default::default(), stage, stream, in_flight };
        Self {
            layer: layer.clone(),
            method: head.method.clone(),
            uri: head.uri.clone(),
            claimed,
            revision: headers.get(PROTOCOL_VERSION).cloned(),
            secrets,
            accepts_events: headers::lists(headers, &ACCEPT, EVENT_STREAM),
            coding: Coding::of(headers),
            inbound: Arc::new(Mutex::new(inbound)),
        }
    }

    pub(super) fn body_copy(&self) -> Option<BodyCopy> {
        let has_mcp_header =
            self.accepts_events || self.claimed.is_some() || self.revision.is_some();
        let is_mcp = has_mcp_header || self.inbound.lock().stream.is_some();
        (self.method == Method::POST)
            .then(|| BodyCopy::new(self.inbound.clone(), self.coding, is_mcp))
    }

    /// The inner service failed, so the request leaves no trace.
    pub(super) fn fail(self) {
        self.inbound.lock().stage = Stage::Settled(None);
    }

    /// Settles whose the request was. Returns how to clean the reply, if it needs cleaning.
    pub(super) fn conclude(mut self, head: &mut response::Parts) -> Option<(Format, Reply)> {
        let claimed = self.claimed.as_ref().map(|lease| lease.session().clone());
        let lease = self.settle_session(head);
        let mut inbound = self.inbound.lock();
        let named = claimed.or_else(|| inbound.stream.clone());
        let is_mcp = named.is_some() || self.revision.is_some() || mentions_json_rpc(&inbound.body);
        let (format, is_post) = (self.format(head, is_mcp), self.method == Method::POST);
        let session = match &lease {
            Some(lease) => lease.session().clone(),
            None if format.is_none() => {
                inbound.stage = Stage::Settled(None);
                return None;
            }
            None if is_post => Session::new(Position::Observing),
            // A replay, or the stream of revision 2024-11-05: its requests come another way.
            None => Session::new(Position::ServerSideOnly),
        };
        self.record_request(&session, &inbound.body, head.status);
        if lease.is_none() && is_post && !head.status.is_client_error() {
            self.share_history(&session, &inbound.body);
        }
        inbound.stage = Stage::Settled(head.status.is_success().then(|| session.clone()));
        let (outlet, role) = match format? {
            Format::Json => (Outlet::for_body(), Role::Plain),
            // A client that was refused mustn't see what the session knows, even as masks.
            Format::ErrorPage => (
                Outlet::for_body(),
                Role::ErrorPage(named.filter(|_| head.status.is_server_error())),
            ),
            Format::Events if is_post => (Outlet::for_request(), Role::Plain),
            Format::Events if lease.is_some() => (Outlet::default(), Role::Plain),
            Format::Events => (Outlet::default(), Role::Listening(None)),
        };
        let (layer, in_flight) = (self.layer.clone(), inbound.in_flight.clone());
        let reply = Reply::new(layer, (session, lease), in_flight, outlet, role, is_mcp);
        if format == Some(Format::ErrorPage) {
            headers::mask_challenges(&mut head.headers, |text| reply.error_text(text));
        }
        Some((format?, reply))
    }

    /// Tells the reply's session of the request. After a refusal that session is the reply's alone.
    fn record_request(&self, session: &Session, body: &[u8], status: StatusCode) {
        session.accept_headers(&self.secrets);
        session.with_connection(&self.layer.hush, |engine, connection| match body {
            _ if self.method != Method::POST => {}
            [] => connection.missed_frame(self.revision.as_ref().map(HeaderValue::as_bytes)),
            // A 400 is about the message, and may be mended, as for an invalid level.
            _ if status.is_success() || status == StatusCode::BAD_REQUEST => {
                connection.client_frame(engine, &mut Outlet::default(), body);
            }
            // Other refusals are only masked.
            _ => drop(connection.preview(engine, body)),
        });
    }

    /// Adds a request without a session to its client's history, and masks all of that in the reply.
    fn share_history(&self, session: &Session, body: &[u8]) {
        let Shared { hush, credentials, histories, .. } = &*self.layer;
        if self.secrets.is_empty() {
            return;
        }
        if session.with_connection(hush, |_, connection| connection.has_learned()) {
            let engine = hush.engine();
            // Headers in which there is no secret, such as a common query, tell no clients apart.
            if let Some(own) = credentials.get(&engine, &self.secrets).filter(|it| !it.is_empty()) {
                histories.add(&engine, &self.secrets, own, body);
            }
        }
        if let Some(history) = histories.get(&self.secrets) {
            session.set_credentials(history);
        }
    }

    /// Starts, confirms or ends a session, and returns the one that the reply belongs to.
    fn settle_session(&mut self, head: &response::Parts) -> Option<Lease> {
        let (sessions, claimed) = (&self.layer.sessions, self.claimed.take());
        let is_deleted = self.method == Method::DELETE && head.status.is_success();
        if is_deleted || head.status == StatusCode::NOT_FOUND {
            claimed?.end(sessions.key(self.uri.path()));
            return None;
        }
        if !head.status.is_success() {
            return None;
        }
        let issued = head.headers.get(SESSION_ID).map(|id| sessions.key(id));
        let mut lease = match issued {
            Some(key) if claimed.as_ref().is_none_or(|it| it.key() != key) => sessions.start(key),
            // Such a server ignores the id, so clients that send the same one may be strangers.
            _ if self.revision.as_ref().is_some_and(headers::is_sessionless) => {
                claimed.filter(Lease::is_established)?
            }
            _ => claimed?,
        };
        lease.confirm(sessions.key(self.uri.path()));
        Some(lease)
    }

    fn format(&self, head: &response::Parts, is_mcp: bool) -> Option<Format> {
        let is_bodiless = matches!(head.status, StatusCode::NO_CONTENT | StatusCode::NOT_MODIFIED);
        if is_bodiless || self.method == Method::HEAD {
            return None;
        }
        // A request that is refused by its headers is never read, but every client accepts events.
        if headers::is_error(head.status) && (is_mcp || self.accepts_events) {
            return Some(Format::ErrorPage);
        }
        // The TypeScript client reads the reply to its GET as events without looking at the type.
        let is_untyped_stream = self.method == Method::GET
            && self.accepts_events
            && head.status.is_success()
            && !head.headers.contains_key(CONTENT_TYPE);
        Format::of(&head.headers).or(is_untyped_stream.then_some(Format::Events))
    }
}

/// A client that hangs up doesn't cancel its request: the server may go on, and log what it read.
impl Drop for Exchange {
    fn drop(&mut self) {
        let mut inbound = self.inbound.lock();
        if let Stage::Open(Some(pending)) = &inbound.stage {
            let session = pending.session().clone();
            session.accept_headers(&self.secrets);
            if !inbound.body.is_empty() {
                session.learn_request(&inbound.hush, &inbound.body);
            }
            inbound.stage = Stage::Settled(None);
        }
    }
}
