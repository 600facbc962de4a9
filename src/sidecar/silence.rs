//! Notices a server that never speaks on stdio. Around an HTTP server the sidecar cleans only the
//! console, which must not pass for guarding it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::aside::Aside;
use super::evidence::Evidence;
use super::platform::Standard;

/// Long enough for most launchers to fetch their package.
const PATIENCE: Duration = Duration::from_secs(10);
/// A stdio server whose input has ended exits at once.
const PATIENCE_WITHOUT_CLIENT: Duration = Duration::from_secs(2);

const HINT: &str = "the server has sent no JSON-RPC on stdout so far; if it serves HTTP, what it \
                    sends to its clients is not guarded: use `mcp-hush proxy`";

pub(super) struct Silence {
    evidence: Evidence,
    start: Instant,
    has_spoken: AtomicBool,
    has_no_client: AtomicBool,
    was_told: AtomicBool,
}

impl Silence {
    pub(super) fn new(evidence: Evidence) -> Self {
        let [has_spoken, has_no_client, was_told] = Default::default();
        Self { evidence, start: Instant::now(), has_spoken, has_no_client, was_told }
    }

    pub(super) fn note_output(&self, run: &[u8]) {
        if !self.has_spoken.load(Relaxed) && memchr::memmem::find(run, br#""jsonrpc""#).is_some() {
            self.has_spoken.store(true, Relaxed);
            self.evidence.saw_traffic();
        }
    }

    /// The input has ended, and there was nothing in it.
    pub(super) fn note_no_client(&self) {
        self.has_no_client.store(true, Relaxed);
    }

    pub(super) fn tick(&self, aside: &Aside) {
        let patience =
            if self.has_no_client.load(Relaxed) { PATIENCE_WITHOUT_CLIENT } else { PATIENCE };
        let is_silent = self.start.elapsed() >= patience && !self.has_spoken.load(Relaxed);
        // With the client gone, the server is about to be ended.
        if is_silent && !Standard::Output.has_hung_up() && !self.was_told.swap(true, Relaxed) {
            aside.say(HINT);
        }
    }
}
