//! Turns log frames and lines of standard error into OpenTelemetry log records.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};

use hex::FromHex;
use mcp_hush_core::{CleanedLog, Level};
use opentelemetry::logs::{LogRecord, Logger, LoggerProvider, Severity};
use opentelemetry::{SpanId, TraceFlags, TraceId};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::error::OTelSdkResult;
use opentelemetry_sdk::logs::{
    BatchConfigBuilder, BatchLogProcessor, LogBatch, LogExporter, SdkLogRecord, SdkLogger,
    SdkLoggerProvider,
};

use super::report::Report;

/// A log frame's default limit. A longer body goes as several records, since the queue is bounded
/// by their number.
pub(crate) const MAX_BODY_BYTES: usize = 16 << 10;
/// Room for the default burst of logs and as many lines again: 32 MiB at the very worst.
const QUEUE_RECORDS: usize = 2048;
/// Keeps a request within the 4 MiB or so that collectors and proxies commonly take.
const BATCH_RECORDS: usize = 200;

pub(super) struct Logs {
    provider: SdkLoggerProvider,
    logger: SdkLogger,
    offered: AtomicU64,
    report: Arc<Report>,
}

impl Logs {
    pub(super) fn start(
        exporter: opentelemetry_otlp::LogExporter,
        resource: Resource,
        report: Arc<Report>,
    ) -> Self {
        let config = BatchConfigBuilder::default()
            .with_max_queue_size(QUEUE_RECORDS)
            .with_max_export_batch_size(BATCH_RECORDS);
        let processor = BatchLogProcessor::builder(Counted(exporter, Arc::clone(&report)));
        let provider = SdkLoggerProvider::builder()
            .with_resource(resource)
            .with_log_processor(processor.with_batch_config(config.build()).build())
            .build();
        let logger = provider.logger("mcp-hush");
        Self { provider, logger, offered: 0.into(), report }
    }

    pub(super) fn frame(&self, log: &CleanedLog<'_>) {
        // A string goes without its quotes, and anything else as JSON.
        let text = serde_json::from_str::<String>(log.data);
        self.emit("log", text.as_deref().unwrap_or(log.data), |record| {
            record.set_severity_text(log.level.name());
            record.set_severity_number(severity(log.level));
            record.add_attributes(log.logger.map(|logger| ("mcp.logger", logger.to_owned())));
            if let Some((trace, span, flags)) = log.traceparent.and_then(trace_context) {
                record.set_trace_context(trace, span, Some(flags));
            }
        });
    }

    /// Takes cleaned lines, and makes a record of each.
    pub(super) fn console(&self, lines: &[u8]) {
        let lines = String::from_utf8_lossy(lines);
        lines.lines().for_each(|line| self.emit("stderr", line.trim_end(), |_| {}));
    }

    pub(super) fn finish(&self, patience: Duration) -> u64 {
        let _ = self.provider.shutdown_with_timeout(patience);
        self.offered.load(Relaxed).saturating_sub(self.report.delivered())
    }

    fn emit(&self, channel: &'static str, mut text: &str, describe: impl Fn(&mut SdkLogRecord)) {
        while !text.is_empty() {
            let (body, rest) = text.split_at(text.floor_char_boundary(MAX_BODY_BYTES));
            let mut record = self.logger.create_log_record();
            record.set_timestamp(SystemTime::now());
            record.set_body(body.to_owned().into());
            record.add_attribute("mcp_hush.channel", channel);
            describe(&mut record);
            self.offered.fetch_add(1, Relaxed);
            self.logger.emit(record);
            text = rest;
        }
    }
}

/// Reads a `traceparent` of W3C Trace Context: a version, two ids and flags, in hexadecimal.
fn trace_context(traceparent: &str) -> Option<(TraceId, SpanId, TraceFlags)> {
    let mut parts = traceparent.split('-');
    let [version] = <[u8; 1]>::from_hex(parts.next()?).ok()?;
    let trace = TraceId::from_bytes(FromHex::from_hex(parts.next()?).ok()?);
    let span = SpanId::from_bytes(FromHex::from_hex(parts.next()?).ok()?);
    let [flags] = <[u8; 1]>::from_hex(parts.next()?).ok()?;
    // Later versions may add parts.
    let is_valid = version != 0xff && (version > 0 || parts.next().is_none());
    (is_valid && trace != TraceId::INVALID && span != SpanId::INVALID)
        .then(|| (trace, span, TraceFlags::new(flags)))
}

/// MCP's levels are syslog's, and this is how OpenTelemetry's log data model maps those.
fn severity(level: Level) -> Severity {
    match level {
        Level::Debug => Severity::Debug,
        Level::Info => Severity::Info,
        Level::Notice => Severity::Info2,
        Level::Warning => Severity::Warn,
        Level::Error => Severity::Error,
        Level::Critical => Severity::Error2,
        Level::Alert => Severity::Error3,
        Level::Emergency => Severity::Fatal,
    }
}

/// Counts the records that the collector took, because the SDK drops the others in silence.
#[derive(Debug)]
struct Counted<E>(E, Arc<Report>);

impl<E: LogExporter> LogExporter for Counted<E> {
    async fn export(&self, batch: LogBatch<'_>) -> OTelSdkResult {
        let records = batch.iter().count() as u64;
        let outcome = self.0.export(batch).await;
        self.1.settle(&outcome, records);
        outcome
    }

    fn set_resource(&mut self, resource: &Resource) {
        self.0.set_resource(resource);
    }
}
