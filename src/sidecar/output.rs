//! From the server's stdout to the client, through the frame layer.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Write};

use anyhow::Context;
use futures_executor::block_on;
use mcp_hush_tower::LineBuffer;
use mcp_hush_tower::frames::{ConnectionLayer, Handle};
use tower::{Layer, ServiceExt, service_fn};

use super::silence::Silence;
use crate::guard::source::Source;
use crate::platform::{Received, Standard};

/// A run this long shows a busy server. Only then are the pipes widened, since the system limits
/// what a user's pipes may hold in all.
const BUSY_BYTES: usize = 32 * 1024;

/// Returns when the server's output ends or the client stops taking it. In that case the server
/// finds its stdout closed, as it would unwrapped.
pub(super) fn relay(
    mut server: Source,
    layer: &ConnectionLayer,
    handle: &Handle,
    silence: &Silence,
) -> anyhow::Result<()> {
    let write = |run: Cow<'_, [u8]>| std::future::ready(Standard::Output.write_all(&run));
    let mut service = layer.layer(service_fn(write));
    let mut send =
        |run: &[u8]| -> io::Result<()> { block_on((&mut service).oneshot(run.into())).map(drop) };
    let (mut lines, mut is_widened) = (LineBuffer::default(), false);
    loop {
        // Whatever one read brings is one write: a batch under load, and no waiting otherwise.
        let run = match server.read(lines.spare()?, handle.deadline()) {
            Received::Bytes(count) => lines.commit(count, handle.frame_bytes()),
            Received::Nothing => &[],
            Received::End => break,
        };
        silence.note_output(run);
        if run.len() >= BUSY_BYTES && !std::mem::replace(&mut is_widened, true) {
            server.widen();
            Standard::Output.widen();
        }
        if let Err(error) = send(run) {
            return unless_client_left(error);
        }
    }
    handle.close();
    send(lines.rest()).or_else(unless_client_left)
}

/// A client may stop listening. Any other failure, such as a full disk, has lost frames.
fn unless_client_left(error: io::Error) -> anyhow::Result<()> {
    let is_closed = matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset);
    if is_closed || Standard::Output.has_hung_up() {
        return Ok(());
    }
    Err(error).context("can't write to stdout")
}
