//! The writer for `tracing-subscriber`. Made by [`Hush::writer`].

use std::fmt;
use std::io::{self, Write};

use tracing_core::Metadata;
use tracing_subscriber::fmt::MakeWriter;

use crate::Hush;

impl Hush {
    /// Cleans each event that `tracing-subscriber` writes, as [`mask`](Self::mask) would.
    ///
    /// ```
    /// let hush = mcp_hush_tower::Hush::default();
    /// tracing_subscriber::fmt().with_writer(hush.writer(std::io::stderr)).init();
    ///
    /// tracing::info!(password = "tulip-42", "signing in"); // password="[REDACTED:secret]"
    /// ```
    pub fn writer<M: for<'a> MakeWriter<'a>>(&self, inner: M) -> MakeHushWriter<M> {
        // From now on requests are learned as they come, so that they are known after their reply.
        self.with_shared_connection(|_, _| ());
        MakeHushWriter { hush: self.clone(), inner }
    }
}

/// A [`MakeWriter`] that cleans what goes to another.
#[derive(Clone, Debug)]
pub struct MakeHushWriter<M> {
    hush: Hush,
    inner: M,
}

impl<'a, M: MakeWriter<'a>> MakeWriter<'a> for MakeHushWriter<M> {
    type Writer = HushWriter<'a, M::Writer>;

    fn make_writer(&'a self) -> Self::Writer {
        HushWriter { hush: &self.hush, inner: self.inner.make_writer(), held: Vec::new() }
    }

    fn make_writer_for(&'a self, metadata: &Metadata<'_>) -> Self::Writer {
        HushWriter {
            hush: &self.hush,
            inner: self.inner.make_writer_for(metadata),
            held: Vec::new(),
        }
    }
}

/// The writer for one event. A secret may be split over writes, so it holds the text: a flush passes
/// on the whole lines, and dropping it the rest.
pub struct HushWriter<'a, W: Write> {
    hush: &'a Hush,
    inner: W,
    held: Vec<u8>,
}

impl<W: Write> HushWriter<'_, W> {
    fn pass(&mut self, bytes: usize) -> io::Result<()> {
        let cleaned = self.hush.mask_bytes(self.held.drain(..bytes).as_slice());
        self.inner.write_all(&cleaned)
    }
}

impl<W: Write> Write for HushWriter<'_, W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.held.write(text)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass(memchr::memrchr(b'\n', &self.held).map_or(0, |last| last + 1))?;
        self.inner.flush()
    }
}

impl<W: Write> Drop for HushWriter<'_, W> {
    fn drop(&mut self) {
        // A log that can't be written has nowhere to say so.
        let _ = self.pass(self.held.len());
    }
}

impl<W: Write> fmt::Debug for HushWriter<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HushWriter").finish_non_exhaustive()
    }
}
