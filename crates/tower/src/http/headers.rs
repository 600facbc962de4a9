//! What the headers say about a body.

use http::header::{CONTENT_ENCODING, CONTENT_TYPE, WWW_AUTHENTICATE};
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use memchr::memmem;

pub(super) const SESSION_ID: HeaderName = HeaderName::from_static("mcp-session-id");
pub(super) const PROTOCOL_VERSION: HeaderName = HeaderName::from_static("mcp-protocol-version");
pub(super) const EVENT_STREAM: &str = "text/event-stream";

/// The kinds of body in which a client looks for frames or a server's words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Events,
    Json,
    /// An HTTP error in reply to an MCP request. Clients show its text, whatever its type.
    ErrorPage,
}

impl Format {
    pub(super) fn of(headers: &HeaderMap) -> Option<Self> {
        if lists(headers, &CONTENT_TYPE, EVENT_STREAM) {
            return Some(Self::Events);
        }
        let names = ["application/json", "application/json-rpc"];
        names.iter().any(|name| lists(headers, &CONTENT_TYPE, name)).then_some(Self::Json)
    }
}

/// The comma-separated items of all headers with this name, without their parameters.
fn items<'a>(headers: &'a HeaderMap, name: &HeaderName) -> impl Iterator<Item = &'a [u8]> {
    let values = headers.get_all(name).into_iter();
    values
        .flat_map(|value| value.as_bytes().split(|byte| *byte == b','))
        .filter_map(|item| item.split(|byte| *byte == b';').next())
        .map(<[u8]>::trim_ascii)
}

pub(super) fn lists(headers: &HeaderMap, name: &HeaderName, wanted: &str) -> bool {
    items(headers, name).any(|item| item.eq_ignore_ascii_case(wanted.as_bytes()))
}

/// How a body is compressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coding {
    Identity,
    Gzip,
    Deflate,
    Other,
}

impl Coding {
    pub(super) fn of(headers: &HeaderMap) -> Self {
        let mut codings = items(headers, &CONTENT_ENCODING)
            .filter(|coding| !coding.is_empty() && !coding.eq_ignore_ascii_case(b"identity"));
        let Some(first) = codings.next() else { return Self::Identity };
        match (&*first.to_ascii_lowercase(), codings.next()) {
            (b"gzip" | b"x-gzip", None) => Self::Gzip,
            (b"deflate", None) => Self::Deflate,
            _ => Self::Other,
        }
    }
}

pub(super) fn is_error(status: StatusCode) -> bool {
    status.is_client_error() || status.is_server_error()
}

/// Whether an `MCP-Protocol-Version` has no `Mcp-Session-Id`. Revisions sort as text.
pub(super) fn is_sessionless(revision: &HeaderValue) -> bool {
    revision.as_bytes() >= b"2026-07-28".as_slice()
}

/// Whether a header only negotiates, routes or repeats the body. Most do, and this is quicker than judging the name.
/// A session id is the server's own, and learning it would give every session an index.
pub(super) fn is_routine(name: &HeaderName) -> bool {
    matches!(
        name.as_str(),
        "accept"
            | "accept-language"
            | "connection"
            | "content-length"
            | "content-type"
            | "host"
            | "mcp-method"
            | "mcp-name"
            | "mcp-protocol-version"
            | "mcp-session-id"
            | "user-agent"
    )
}

/// Rewrites each challenge's `error_description`, which clients show. The rest steers a sign-in.
pub(super) fn mask_challenges(
    headers: &mut HeaderMap,
    mut mask: impl FnMut(&[u8]) -> Option<Vec<u8>>,
) {
    const OPENING: &[u8] = b"error_description=\"";
    let mut masked = |challenge: &[u8]| {
        let (before, rest) = challenge.split_at(memmem::find(challenge, OPENING)? + OPENING.len());
        // RFC 6750 allows neither quotes nor escapes inside it.
        let (text, after) = rest.split_at(memchr::memchr(b'"', rest).unwrap_or(rest.len()));
        HeaderValue::from_bytes(&[before, &mask(text)?, after].concat()).ok()
    };
    for (_, challenge) in headers.iter_mut().filter(|(name, _)| *name == WWW_AUTHENTICATE) {
        if let Some(masked) = masked(challenge.as_bytes()) {
            *challenge = masked;
        }
    }
}

/// Removes the headers that hold only for the body as the inner service wrote it.
pub(super) fn forget_body(headers: &mut HeaderMap) {
    let describes_body = |name: &&HeaderName| {
        matches!(name.as_str(), "content-length" | "etag" | "content-digest" | "repr-digest")
    };
    while let Some(name) = headers.keys().find(describes_body).cloned() {
        headers.remove(name);
    }
}
