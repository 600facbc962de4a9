//! Sends cleaned logs, cleaned standard error and counters to an OpenTelemetry collector.
//!
//! Callers only ever put a record into a bounded queue. The SDK's threads do the sending.

mod counters;
mod logs;
mod transport;

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use mcp_hush_core::Event;
use opentelemetry::KeyValue;
use opentelemetry_otlp::{LogExporter, MetricExporter, WithExportConfig, WithHttpConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::metrics::SdkMeterProvider;
use opentelemetry_sdk::resource::EnvResourceDetector;

use crate::run_id;
use crate::tally::Tally;
use logs::Logs;
use transport::Transport;

/// How long the exit waits for the last batch: a few round trips, and no more.
const LAST_SEND: Duration = Duration::from_millis(500);

pub(crate) struct Export {
    pub(crate) logs: Logs,
    tally: Arc<Tally>,
    meters: SdkMeterProvider,
}

impl Export {
    /// `complain` is called for the first failed request only.
    pub(crate) fn start(
        endpoint: &str,
        server: &str,
        complain: impl FnOnce(String) + Send + 'static,
    ) -> Result<Self> {
        // The SDK's own errors quote the address, which may hold a password.
        const UNUSABLE: &str = "`export.otlp`, or an OTEL_EXPORTER_OTLP_ variable, is unusable";
        let url = |signal: &str| format!("{}/v1/{signal}", endpoint.trim_end_matches('/'));
        let transport = Transport::new(complain);
        let logs = LogExporter::builder().with_http().with_http_client(transport.clone());
        let logs = logs.with_endpoint(url("logs")).build().ok().context(UNUSABLE)?;
        let metrics = MetricExporter::builder().with_http().with_http_client(transport);
        let metrics = metrics.with_endpoint(url("metrics")).build().ok().context(UNUSABLE)?;

        // Cumulative counters of two sidecars would overwrite each other without an id.
        let instance = hex::encode(run_id::random()?);
        let resource = Resource::builder_empty()
            .with_detector(Box::new(EnvResourceDetector::new()))
            .with_service_name(server.to_owned())
            .with_attribute(KeyValue::new("service.instance.id", instance))
            .build();
        let (logs, tally) = (Logs::start(logs, resource.clone()), Arc::<Tally>::default());
        let meters = counters::start(metrics, resource, Arc::clone(&tally));
        Ok(Self { logs, tally, meters })
    }

    pub(crate) fn count(&self, event: &Event<'_>) {
        // Paths would make a time series for every key that a server invents.
        self.tally.add(event, "");
    }

    /// Sends what is left, and gives the number of log records that never arrived.
    pub(crate) fn finish(&self) -> u64 {
        let deadline = Instant::now() + LAST_SEND;
        // The SDK waits 5 s for the counters whatever it is told, so it waits on another thread.
        let meters = self.meters.clone();
        let (done, wait) = mpsc::channel();
        let _ = thread::Builder::new().spawn(move || done.send(meters.shutdown()));
        let lost = self.logs.finish(LAST_SEND);
        let _ = wait.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        lost
    }
}
