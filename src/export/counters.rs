//! The counter of what was masked, omitted, dropped and repaired.

use std::sync::Arc;
use std::time::Duration;

use mcp_hush_core::Event;
use opentelemetry::KeyValue;
use opentelemetry::metrics::MeterProvider;
use opentelemetry_otlp::MetricExporter;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::error::OTelSdkResult;
use opentelemetry_sdk::metrics::data::ResourceMetrics;
use opentelemetry_sdk::metrics::exporter::PushMetricExporter;
use opentelemetry_sdk::metrics::{SdkMeterProvider, Temporality};
use parking_lot::RwLock;

use super::report::Report;
use crate::tally::Tally;

/// The policies whose counts are still sent. An older one's last values have long been exported.
const MOST_POLICIES: usize = 8;

/// A tally for each policy that has been in force, by its digest. The last is the current one's.
pub(super) struct Counts(RwLock<Vec<(String, Tally)>>);

impl Counts {
    pub(super) fn new(digest: &str) -> Self {
        Self(RwLock::new(vec![(digest.into(), Tally::default())]))
    }

    pub(super) fn add(&self, event: &Event<'_>) {
        if let Some((_, tally)) = self.0.read().last() {
            // Paths would make a time series for every key that a server invents.
            tally.add(event, "");
        }
    }

    pub(super) fn policy_changed(&self, digest: &str) {
        let mut policies = self.0.write();
        let earlier = policies.iter().position(|(known, _)| known == digest);
        let current =
            earlier.map_or_else(|| (digest.into(), Tally::default()), |at| policies.remove(at));
        policies.push(current);
        if policies.len() > MOST_POLICIES {
            policies.remove(0);
        }
    }
}

/// The SDK reads the counts when it exports, so an event costs it nothing.
pub(super) fn start(
    exporter: MetricExporter,
    resource: Resource,
    counts: Arc<Counts>,
    report: Arc<Report>,
) -> SdkMeterProvider {
    let builder = SdkMeterProvider::builder().with_resource(resource);
    let provider = builder.with_periodic_exporter(Reported(exporter, report)).build();
    provider
        .meter("mcp-hush")
        .u64_observable_counter("mcp_hush.changes")
        .with_description("Findings masked, and parts of a server's output left out or repaired")
        .with_unit("{change}")
        .with_callback(move |observer| {
            for (digest, tally) in counts.0.read().iter() {
                for row in tally.rows() {
                    let names = [
                        ("channel", row.channel),
                        ("action", row.action),
                        ("cause", row.cause),
                        ("mcp_hush.policy", digest.clone()),
                    ];
                    observer
                        .observe(row.count, &names.map(|(key, value)| KeyValue::new(key, value)));
                }
            }
        })
        .build();
    provider
}

/// Tells the report how each export ended, after its retries.
struct Reported(MetricExporter, Arc<Report>);

impl PushMetricExporter for Reported {
    async fn export(&self, metrics: &ResourceMetrics) -> OTelSdkResult {
        let outcome = self.0.export(metrics).await;
        self.1.settle(&outcome, 0);
        outcome
    }

    fn force_flush(&self) -> OTelSdkResult {
        self.0.force_flush()
    }

    fn shutdown_with_timeout(&self, timeout: Duration) -> OTelSdkResult {
        self.0.shutdown_with_timeout(timeout)
    }

    fn temporality(&self) -> Temporality {
        self.0.temporality()
    }
}
