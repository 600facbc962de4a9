//! The few headers that a proxy must read or change.

use http::header::{CONNECTION, HOST, LOCATION, ORIGIN};
use http::{HeaderMap, HeaderName, HeaderValue, Method, Request};

use crate::origin::Origin;

/// Removes the headers that describe one connection (RFC 9110, section 7.6.1), all but
/// `Transfer-Encoding`, which hyper needs to frame a request's body as it came.
pub(super) fn remove_hop_by_hop(headers: &mut HeaderMap) {
    let is_hop_by_hop = |name: &&HeaderName| {
        matches!(
            name.as_str(),
            "connection"
                | "keep-alive"
                | "proxy-authenticate"
                | "proxy-authorization"
                | "proxy-connection"
                | "te"
                | "upgrade"
        )
    };
    while let Some(name) = headers.keys().find(is_hop_by_hop).cloned() {
        // Nearly every `Connection` is just `keep-alive`, which needs no reading.
        let lists =
            headers.get_all(&name).iter().filter(|it| name == CONNECTION && *it != "keep-alive");
        let lists: Vec<_> = lists.cloned().collect();
        headers.remove(name);
        for listed in lists.iter().flat_map(|list| list.to_str().unwrap_or("").split(',')) {
            headers.remove(listed.trim());
        }
    }
}

/// Whether a request is addressed to this machine, and comes from no other site's page. Otherwise
/// a page could reach a listener on loopback, directly or by rebinding its own name.
pub(super) fn is_local(headers: &HeaderMap) -> bool {
    let is_loopback = |name: HeaderName, scheme: &str| {
        headers.get_all(name).iter().all(|value| {
            let origin =
                value.to_str().ok().and_then(|text| Origin::of(&format!("{scheme}{text}")));
            origin.is_some_and(|origin| origin.is_loopback())
        })
    };
    is_loopback(HOST, "http://") && is_loopback(ORIGIN, "")
}

/// Whether a request only listens, so that an event stream in reply has no end of its own.
pub(super) fn listens<B>(request: &Request<B>) -> bool {
    static MCP_METHOD: HeaderName = HeaderName::from_static("mcp-method");
    request.method() == Method::GET
        || request.headers().get(&MCP_METHOD).is_some_and(|method| method == "subscriptions/listen")
}

/// Whether an `Accept` or a `Content-Type` names an event stream.
pub(super) fn names_events(value: &HeaderValue) -> bool {
    const EVENTS: &[u8] = b"text/event-stream";
    value.as_bytes().windows(EVENTS.len()).any(|text| text.eq_ignore_ascii_case(EVENTS))
}

/// Makes a `Location` on the upstream relative, so that it leads to the proxy under any name.
pub(super) fn relocate(headers: &mut HeaderMap, upstream: &Origin) {
    let relative =
        headers.get(LOCATION).and_then(|location| relative(location.as_bytes(), upstream));
    if let Some(relative) = relative {
        headers.insert(LOCATION, relative);
    }
}

fn relative(url: &[u8], upstream: &Origin) -> Option<HeaderValue> {
    let host = memchr::memmem::find(url, b"//")? + 2;
    let length = url[host..].iter().take_while(|byte| !b"/?#".contains(byte)).count();
    let (start, rest) = url.split_at(host + length);
    let start = str::from_utf8(start).ok()?;
    let origin = match start.starts_with("//") {
        true => Origin::of(&format!("{}:{start}", upstream.scheme())),
        false => Origin::of(start),
    };
    origin.filter(|origin| origin.is_same_place(upstream))?;
    let lead: &[u8] = match rest {
        // Two slashes would name another host.
        [b'/', b'/' | b'\\', ..] => b"/.",
        [b'/', ..] => b"",
        _ => b"/",
    };
    HeaderValue::from_bytes(&[lead, rest].concat()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_location_on_the_upstream_is_made_relative() {
        let upstream = Origin::of("http://127.0.0.1:8000").unwrap();
        for (location, expected) in [
            ("http://127.0.0.1:8000/mcp/?a=//b#c", Some("/mcp/?a=//b#c")),
            ("HTTP://localhost:8000?a", Some("/?a")),
            ("//0.0.0.0:8000", Some("/")),
            ("http://127.0.0.1:8000//example.org", Some("/.//example.org")),
            ("http://127.0.0.1:80001/", None),
            ("http://127.0.0.1:3000/callback", None),
            ("http://127.0.0.1:8000@example.org/", None),
            ("/login?next=http://127.0.0.1:8000/", None),
        ] {
            let relative = relative(location.as_bytes(), &upstream);
            assert_eq!(relative.as_ref().map(|it| it.to_str().unwrap()), expected, "{location}");
        }
    }
}
