//! Carries one exporter's requests. It blocks, which suits the SDK's own export threads.

use std::sync::Arc;
use std::time::Duration;

use http::header::{CONTENT_ENCODING, CONTENT_TYPE};
use opentelemetry_http::{Bytes, HttpClient, HttpError, Request, Response};
use opentelemetry_proto::tonic::collector::logs::v1::ExportLogsServiceResponse;
use prost::Message;

use super::report::Report;
use super::settings::{Settings, Signal};
use super::tls;

/// The default of the OTLP specification.
const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(super) struct Transport {
    agent: ureq::Agent,
    signal: Signal,
    /// The SDK adds the headers in the environment to each request, whomever they are meant for.
    keeps_headers: bool,
    report: Arc<Report>,
}

impl Transport {
    pub(super) fn new(settings: &Settings<'_>, report: Arc<Report>) -> anyhow::Result<Self> {
        let proxy = settings.collector.may_be_tunnelled().then(ureq::Proxy::try_from_env);
        let config = ureq::Agent::config_builder()
            .tls_config(tls::config(settings)?)
            .timeout_global(Some(TIMEOUT))
            .http_status_as_error(false)
            .user_agent(concat!("mcp-hush/", env!("CARGO_PKG_VERSION")))
            // Logs, and the collector's credentials, go to the configured address and no other.
            .proxy(proxy.flatten())
            .max_redirects(0);
        let keeps_headers = settings.get("HEADERS").is_some();
        Ok(Self { agent: config.build().into(), signal: settings.signal, keeps_headers, report })
    }

    fn post(&self, request: Request<Bytes>) -> Result<Response<Bytes>, ureq::Error> {
        let (mut head, body) = request.into_parts();
        if !self.keeps_headers {
            let describe_body = [CONTENT_TYPE, CONTENT_ENCODING].into_iter();
            let kept =
                describe_body.filter_map(|name| Some((name.clone(), head.headers.remove(name)?)));
            head.headers = kept.collect();
        }
        let (head, mut body) = self.agent.run(Request::from_parts(head, &body[..]))?.into_parts();
        Ok(Response::from_parts(head, body.read_to_vec()?.into()))
    }

    fn read_acknowledgement(&self, body: &[u8]) {
        // The responses of both signals have the same layout.
        let partial =
            ExportLogsServiceResponse::decode(body).ok().and_then(|it| it.partial_success);
        if let Some(partial) = partial.filter(|it| it.rejected_log_records > 0) {
            let rejected = partial.rejected_log_records.unsigned_abs();
            let log_records = if self.signal == Signal::Logs { rejected } else { 0 };
            self.report.partly_rejected(log_records, &partial.error_message);
        }
    }
}

#[async_trait::async_trait]
impl HttpClient for Transport {
    async fn send_bytes(&self, request: Request<Bytes>) -> Result<Response<Bytes>, HttpError> {
        let reply = self.post(request);
        self.report.attempted(match &reply {
            Ok(reply) if reply.status().is_success() => {
                self.read_acknowledgement(reply.body());
                None
            }
            Ok(reply) => Some(format!("it answered {}", reply.status())),
            Err(error) => Some(error.to_string()),
        });
        Ok(reply?)
    }
}
