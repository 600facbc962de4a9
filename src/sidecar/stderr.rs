//! From the server's stderr to the client's, with queued lines put in between its lines.

use std::io::Write;
use std::time::Instant;

use mcp_hush_core::TextFilter;
use mcp_hush_tower::Mode;
use mcp_hush_tower::frames::Handle;

use super::aside::Aside;
use super::evidence::Evidence;
use super::platform::{Arrival, Standard};
use super::source::Source;

/// What a pipe holds.
const CHUNK_BYTES: usize = 64 * 1024;

/// Returns once the server's stderr has ended, and `aside` is closed and written.
pub(super) fn relay(
    mut server: Source,
    handle: &Handle,
    aside: &Aside,
    evidence: &Evidence,
) -> anyhow::Result<()> {
    let (mut filter, mut chunk, mut cleaned) =
        (TextFilter::throttled(), vec![0; CHUNK_BYTES], Vec::new());
    let write = |text: &[u8]| {
        for part in text.chunks(CHUNK_BYTES) {
            // A closed stderr is no reason to stop the server, so its text is read and let go.
            let _ = Standard::Error.write_all(part);
            aside.note_write();
        }
    };
    loop {
        let arrival = server.read(&mut chunk, filter.deadline());
        handle.with_connection(|engine, connection| {
            let (now, out) = (Instant::now(), &mut cleaned);
            match arrival {
                Arrival::Bytes(count) => filter.push(engine, connection, &chunk[..count], now, out),
                Arrival::Nothing => filter.tick(engine, connection, now, out),
                Arrival::End => filter.finish(engine, connection, now, out),
            }
            match engine.policy().mode() {
                _ if !engine.policy().masks_stderr() => {}
                Mode::Enforce => evidence.stderr(out),
                Mode::Monitor => evidence.stderr(&filter.take_unsent()),
            }
        });
        write(&cleaned);
        cleaned.clear();
        if matches!(arrival, Arrival::End) {
            break;
        }
        if !filter.is_mid_line() {
            write(&aside.take());
        }
    }
    let mut is_mid_line = filter.is_mid_line();
    while let Some(lines) = aside.wait() {
        if std::mem::take(&mut is_mid_line) {
            write(b"\n");
        }
        write(&lines);
    }
    Ok(())
}
