//! Carries the exporters' requests. It blocks, which suits the SDK's own export threads.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use opentelemetry_http::{Bytes, HttpClient, HttpError, Request, Response};
use parking_lot::Mutex;
use ureq::tls::{RootCerts, TlsConfig};

/// The default of the OTLP specification.
const TIMEOUT: Duration = Duration::from_secs(10);

type Complain = Box<dyn FnOnce(String) + Send>;

#[derive(Clone)]
pub(super) struct Transport {
    agent: ureq::Agent,
    /// Taken at the first failure: a collector that stays down is news only once.
    complain: Arc<Mutex<Option<Complain>>>,
}

impl Transport {
    pub(super) fn new(complain: impl FnOnce(String) + Send + 'static) -> Self {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds in seconds"
        )]
        let crypto = rustls::crypto::ring::default_provider();
        // Collectors are often behind a company's own authority, which only the system knows.
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(crypto));
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .timeout_global(Some(TIMEOUT))
            .http_status_as_error(false)
            // Logs, and the collector's credentials, go to the configured address and no other.
            .max_redirects(0);
        let complain: Complain = Box::new(complain);
        Self { agent: config.build().into(), complain: Arc::new(Mutex::new(Some(complain))) }
    }

    fn failed(&self, cause: impl fmt::Display) {
        if let Some(complain) = self.complain.lock().take() {
            complain(format!("can't export to the collector: {cause}; masking goes on"));
        }
    }
}

#[async_trait::async_trait]
impl HttpClient for Transport {
    async fn send_bytes(&self, request: Request<Bytes>) -> Result<Response<Bytes>, HttpError> {
        let (head, body) = request.into_parts();
        let reply = self.agent.run(Request::from_parts(head, &body[..]));
        let (head, mut body) = reply.inspect_err(|error| self.failed(error))?.into_parts();
        if !head.status.is_success() {
            self.failed(format_args!("it answered {}", head.status));
        }
        Ok(Response::from_parts(head, body.read_to_vec()?.into()))
    }
}

impl fmt::Debug for Transport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transport").finish_non_exhaustive()
    }
}
