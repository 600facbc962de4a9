//! The event-stream format of the WHATWG HTML standard: finding events, and rewriting them.

use std::borrow::Cow;

use mcp_hush_core::Verdict;

use super::reply::Reply;
use crate::FrameTooLong;

const BOM: &[u8] = "\u{feff}".as_bytes();
/// What an event may hold beside its data, which `limits.frame_bytes` is about.
const FIELD_BYTES: usize = 16 * 1024;
/// What most events do hold beside it.
const FIELD_ROOM: usize = 64;
/// The most that is reserved for what a chunk holds beyond the current line.
const SPARE_BYTES: usize = 768;

/// Cleans a stream event by event. How it is cut into chunks makes no difference to the output.
#[derive(Default)]
pub(super) struct Filter {
    /// The event so far, as it was written.
    held: Vec<u8>,
    /// Where its unfinished line starts.
    line: usize,
    /// A CR ends a line at once, so an LF that follows has to catch up with it.
    after_cr: Option<Destination>,
    is_past_first_line: bool,
    /// What may be sent. It never ends inside an event, so a notice can always follow.
    pub(super) out: Vec<u8>,
}

/// Where a line's ending was put.
#[derive(Clone, Copy)]
enum Destination {
    Held,
    Out,
    Nowhere,
}

impl Filter {
    pub(super) fn push(&mut self, mut chunk: &[u8], reply: &mut Reply) -> Result<(), FrameTooLong> {
        let limit = reply.frame_bytes();
        while let Some(&first) = chunk.first() {
            if let (Some(destination), b'\n') = (self.after_cr.take(), first) {
                match destination {
                    Destination::Held => {
                        self.held.push(first);
                        self.line += 1;
                    }
                    Destination::Out => self.out.push(first),
                    Destination::Nowhere => {}
                }
                chunk = &chunk[1..];
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', chunk);
            let (piece, rest) = chunk.split_at(end.map_or(chunk.len(), |end| end + 1));
            if self.held.len() + piece.len() > limit.saturating_add(FIELD_BYTES) {
                return Err(FrameTooLong { limit });
            }
            if self.held.is_empty() {
                // Room for the lines that follow, and for the next events if this becomes `out`.
                self.held.reserve(piece.len() + rest.len().min(SPARE_BYTES) + FIELD_ROOM);
            }
            self.held.extend_from_slice(piece);
            if end.is_some() {
                let destination = self.end_line(reply, limit)?;
                self.after_cr = piece.ends_with(b"\r").then_some(destination);
            }
            chunk = rest;
        }
        Ok(())
    }

    /// Ends the stream. Some clients deliver an unfinished last event, so it is cleaned too.
    pub(super) fn finish(&mut self, reply: &mut Reply) -> Result<(), FrameTooLong> {
        if self.held.is_empty() {
            return Ok(());
        }
        self.pass_bom();
        self.end_event(reply, reply.frame_bytes(), false).map(drop)
    }

    /// Sends the notice of suppressed logs, if there are any.
    pub(super) fn flush(&mut self, reply: &mut Reply) {
        reply.flush();
        self.add_notices(reply);
    }

    fn pass_bom(&mut self) {
        if !std::mem::replace(&mut self.is_past_first_line, true) && self.held.starts_with(BOM) {
            self.out.extend(self.held.drain(..BOM.len()));
        }
    }

    fn end_line(&mut self, reply: &mut Reply, limit: usize) -> Result<Destination, FrameTooLong> {
        self.pass_bom();
        let line = &self.held[self.line..self.held.len() - 1];
        if line.is_empty() {
            return self.end_event(reply, limit, true);
        }
        // Keep-alives and retries take effect without a blank line, so they don't wait for one.
        if self.line == 0 && matches!(field(line).0, b"" | b"retry") {
            self.out.append(&mut self.held);
            return Ok(Destination::Out);
        }
        self.line = self.held.len();
        Ok(Destination::Held)
    }

    fn end_event(
        &mut self,
        reply: &mut Reply,
        limit: usize,
        is_finished: bool,
    ) -> Result<Destination, FrameTooLong> {
        let mut event = std::mem::take(&mut self.held);
        self.line = 0;
        let (kind, data) = read(&event);
        if data.len() > limit {
            return Err(FrameTooLong { limit });
        }
        let verdict = reply.event(kind, &data);
        if !is_finished {
            reply.flush();
        }
        self.add_notices(reply);
        let start = self.out.len();
        match verdict {
            Verdict::Forward if self.out.is_empty() => self.out = event,
            Verdict::Forward => self.out.append(&mut event),
            Verdict::Replace(ref frame) => {
                self.out.reserve(frame.len() + (event.capacity() - event.len()).min(SPARE_BYTES));
                rewrite(&event, Some(frame), &mut self.out);
            }
            Verdict::Drop(_) => rewrite(&event, None, &mut self.out),
        }
        if verdict == Verdict::Forward {
            return Ok(Destination::Out);
        }
        if is_finished && self.out.len() > start {
            self.out.push(b'\n');
        }
        Ok(Destination::Nowhere)
    }

    fn add_notices(&mut self, reply: &mut Reply) {
        for notice in reply.notices().split(|byte| *byte == b'\n').filter(|it| !it.is_empty()) {
            write_data(notice, &mut self.out);
            self.out.push(b'\n');
        }
    }
}

/// The lines that aren't empty, without their endings.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let ends = memchr::memchr2_iter(b'\n', b'\r', text).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
        .filter(|line| !line.is_empty())
}

/// A line's name and value. A comment's name is empty.
fn field(line: &[u8]) -> (&[u8], &[u8]) {
    let Some(colon) = memchr::memchr(b':', line) else { return (line, b"") };
    let value = &line[colon + 1..];
    (&line[..colon], value.strip_prefix(b" ").unwrap_or(value))
}

/// An event's type and its data.
fn read(event: &[u8]) -> (&[u8], Cow<'_, [u8]>) {
    let (mut kind, mut data) = (&b""[..], None::<Cow<'_, [u8]>>);
    for (name, value) in lines(event).map(field) {
        match (name, &mut data) {
            (b"data", None) => data = Some(value.into()),
            (b"data", Some(data)) => {
                data.to_mut().push(b'\n');
                data.to_mut().extend_from_slice(value);
            }
            (b"event", _) => kind = value,
            _ => {}
        }
    }
    (kind, data.unwrap_or_default())
}

/// Writes an event's lines with other data. With none it is no event, but still sets the last id.
fn rewrite(event: &[u8], frame: Option<&[u8]>, out: &mut Vec<u8>) {
    let mut unwritten = frame;
    for line in lines(event) {
        match field(line).0 {
            b"data" => unwritten.take().into_iter().for_each(|frame| write_data(frame, out)),
            b"event" if frame.is_none() => {}
            _ => {
                out.extend_from_slice(line);
                out.push(b'\n');
            }
        }
    }
}

fn write_data(frame: &[u8], out: &mut Vec<u8>) {
    for line in lines(frame) {
        out.extend_from_slice(b"data: ");
        out.extend_from_slice(line);
        out.push(b'\n');
    }
}
