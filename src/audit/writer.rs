//! Appends a run's records from a thread of its own, so that no disk ever delays the protocol.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use jiff::Timestamp;
use mcp_hush_core::Event;

use super::chain::{self, Hash, Key, Sealed};
use super::record::{Body, Record, Rules, VERSION};
use crate::run_id::{self, RunId};
use crate::tally::{Row, Tally};

/// Events are summed for this long, which is also the most that a killed sidecar loses.
const INTERVAL: Duration = Duration::from_secs(1);
/// Clients send SIGTERM 2 s after closing a server's input, so a stuck disk gets no longer.
const LAST_WRITE: Duration = Duration::from_secs(2);
/// Keeps every record far below the longest line that a report reads.
const MAX_NAME_CHARS: usize = 200;

/// One run's part of an audit file.
pub(crate) struct Audit {
    tally: Arc<Tally>,
    orders: mpsc::Sender<Order>,
}

/// A record to write, after the counts that came before it.
struct Order {
    counts: Vec<Row>,
    body: Body,
    /// Dropped once the write has been tried.
    _done: Option<mpsc::Sender<()>>,
}

impl Audit {
    /// `complain` is called for the first failed write only.
    pub(crate) fn open(
        path: &Path,
        server: &str,
        rules: Rules,
        key: Option<&[u8]>,
        complain: impl FnOnce(String) + Send + 'static,
    ) -> Result<Self> {
        let name = path.display().to_string();
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.append(true).create(true).open(path);
        let file = file.with_context(|| format!("can't open the audit file {name}"))?;

        let mut writer = Writer {
            file,
            key: key.map(Key::new),
            run: run_id::random()?,
            seq: 0,
            previous: chain::ORIGIN,
            unwritten: String::new(),
        };
        let program = env!("CARGO_PKG_VERSION").to_owned();
        writer.push(Body::Start {
            server: server.chars().take(MAX_NAME_CHARS).collect(),
            rules,
            program,
        });

        let (orders, inbox) = mpsc::channel();
        let tally = Arc::<Tally>::default();
        let counted = Arc::clone(&tally);
        thread::Builder::new().name("audit".into()).spawn(move || {
            writer.serve(&counted, &inbox, |error| {
                complain(format!("can't write the audit file {name}: {error}; masking goes on"));
            });
        })?;
        Ok(Self { tally, orders })
    }

    pub(crate) fn record(&self, event: &Event<'_>) {
        self.tally.add(event, event.path);
    }

    pub(crate) fn policy_changed(&self, rules: Rules) {
        self.order(Body::Policy(rules), None);
    }

    /// Writes what is left, and the end record.
    pub(crate) fn finish(&self, status: i32) {
        let (done, wait) = mpsc::channel();
        self.order(Body::End { status }, Some(done));
        let _ = wait.recv_timeout(LAST_WRITE);
    }

    fn order(&self, body: Body, done: Option<mpsc::Sender<()>>) {
        // This fails only after the end record, which nothing may follow.
        let _ = self.orders.send(Order { counts: self.tally.take(), body, _done: done });
    }
}

struct Writer {
    file: File,
    key: Option<Key>,
    run: RunId,
    seq: u64,
    previous: Hash,
    /// Whole sealed lines. They wait here while the disk is full, so that the chain has no gap.
    unwritten: String,
}

impl Writer {
    fn serve(
        mut self,
        tally: &Tally,
        inbox: &mpsc::Receiver<Order>,
        complain: impl FnOnce(io::Error),
    ) {
        let mut complain = Some(complain);
        let mut flush = |writer: &mut Self| {
            if let Err(error) = writer.flush()
                && let Some(complain) = complain.take()
            {
                complain(error);
            }
        };
        loop {
            flush(&mut self);
            match inbox.recv_timeout(INTERVAL) {
                Ok(Order { counts, body, _done }) => {
                    let is_end = matches!(body, Body::End { .. });
                    self.push_counts(counts);
                    self.push(body);
                    if is_end {
                        return flush(&mut self);
                    }
                }
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
                // While writes fail, events go on being summed in the tally, which is bounded.
                Err(_) if !self.unwritten.is_empty() => {}
                Err(_) => self.push_counts(tally.take()),
            }
        }
    }

    fn push_counts(&mut self, counts: Vec<Row>) {
        for Row { channel, action, cause, path, count } in counts {
            self.push(Body::Change { channel, action, cause, path, count });
        }
    }

    fn push(&mut self, body: Body) {
        let now = Timestamp::now();
        let time = Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now);
        let record = Record { v: VERSION, time, run: self.run, seq: self.seq, body };
        let mut content = serde_json::to_string(&record).expect("a record is plain data");
        // The seal brings the closing brace.
        content.pop();
        let sealed = Sealed::new(&content, &self.previous, self.key.as_ref());
        sealed.append_to(&mut self.unwritten);
        (self.previous, self.seq) = (sealed.hash, self.seq + 1);
    }

    /// Writes everything or nothing: half a line would spoil the next sidecar's record too.
    fn flush(&mut self) -> io::Result<()> {
        if self.unwritten.is_empty() {
            return Ok(());
        }
        // Where there are no locks, appending is still safe, and only cutting back is not.
        let length = self.file.lock().and_then(|()| self.file.metadata()).map(|file| file.len());
        let written = self.file.write_all(self.unwritten.as_bytes());
        match (&written, length) {
            (Ok(()), _) => self.unwritten.clear(),
            (Err(_), Ok(length)) => drop(self.file.set_len(length)),
            (Err(_), Err(_)) => {}
        }
        let _ = self.file.unlock();
        written
    }
}
