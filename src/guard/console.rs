//! Cleans a server's text in place: its stderr, with queued lines put in between, and under the
//! proxy also its stdout.

use std::io::Write;
use std::time::{Duration, Instant};

use mcp_hush_core::{Connection, Engine, TextFilter};
use mcp_hush_tower::frames::Handle;
use mcp_hush_tower::{Hush, Mode};

use super::Guard;
use super::recorders::Recorders;
use super::source::Source;
use super::stderr::QueuedStderr;
use crate::export::MAX_BODY_BYTES;
use crate::platform::{Received, Standard};

/// What a pipe holds.
const CHUNK_BYTES: usize = 64 * 1024;
/// How long queued lines wait for the server to finish a line. A prompt is never finished.
const LINE_PATIENCE: Duration = Duration::from_millis(500);
/// With more of the queue taken than this, the next burst might not fit.
const URGENT_LOAD: f32 = 0.25;

/// Whose requests the text may quote.
pub(crate) enum Secrets {
    OneClient(Handle),
    AllClients(Hush),
}

impl Secrets {
    fn with_connection(&self, work: impl FnOnce(&Engine, &mut Connection)) {
        match self {
            Self::OneClient(handle) => handle.with_connection(work),
            Self::AllClients(hush) => hush.with_all_clients(work),
        }
    }
}

pub(crate) struct Console {
    server: Source,
    secrets: Secrets,
    recorders: Recorders,
    filter: TextFilter,
    chunk: Vec<u8>,
    cleaned: Vec<u8>,
    /// Masked text for the export, which takes whole lines.
    unexported: Vec<u8>,
}

impl Console {
    pub(crate) fn new(server: Source, secrets: Secrets, guard: &Guard) -> Self {
        Self {
            server,
            secrets,
            recorders: guard.recorders.clone(),
            filter: TextFilter::throttled(),
            chunk: vec![0; CHUNK_BYTES],
            cleaned: Vec::new(),
            unexported: Vec::new(),
        }
    }

    /// Returns once the server's stdout has ended.
    pub(crate) fn relay_stdout(mut self, stderr: &QueuedStderr) -> anyhow::Result<()> {
        let mut sink = Sink { stream: Standard::Output, stderr, is_mid_line: false };
        while self.pass(None, &mut sink) {}
        Ok(())
    }

    /// Returns once the server's stderr has ended, and the queue is closed and written.
    pub(crate) fn relay_stderr(mut self, stderr: &QueuedStderr) -> anyhow::Result<()> {
        let mut sink = Sink { stream: Standard::Error, stderr, is_mid_line: false };
        let mut due = None;
        while self.pass(due, &mut sink) {
            let load = stderr.queue.load();
            if load == 0.0 {
                continue;
            }
            let now = Instant::now();
            let is_due = *due.get_or_insert(now + LINE_PATIENCE) <= now;
            if !sink.is_mid_line || is_due || load > URGENT_LOAD {
                sink.insert(&stderr.queue.take());
                due = None;
            }
        }
        sink.drain_queue();
        Ok(())
    }

    /// Cleans and writes what one read brings. Returns `false` at the end of the stream.
    fn pass(&mut self, due: Option<Instant>, sink: &mut Sink<'_>) -> bool {
        let Self { server, secrets, recorders, filter, chunk, cleaned, unexported } = self;
        let received = server.read(chunk, filter.deadline().into_iter().chain(due).min());
        secrets.with_connection(|engine, connection| {
            let now = Instant::now();
            match received {
                Received::Bytes(count) => {
                    filter.push(engine, connection, &chunk[..count], now, cleaned)
                }
                Received::Nothing => filter.tick(engine, connection, now, cleaned),
                Received::End => filter.finish(engine, connection, now, cleaned),
            }
            match engine.policy().mode() {
                _ if !engine.policy().masks_stderr() || !recorders.exports_logs() => {}
                Mode::Enforce => unexported.extend_from_slice(cleaned),
                Mode::Monitor => unexported.append(&mut filter.take_unsent()),
            }
        });
        let has_ended = matches!(received, Received::End);
        let lines = memchr::memrchr(b'\n', unexported).map_or(0, |last| last + 1);
        let takes_rest = has_ended || unexported.len() - lines >= MAX_BODY_BYTES;
        recorders.console(
            unexported.drain(..if takes_rest { unexported.len() } else { lines }).as_slice(),
        );
        sink.write(cleaned);
        cleaned.clear();
        !has_ended
    }
}

/// Writes the queued lines when there is no server whose stderr they could join.
pub(crate) fn relay_queue(stderr: &QueuedStderr) -> anyhow::Result<()> {
    Sink { stream: Standard::Error, stderr, is_mid_line: false }.drain_queue();
    Ok(())
}

struct Sink<'a> {
    stream: Standard,
    stderr: &'a QueuedStderr,
    is_mid_line: bool,
}

impl Sink<'_> {
    fn write(&mut self, text: &[u8]) {
        for part in text.chunks(CHUNK_BYTES) {
            // A closed stream is no reason to stop the server, so its text is read and let go.
            let _ = self.stream.write_all(part);
            self.stderr.note_write();
            self.is_mid_line = !part.ends_with(b"\n");
        }
    }

    fn insert(&mut self, lines: &[u8]) {
        if self.is_mid_line {
            self.write(b"\n");
        }
        self.write(lines);
    }

    fn drain_queue(&mut self) {
        while let Some(lines) = self.stderr.queue.wait() {
            self.insert(&lines);
        }
    }
}
