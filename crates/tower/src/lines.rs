//! Gathers chunks of a stream into runs of whole lines.

#![cfg_attr(not(feature = "internal"), allow(unreachable_pub))]

use std::{fmt, io};

/// What a pipe holds, so that one read takes all that is waiting.
const READ_BYTES: usize = 64 * 1024;
/// The room once a read has been that large: a busy writer then wakes its reader less often.
const BUSY_BYTES: usize = 4 * READ_BYTES;
/// A buffer that a large frame grew past this is given back once the frame has gone.
const KEPT_BYTES: usize = 1024 * 1024;

/// A line is longer than the policy's `limits.frame_bytes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a frame is longer than {limit} bytes; if it is meant to be, raise limits.frame_bytes")]
#[non_exhaustive]
pub struct FrameTooLong {
    /// The limit that it passed.
    pub limit: usize,
}

impl From<FrameTooLong> for io::Error {
    fn from(error: FrameTooLong) -> Self {
        Self::new(io::ErrorKind::InvalidData, error)
    }
}

/// A buffer to read into, which hands out whole lines without copying them.
#[derive(Default)]
pub struct LineBuffer {
    bytes: Vec<u8>,
    /// The bytes before this have been handed out.
    taken: usize,
    filled: usize,
    is_busy: bool,
    overflow: Option<FrameTooLong>,
}

impl LineBuffer {
    /// Room for the next read, unless a line has been too long.
    pub fn spare(&mut self) -> Result<&mut [u8], FrameTooLong> {
        self.check()?;
        if self.taken > 0 {
            self.bytes.copy_within(self.taken..self.filled, 0);
            (self.taken, self.filled) = (0, self.filled - self.taken);
            if self.bytes.len() > KEPT_BYTES {
                self.bytes.truncate(self.filled + READ_BYTES);
                self.bytes.shrink_to_fit();
            }
        }
        let wanted = self.filled + if self.is_busy { BUSY_BYTES } else { READ_BYTES };
        if self.bytes.len() < wanted {
            self.bytes.resize(wanted, 0);
        }
        Ok(&mut self.bytes[self.filled..])
    }

    /// Takes `count` bytes that were put into [`spare`](Self::spare), and returns the lines that
    /// they complete, up to the first that has more than `limit` bytes.
    pub fn commit(&mut self, count: usize, limit: usize) -> &[u8] {
        let new = self.filled;
        self.filled += count;
        self.is_busy = count >= READ_BYTES;
        let fresh = &self.bytes[new..self.filled];
        if self.filled > limit {
            for end in memchr::memchr_iter(b'\n', fresh).map(|at| new + at).chain([self.filled]) {
                if end - self.taken > limit {
                    self.overflow = Some(FrameTooLong { limit });
                    return &self.bytes[..self.taken];
                }
                self.taken = if end < self.filled { end + 1 } else { self.taken };
            }
        } else if let Some(last) = memchr::memrchr(b'\n', fresh) {
            self.taken = new + last + 1;
        }
        &self.bytes[..self.taken]
    }

    /// Reads once, and returns the lines that this completes, and whether the stream has ended.
    #[cfg(feature = "internal")]
    pub fn read(&mut self, mut source: impl io::Read, limit: usize) -> io::Result<(&[u8], bool)> {
        Ok(match source.read(self.spare()?)? {
            0 => (self.rest(), true),
            count => (self.commit(count, limit), false),
        })
    }

    /// Whether it holds the start of a line.
    #[cfg(feature = "internal")]
    pub fn is_mid_line(&self) -> bool {
        self.taken < self.filled
    }

    /// Fails if a line has been too long.
    pub fn check(&self) -> Result<(), FrameTooLong> {
        self.overflow.map_or(Ok(()), Err)
    }

    /// Takes a last line that has no newline, at the end of the stream.
    pub fn rest(&mut self) -> &[u8] {
        let start = if self.overflow.is_some() { self.filled } else { self.taken };
        self.taken = self.filled;
        &self.bytes[start..self.filled]
    }
}

impl fmt::Debug for LineBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LineBuffer").field("held", &(self.filled - self.taken)).finish()
    }
}
