//! From the client to the server.

use std::io::{ErrorKind, Write};
use std::process::ChildStdin;
use std::thread;
use std::time::Duration;

use mcp_hush_tower::LineBuffer;
use mcp_hush_tower::frames::Handle;

use super::silence::Silence;
use crate::guard::source::SourceWaker;
use crate::platform::Standard;

/// A client that sends without reading mcp-hush's answers is held up past this many bytes of them.
const MOST_BACKLOG: usize = 64 * 1024;
const BACKLOG_PAUSE: Duration = Duration::from_millis(10);

/// Returns at the end of the client's input, which the server then sees too.
pub(super) fn relay(
    mut server: ChildStdin,
    handle: &Handle,
    output: &SourceWaker,
    silence: &Silence,
) -> anyhow::Result<()> {
    let mut lines = LineBuffer::default();
    loop {
        let (run, has_ended) = match lines.read(Standard::Input, handle.frame_bytes()) {
            Ok(read) => read,
            Err(too_long) if too_long.kind() == ErrorKind::InvalidData => {
                return Err(too_long.into());
            }
            // Input that can't be read any more has ended.
            Err(_) => (lines.rest(), true),
        };
        silence.note_input(run, has_ended);
        let forwarded = handle.client_frames(run);
        let has_answered = forwarded.len() < run.len();
        if has_answered {
            output.wake();
        }
        // A server that has closed its input may still be writing, so the relay goes on.
        let _ = server.write_all(&forwarded);
        if has_ended {
            return Ok(());
        }
        while has_answered && handle.backlog() > MOST_BACKLOG {
            thread::sleep(BACKLOG_PAUSE);
        }
    }
}
