//! The counter of what was masked, omitted, dropped and repaired.

use std::sync::Arc;

use opentelemetry::KeyValue;
use opentelemetry::metrics::MeterProvider;
use opentelemetry_otlp::MetricExporter;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::metrics::SdkMeterProvider;

use crate::tally::Tally;

/// The SDK reads the tally when it exports, so an event costs it nothing.
pub(super) fn start(
    exporter: MetricExporter,
    resource: Resource,
    tally: Arc<Tally>,
) -> SdkMeterProvider {
    let builder = SdkMeterProvider::builder().with_resource(resource);
    let provider = builder.with_periodic_exporter(exporter).build();
    provider
        .meter("mcp-hush")
        .u64_observable_counter("mcp_hush.changes")
        .with_description("Findings masked, and parts of a server's output left out or repaired")
        .with_unit("{change}")
        .with_callback(move |observer| {
            for row in tally.rows() {
                let names =
                    [("channel", row.channel), ("action", row.action), ("cause", row.cause)];
                observer.observe(row.count, &names.map(|(key, value)| KeyValue::new(key, value)));
            }
        })
        .build();
    provider
}
