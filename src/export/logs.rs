//! Turns log frames and lines of standard error into OpenTelemetry log records.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};

use mcp_hush_core::{CleanedLog, Level};
use opentelemetry::logs::{LogRecord, Logger, LoggerProvider, Severity};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::error::OTelSdkResult;
use opentelemetry_sdk::logs::{
    BatchConfigBuilder, BatchLogProcessor, LogBatch, LogExporter, SdkLogRecord, SdkLogger,
    SdkLoggerProvider,
};
use parking_lot::Mutex;

/// A log frame's default limit. A longer body goes as several records, since the queue is bounded
/// by their number.
const MAX_BODY_BYTES: usize = 16 << 10;
/// Room for the default burst of logs and as many lines again: 32 MiB at the very worst.
const QUEUE_RECORDS: usize = 2048;
/// Keeps a request within the 4 MiB or so that collectors and proxies commonly take.
const BATCH_RECORDS: usize = 200;

pub(crate) struct Logs {
    provider: SdkLoggerProvider,
    logger: SdkLogger,
    /// The start of a line of standard error whose end hasn't come.
    unfinished: Mutex<Vec<u8>>,
    offered: AtomicU64,
    delivered: Arc<AtomicU64>,
}

impl Logs {
    pub(super) fn start(exporter: opentelemetry_otlp::LogExporter, resource: Resource) -> Self {
        let delivered = Arc::<AtomicU64>::default();
        let config = BatchConfigBuilder::default()
            .with_max_queue_size(QUEUE_RECORDS)
            .with_max_export_batch_size(BATCH_RECORDS);
        let processor = BatchLogProcessor::builder(Counted(exporter, Arc::clone(&delivered)));
        let provider = SdkLoggerProvider::builder()
            .with_resource(resource)
            .with_log_processor(processor.with_batch_config(config.build()).build())
            .build();
        let logger = provider.logger("mcp-hush");
        Self { provider, logger, unfinished: Mutex::default(), offered: 0.into(), delivered }
    }

    pub(crate) fn frame(&self, log: &CleanedLog<'_>) {
        // A string goes without its quotes, and anything else as JSON.
        let text = serde_json::from_str::<String>(log.data);
        self.emit("log", text.as_deref().unwrap_or(log.data), |record| {
            record.set_severity_text(log.level.name());
            record.set_severity_number(severity(log.level));
            record.add_attributes(log.logger.map(|logger| ("mcp.logger", logger.to_owned())));
        });
    }

    /// Takes whole cleaned lines that go to standard error between the server's own.
    pub(crate) fn moved(&self, lines: &[u8]) {
        String::from_utf8_lossy(lines).lines().for_each(|line| self.emit("stderr", line, |_| {}));
    }

    /// Takes cleaned bytes of standard error, in pieces of any size.
    pub(crate) fn stderr(&self, bytes: &[u8]) {
        let mut line = self.unfinished.lock();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            line.extend_from_slice(piece);
            if line.ends_with(b"\n") || line.len() >= MAX_BODY_BYTES {
                self.emit("stderr", String::from_utf8_lossy(&line).trim_end(), |_| {});
                line.clear();
            }
        }
    }

    pub(super) fn finish(&self, patience: Duration) -> u64 {
        self.stderr(b"\n");
        let _ = self.provider.shutdown_with_timeout(patience);
        self.offered.load(Relaxed).saturating_sub(self.delivered.load(Relaxed))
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
struct Counted<E>(E, Arc<AtomicU64>);

impl<E: LogExporter> LogExporter for Counted<E> {
    async fn export(&self, batch: LogBatch<'_>) -> OTelSdkResult {
        let records = batch.iter().count() as u64;
        self.0.export(batch).await?;
        self.1.fetch_add(records, Relaxed);
        Ok(())
    }

    fn set_resource(&mut self, resource: &Resource) {
        self.0.set_resource(resource);
    }
}
