//! Output that isn't JSON-RPC. It would break the client, so it moves to standard error.

use std::time::Instant;

use super::outlet::Hint;
use super::{Connection, Outlet, Position, Verdict};
use crate::engine::Engine;
use crate::event::{Change, Channel, Reason};
use crate::text::{Input, Reader};

impl Connection {
    /// Notes a stray line, for [`move_stray_lines`](Self::move_stray_lines).
    pub(super) fn stray(&self, engine: &Engine, outlet: &mut Outlet, line: &[u8]) -> Verdict {
        // A blank line counts only as a part of other text.
        let is_blank = line.trim_ascii().is_empty();
        if self.position != Position::Capture && (!is_blank || outlet.follows_stray) {
            outlet.stray_lines.extend_from_slice(line);
            outlet.stray_lines.push(b'\n');
            outlet.follows_stray = true;
            if !is_blank {
                engine.report(Channel::Stray, Change::Dropped(Reason::NotAFrame));
            }
        }
        Verdict::Drop(Reason::NotAFrame)
    }

    /// Cleans the lines that have been noted, as any text is.
    #[inline(never)]
    pub(super) fn move_stray_lines(&mut self, engine: &Engine, outlet: &mut Outlet, now: Instant) {
        let lines = std::mem::take(&mut outlet.stray_lines);
        outlet.stray.get_or_insert_with(|| Box::new(Reader::new(Channel::Stray)));
        self.read_stray(engine, outlet, Input::Chunk(&lines, now));
        if engine.enforces() && memchr::memmem::find(&lines, br#""jsonrpc""#).is_some() {
            let starts_as_frame = lines.trim_ascii_start().starts_with(b"{");
            outlet.hint(
                engine,
                if starts_as_frame { Hint::BrokenFrame } else { Hint::TextBeforeFrame },
            );
        }
    }

    #[inline]
    pub(super) fn read_stray(&mut self, engine: &Engine, outlet: &mut Outlet, input: Input<'_>) {
        if let Some(reader) = &mut outlet.stray {
            let before = outlet.stderr.len();
            reader.read(engine, &mut self.learned, input, &mut outlet.stderr);
            // In monitor mode the lines stay on stdout.
            outlet.stderr.truncate(if engine.enforces() { usize::MAX } else { before });
        }
    }
}
