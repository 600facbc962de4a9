//! Notices a server that never speaks on stdio. Around an HTTP server the sidecar cleans only the
//! console, which must not pass for guarding it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::guard::recorders::Recorders;
use crate::guard::stderr::QueuedStderr;
use crate::platform::Standard;

/// While a client waits for an answer, a launcher may still be fetching the server. The TypeScript
/// client gives up after this long.
const PATIENCE_WITH_CLIENT: Duration = Duration::from_secs(60);
/// A client speaks at once, so input that stays empty this long has none.
const PATIENCE: Duration = Duration::from_secs(10);
/// A stdio server whose input has ended exits at once.
const PATIENCE_WITHOUT_INPUT: Duration = Duration::from_secs(2);

const HINT: &str = "the server has sent no JSON-RPC on stdout so far; if it serves HTTP, what it \
                    sends to its clients is not guarded: use `mcp-hush proxy`";

pub(super) struct Silence {
    recorders: Recorders,
    start: Instant,
    has_spoken: AtomicBool,
    has_client: AtomicBool,
    has_input_ended: AtomicBool,
    was_told: AtomicBool,
}

impl Silence {
    pub(super) fn new(recorders: Recorders) -> Self {
        let [has_spoken, has_client, has_input_ended, was_told] = Default::default();
        Self { recorders, start: Instant::now(), has_spoken, has_client, has_input_ended, was_told }
    }

    pub(super) fn note_output(&self, run: &[u8]) {
        if note_frames(&self.has_spoken, run) {
            self.recorders.saw_traffic();
        }
    }

    pub(super) fn note_input(&self, run: &[u8], has_ended: bool) {
        note_frames(&self.has_client, run);
        self.has_input_ended.store(has_ended, Relaxed);
    }

    pub(super) fn tick(&self, stderr: &QueuedStderr) {
        // With the client gone, the server is about to be ended.
        if self.is_suspect(self.start.elapsed())
            && !Standard::Output.has_hung_up()
            && !self.was_told.swap(true, Relaxed)
        {
            stderr.say(HINT);
        }
    }

    fn is_suspect(&self, after: Duration) -> bool {
        let patience = match (self.has_client.load(Relaxed), self.has_input_ended.load(Relaxed)) {
            (true, _) => PATIENCE_WITH_CLIENT,
            (false, false) => PATIENCE,
            (false, true) => PATIENCE_WITHOUT_INPUT,
        };
        after >= patience && !self.has_spoken.load(Relaxed)
    }
}

/// Sets `flag` at the first run that holds a frame, and says whether this is the one.
fn note_frames(flag: &AtomicBool, run: &[u8]) -> bool {
    !flag.load(Relaxed)
        && memchr::memmem::find(run, br#""jsonrpc""#).is_some()
        && !flag.swap(true, Relaxed)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: &[u8] = br#"{"jsonrpc":"2.0","id":1}"#;

    #[test]
    fn a_server_that_a_client_waits_for_may_take_its_time_to_start() {
        let first_suspect = |input: &[u8], has_ended, output: &[u8]| {
            let silence = Silence::new(Recorders::default());
            silence.note_input(input, has_ended);
            silence.note_output(output);
            (0..600).find(|&seconds| silence.is_suspect(Duration::from_secs(seconds)))
        };
        assert_eq!(first_suspect(FRAME, false, b"added 93 packages"), Some(60));
        assert_eq!(first_suspect(b"\n", false, b"listening"), Some(10));
        assert_eq!(first_suspect(b"", true, b"listening"), Some(2));
        assert_eq!(first_suspect(b"", true, FRAME), None);
    }
}
