//! The line loop of every peer. The peers' package compiles this file too.

use std::io::{self, BufRead, BufReader, BufWriter, StdoutLock, Write};

/// What a pipe holds by default, so that one system call empties or fills it.
pub const PIPE_BYTES: usize = 64 * 1024;

/// Where a filter prints.
pub type Output = BufWriter<StdoutLock<'static>>;

/// Runs `filter` on each line of standard input, and ends each result with a newline.
pub fn each_line(mut filter: impl FnMut(&[u8], &mut Output) -> io::Result<()>) -> io::Result<()> {
    let mut input = BufReader::with_capacity(PIPE_BYTES, io::stdin().lock());
    // With room for masks that are longer than what they replace.
    let mut output = BufWriter::with_capacity(2 * PIPE_BYTES, io::stdout().lock());
    // Only a line that is split between reads is copied.
    let mut unfinished = Vec::new();
    while let chunk @ [_, ..] = input.fill_buf()? {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', chunk) {
            if unfinished.is_empty() {
                filter(&chunk[start..end], &mut output)?;
            } else {
                unfinished.extend_from_slice(&chunk[start..end]);
                filter(&unfinished, &mut output)?;
                unfinished.clear();
            }
            output.write_all(b"\n")?;
            start = end + 1;
        }
        unfinished.extend_from_slice(&chunk[start..]);
        let length = chunk.len();
        input.consume(length);
        // Like the sidecar, hold nothing back while waiting for input.
        output.flush()?;
    }
    if !unfinished.is_empty() {
        filter(&unfinished, &mut output)?;
    }
    output.flush()
}
