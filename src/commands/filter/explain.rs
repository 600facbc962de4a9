//! Says what fired in which line, for `--explain`.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};

use mcp_hush_core::{Channel, Engine};

use super::cleaner::Progress;
use crate::terminal;

struct Note {
    event: String,
    offset: Option<usize>,
    /// Whether `offset` counts in text, and not in a string of JSON.
    is_in_text: bool,
}

/// The events that have yet to be printed.
pub(super) struct Notes(Receiver<Note>);

impl Notes {
    pub(super) fn listen(engine: &mut Engine) -> Self {
        let (sender, notes) = mpsc::channel();
        engine.on_event(move |event| {
            let is_in_text = event.channel == Channel::Stderr && event.path.is_empty();
            let _ =
                sender.send(Note { event: event.to_string(), offset: event.offset, is_in_text });
        });
        Self(notes)
    }

    pub(super) fn print(&self, path: &Path, progress: &Progress) {
        // A line may have waited for the next ones, and is then masked with them.
        let ends: Vec<_> = memchr::memchr_iter(b'\n', &progress.text).collect();
        for Note { event, mut offset, is_in_text } in self.0.try_iter() {
            let mut line = progress.line;
            if let Some(offset) = offset.as_mut().filter(|_| is_in_text) {
                let before = &ends[..ends.partition_point(|end| end < offset)];
                line = progress.text_line + before.len() as u64;
                *offset =
                    before.last().map_or(progress.text_column + *offset, |end| *offset - end - 1);
            }
            let byte = offset.map(|at| format!(", byte {}", at + 1)).unwrap_or_default();
            terminal::say(format_args!("{}:{line}: {event}{byte}", path.display()));
        }
    }
}
