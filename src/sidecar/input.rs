//! From the client to the server.

use std::io::{Read, Write};
use std::process::ChildStdin;
use std::thread;
use std::time::Duration;

use mcp_hush_tower::LineBuffer;
use mcp_hush_tower::frames::Handle;

use super::platform::Standard;
use super::silence::Silence;
use super::source::Bell;

/// A client that sends without reading mcp-hush's answers is held up past this many bytes of them.
const MOST_BACKLOG: usize = 64 * 1024;
const BACKLOG_PAUSE: Duration = Duration::from_millis(10);

/// Returns at the end of the client's input, which the server then sees too.
pub(super) fn relay(
    mut server: ChildStdin,
    handle: &Handle,
    output: &Bell,
    silence: &Silence,
) -> anyhow::Result<()> {
    let (mut lines, mut has_client) = (LineBuffer::default(), false);
    loop {
        // Input that can't be read any more has ended.
        let count = Standard::Input.read(lines.spare()?).unwrap_or(0);
        let run = if count == 0 { lines.rest() } else { lines.commit(count, handle.frame_bytes()) };
        let forwarded = handle.client_frames(run);
        let has_answered = forwarded.len() < run.len();
        if has_answered {
            output.ring();
        }
        // A server that has closed its input may still be writing, so the relay goes on.
        let _ = server.write_all(&forwarded);
        has_client |= count > 0;
        if count == 0 {
            if !has_client {
                silence.note_no_client();
            }
            return Ok(());
        }
        while has_answered && handle.backlog() > MOST_BACKLOG {
            thread::sleep(BACKLOG_PAUSE);
        }
    }
}
