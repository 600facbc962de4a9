//! Runs of frames: the types that can hold one, and changing one line by line.

#![cfg_attr(not(feature = "internal"), allow(unreachable_pub))]

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use bytes::Bytes;
use mcp_hush_core::Verdict;

/// More than one read brings. A longer run is one huge frame, which may well be cut.
const MOST_RESERVED: usize = 512 * 1024;

/// Whole JSON-RPC frames, one on each line. The last needs no newline.
pub trait Frames: AsRef<[u8]> {
    /// Holds a run that the layer has changed.
    fn from_bytes(bytes: Vec<u8>) -> Self;
}

impl Frames for Vec<u8> {
    fn from_bytes(bytes: Vec<u8>) -> Self {
        bytes
    }
}

impl Frames for Bytes {
    fn from_bytes(bytes: Vec<u8>) -> Self {
        bytes.into()
    }
}

impl Frames for Cow<'_, [u8]> {
    fn from_bytes(bytes: Vec<u8>) -> Self {
        bytes.into()
    }
}

impl Frames for String {
    fn from_bytes(bytes: Vec<u8>) -> Self {
        Self::from_utf8(bytes)
            .unwrap_or_else(|error| Self::from_utf8_lossy(error.as_bytes()).into())
    }
}

/// Goes through a run line by line, and copies it only once something changes.
pub struct Rewriter<'a> {
    run: &'a [u8],
    /// Where the current line starts, and where the next does.
    line: usize,
    next: usize,
    /// The changed run, and how much of the original it stands for.
    changed: Option<(Vec<u8>, usize)>,
}

impl<'a> Rewriter<'a> {
    /// Starts before the first line.
    pub fn new(run: &'a [u8]) -> Self {
        Self { run, line: 0, next: 0, changed: None }
    }

    /// The next line, without its newline.
    #[inline]
    pub fn next_line(&mut self) -> Option<&'a [u8]> {
        self.line = self.next;
        let rest = self.run.get(self.line..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        self.next = self.run.len().min(self.line + length + 1);
        Some(&rest[..length])
    }

    /// The output, up to the current line.
    fn output(&mut self, resume: usize) -> &mut Vec<u8> {
        let room = self.run.len().min(MOST_RESERVED) + 1024;
        let (out, copied) = self.changed.get_or_insert_with(|| (Vec::with_capacity(room), 0));
        out.extend_from_slice(&self.run[*copied..self.line]);
        *copied = resume;
        out
    }

    /// Moves whole lines in front of the current one, or to the end once all have been read.
    #[inline]
    pub fn insert(&mut self, lines: &mut Vec<u8>) {
        if !lines.is_empty() {
            let out = self.output(self.line);
            out.extend(out.last().is_some_and(|last| *last != b'\n').then_some(b'\n'));
            out.append(lines);
        }
    }

    /// Keeps, replaces or removes the current line.
    #[inline]
    pub fn apply(&mut self, verdict: &Verdict) {
        match verdict {
            Verdict::Forward => {}
            Verdict::Replace(line) => {
                let has_newline = self.run[..self.next].ends_with(b"\n");
                self.output(self.next - usize::from(has_newline)).extend_from_slice(line);
            }
            Verdict::Drop(_) => drop(self.remove()),
        }
    }

    /// Takes the current line out, and returns where it was, with its newline.
    #[inline]
    pub fn remove(&mut self) -> Range<usize> {
        self.output(self.next);
        self.line..self.next
    }

    /// The changed run, if anything changed.
    pub fn finish(self) -> Option<Vec<u8>> {
        let (mut out, copied) = self.changed?;
        out.extend_from_slice(&self.run[copied..]);
        Some(out)
    }
}

impl fmt::Debug for Rewriter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rewriter").finish_non_exhaustive()
    }
}
