//! Appends a run's records from a thread of its own, so that no disk ever delays the protocol.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use jiff::Timestamp;
use mcp_hush_core::{Event, Policy};
use parking_lot::Mutex;

use super::chain::{self, Hash, Key, Sealed};
use super::file::SharedFile;
use super::record::{Body, Record, Rules, VERSION, short};
use crate::machine;
use crate::run_id::{self, RunId};
use crate::tally::{Row, Tally};

/// Events are summed for this long, which is also the most that a killed sidecar loses.
const INTERVAL: Duration = Duration::from_secs(1);
/// Clients send SIGTERM 2 s after closing a server's input, so a stuck disk gets no longer.
const LAST_WRITE: Duration = Duration::from_secs(2);

/// Where records go, and the key that signs them.
pub(crate) struct Destination {
    pub(crate) file: PathBuf,
    pub(crate) key: Option<Vec<u8>>,
}

/// One run's part of an audit file.
pub(crate) struct Audit {
    tally: Arc<Tally>,
    orders: mpsc::Sender<Order>,
    rules: Mutex<Rules>,
    has_traffic: AtomicBool,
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
        Destination { file, key }: &Destination,
        server: &str,
        policy: &Policy,
        complain: impl FnOnce(String) + Send + 'static,
    ) -> Result<Self> {
        let name = file.display().to_string();
        let file = SharedFile::open(file);
        let file = file.with_context(|| format!("can't open the audit file {name}"))?;

        let mut writer = Writer {
            file,
            key: key.as_deref().map(Key::new),
            run: run_id::random()?,
            seq: 0,
            previous: chain::ORIGIN,
            unwritten: String::new(),
        };
        let rules = Rules::of(policy);
        writer.push(Body::Start {
            server: short(server),
            host: short(&machine::host()),
            user: short(&machine::user()),
            rules: rules.clone(),
            program: env!("CARGO_PKG_VERSION").into(),
            traffic: Some(false),
        });

        let (orders, inbox) = mpsc::channel();
        let tally = Arc::<Tally>::default();
        let counted = Arc::clone(&tally);
        thread::Builder::new().name("audit".into()).spawn(move || {
            writer.serve(&counted, &inbox, |error| {
                complain(format!("can't write the audit file {name}: {error}; masking goes on"));
            });
        })?;
        Ok(Self { tally, orders, rules: rules.into(), has_traffic: false.into() })
    }

    pub(crate) fn record(&self, event: &Event<'_>) {
        self.tally.add_in_full(event);
    }

    pub(crate) fn policy_changed(&self, policy: &Policy) {
        let mut rules = self.rules.lock();
        *rules = Rules::of(policy);
        self.order(Body::Policy { rules: rules.clone(), traffic: false }, None);
    }

    /// Notes that the server speaks MCP here. It is cheap enough to call for every message.
    pub(crate) fn saw_traffic(&self) {
        let flag = &self.has_traffic;
        if !flag.load(Ordering::Relaxed) && !flag.swap(true, Ordering::Relaxed) {
            let rules = self.rules.lock();
            self.order(Body::Policy { rules: rules.clone(), traffic: true }, None);
        }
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
    file: SharedFile,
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
        for Row { channel, action, cause, source, path, count } in counts {
            self.push(Body::Change { channel, action, cause, source, path, count });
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

    fn flush(&mut self) -> io::Result<()> {
        if !self.unwritten.is_empty() {
            self.file.append(&self.unwritten)?;
            self.unwritten.clear();
        }
        Ok(())
    }
}
