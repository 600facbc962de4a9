//! A URL's scheme, host and port, and how the proxy and the export may connect to one.

use std::fmt;
use std::net::IpAddr;
use std::sync::Arc;

use http::Uri;
use rustls::crypto::CryptoProvider;

#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) is_tls: bool,
    /// In lower case. An IPv6 address has its brackets.
    pub(crate) host: String,
    pub(crate) port: u16,
}

impl Origin {
    /// Nothing unless `url` is an absolute http or https URL.
    pub(crate) fn of(url: &str) -> Option<Self> {
        let uri: Uri = url.trim().parse().ok()?;
        let is_tls = match &*uri.scheme_str()?.to_ascii_lowercase() {
            "http" => false,
            "https" => true,
            _ => return None,
        };
        let host = uri.host().filter(|host| !host.is_empty())?;
        // `Uri` takes a port that is no number for none at all.
        let port = match uri.authority()?.as_str().rsplit_once(host)?.1 {
            "" | ":" if is_tls => 443,
            "" | ":" => 80,
            _ => uri.port_u16()?,
        };
        Some(Self { is_tls, host: host.to_ascii_lowercase(), port })
    }

    pub(crate) fn scheme(&self) -> &'static str {
        if self.is_tls { "https" } else { "http" }
    }

    /// As in a `Host` header, which leaves out the scheme's own port.
    pub(crate) fn authority(&self) -> String {
        match (self.is_tls, self.port) {
            (true, 443) | (false, 80) => self.host.clone(),
            (_, port) => format!("{}:{port}", self.host),
        }
    }

    /// The host as a resolver takes it.
    pub(crate) fn bare_host(&self) -> &str {
        self.host.trim_matches(['[', ']'])
    }

    /// Servers print `http://0.0.0.0:8000` as their address, and that leads to this machine too.
    pub(crate) fn is_loopback(&self) -> bool {
        match self.bare_host().parse::<IpAddr>() {
            Ok(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
            Err(_) => self.host == "localhost",
        }
    }

    /// Whether both lead to one server. All names for this machine count as one.
    pub(crate) fn is_same_place(&self, other: &Self) -> bool {
        let is_same_host = self.host == other.host || (self.is_loopback() && other.is_loopback());
        is_same_host && self.port == other.port
    }

    /// Whether `HTTPS_PROXY` and its kin apply. Such a proxy only ever carries TLS that it can't read.
    pub(crate) fn may_be_tunnelled(&self) -> bool {
        self.is_tls && !self.is_loopback()
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}:{}", self.scheme(), self.host, self.port)
    }
}

pub(crate) fn crypto() -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds in seconds")]
    Arc::new(rustls::crypto::ring::default_provider())
}

#[cfg(test)]
mod tests {
    use super::Origin;

    #[test]
    fn a_url_is_read_as_far_as_its_port() {
        for (url, expected) in [
            ("http://Example.org/mcp?a=b", Some(("http://example.org:80", false))),
            (" HTTPS://ada:pw@example.org ", Some(("https://example.org:443", false))),
            ("http://[::1]:8000/", Some(("http://[::1]:8000", true))),
            ("http://0.0.0.0:8000", Some(("http://0.0.0.0:8000", true))),
            ("http://localhost.example.org", Some(("http://localhost.example.org:80", false))),
            ("http://localhost:99999", None),
            ("localhost:8000", None),
            ("ws://localhost", None),
        ] {
            let read = Origin::of(url).map(|origin| (origin.to_string(), origin.is_loopback()));
            assert_eq!(read.as_ref().map(|(text, is_loopback)| (&**text, *is_loopback)), expected);
        }
    }
}
