//! Sends cleaned logs, cleaned standard error and counters to an OpenTelemetry collector.
//!
//! Callers only ever put a record into a bounded queue. The SDK's threads do the sending.

mod counters;
mod logs;
mod report;
mod settings;
mod tls;
mod transport;

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use mcp_hush_core::{CleanedLog, Event, Policy};
use opentelemetry::KeyValue;
use opentelemetry_otlp::{LogExporter, MetricExporter, WithExportConfig, WithHttpConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::metrics::SdkMeterProvider;
use opentelemetry_sdk::resource::EnvResourceDetector;

use crate::origin::Origin;
use crate::{machine, run_id};
use counters::Counts;
use logs::Logs;
pub(crate) use logs::MAX_BODY_BYTES;
use report::Report;
use settings::{Settings, Signal};
use transport::Transport;

/// How long the exit waits for the last batch: a few round trips, and no more.
const LAST_SEND: Duration = Duration::from_millis(500);
/// The SDK's own errors quote the address, which may hold a password.
const UNUSABLE: &str = "`export.otlp`, or an OTEL_EXPORTER_OTLP_ variable, is unusable";

pub(crate) struct Export {
    /// Missing under `export.logs: false`.
    logs: Option<Logs>,
    counts: Arc<Counts>,
    meters: SdkMeterProvider,
    reports: [Arc<Report>; 2],
}

impl Export {
    /// `complain` is called for the first export that fails, and no other.
    pub(crate) fn start(
        endpoint: &str,
        server: &str,
        policy: &Policy,
        complain: impl FnOnce(String) + Send + 'static,
    ) -> Result<Self> {
        let collector = Origin::of(endpoint).context(UNUSABLE)?;
        let reports @ [log_report, counter_report] = &Report::pair(complain);
        let transport = |signal, report: &Arc<Report>| {
            Transport::new(&Settings { collector: &collector, signal }, report.clone())
        };
        // Cumulative counters of two sidecars would overwrite each other without an id.
        let instance = hex::encode(run_id::random()?);
        let resource = Resource::builder_empty()
            .with_attribute(KeyValue::new("host.name", machine::host()))
            .with_detector(Box::new(EnvResourceDetector::new()))
            .with_service_name(server.to_owned())
            .with_attribute(KeyValue::new("service.instance.id", instance))
            .build();

        let logs = policy.exports_logs().then(|| {
            let builder =
                LogExporter::builder().with_http().with_endpoint(Signal::Logs.url(endpoint));
            let exporter = builder.with_http_client(transport(Signal::Logs, log_report)?).build();
            anyhow::Ok(Logs::start(
                exporter.ok().context(UNUSABLE)?,
                resource.clone(),
                log_report.clone(),
            ))
        });
        let logs = logs.transpose()?;
        let builder =
            MetricExporter::builder().with_http().with_endpoint(Signal::Metrics.url(endpoint));
        let exporter =
            builder.with_http_client(transport(Signal::Metrics, counter_report)?).build();
        let (exporter, counts) =
            (exporter.ok().context(UNUSABLE)?, Arc::new(Counts::new(policy.digest())));
        let meters = counters::start(exporter, resource, counts.clone(), counter_report.clone());
        Ok(Self { logs, counts, meters, reports: reports.clone() })
    }

    pub(crate) fn has_logs(&self) -> bool {
        self.logs.is_some()
    }

    pub(crate) fn frame(&self, log: &CleanedLog<'_>) {
        self.logs.iter().for_each(|logs| logs.frame(log));
    }

    /// Takes cleaned lines of the server's console.
    pub(crate) fn console(&self, lines: &[u8]) {
        self.logs.iter().for_each(|logs| logs.console(lines));
    }

    pub(crate) fn count(&self, event: &Event<'_>) {
        self.counts.add(event);
    }

    pub(crate) fn policy_changed(&self, policy: &Policy) {
        self.counts.policy_changed(policy.digest());
    }

    /// Sends what is left, and gives the number of log records that never arrived.
    pub(crate) fn finish(&self) -> u64 {
        let deadline = Instant::now() + LAST_SEND;
        // The SDK waits 5 s for the counters whatever it is told, so it waits on another thread.
        let meters = self.meters.clone();
        let (done, wait) = mpsc::channel();
        let _ = thread::Builder::new().spawn(move || done.send(meters.shutdown()));
        let lost = self.logs.as_ref().map_or(0, |logs| logs.finish(LAST_SEND));
        let _ = wait.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        self.reports.iter().for_each(|report| report.give_up());
        lost
    }
}
