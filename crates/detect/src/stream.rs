//! Scans text that arrives in arbitrary chunks.

use std::fmt;

use crate::finding::{Basis, Finding};
use crate::lexicon::prose::SURE_SCHEMES;
use crate::pass::{Context, Part};
use crate::registry::DetectorId;
use crate::scanner::Scanner;
use crate::search::Search;
use crate::syntax::wrapped::MESSAGE_BYTES;
use crate::text::bytes::{line_end, line_start, run_end, run_start};

/// How much text may be held back for a verdict that later lines will give.
const HELD_BYTES: usize = 64 << 10;

/// A line that grows past this is released in parts.
const LINE_BYTES: usize = 1 << 20;

/// What is kept back of such a line, since a secret may be starting there, and how much of what
/// went before is read again with it.
const KEPT_BYTES: usize = 4 << 10;

/// The start of a known value that is shorter than this gives nothing away.
const SHORTEST_HELD: usize = 3;

/// What the rest of a token might look like, in each letter case and with a URL's host after it.
const CONTINUATIONS: [&[u8]; 2] = [
    b"7F3C9E1B5D2A8E4C6B0F9D3A7E1C5B2F8A4D6E0C9B3F7A1E5D2C8B4A6F0E9D3C7B1A5F2E8D4C@h",
    b"7f3c9e1b5d2a8e4c6b0f9d3a7e1c5b2f8a4d6e0c9b3f7a1e5d2c8b4a6f0e9d3c7b1a5f2e8d4c@h",
];

/// What is known about the text to come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// More is on its way. Whole lines are released, unless a later one may change the verdict.
    Going,
    /// The same, but what is held has waited long enough. It is released, less its last word.
    Overdue,
    /// Nothing has come for a while. All is released, except a last word that begins a secret.
    Paused,
    /// Nothing more will come. All is released.
    Ended,
}

/// A piece of the text that is safe to release.
#[derive(Debug)]
pub struct Piece<'a> {
    /// The pieces add up to the input.
    pub text: &'a [u8],
    /// With offsets into the piece. They may overlap: see [`resolve`](crate::resolve()).
    pub findings: &'a mut Vec<Finding>,
}

/// Cuts a stream into pieces that are safe to release, and finds what is in them.
#[derive(Default)]
pub struct TextStream {
    /// The last lines that were released, then what is held.
    buffer: Vec<u8>,
    released: usize,
    /// The start of the first line that hasn't been read. `context` is the state there.
    scanned: usize,
    /// Up to here the unread line has no line break.
    searched: usize,
    context: Context,
    /// From where on a later line may add findings.
    held: Option<usize>,
    /// The findings that reach past what was released.
    pending: Vec<Finding>,
    /// Whether the last piece ended in a list, an object or an echo that is masked as one.
    is_in_whole: bool,
    /// A finding that was too long to hold, and whether it ends with its word or its line.
    overflow: Option<(Finding, bool)>,
    findings: Vec<Finding>,
}

impl TextStream {
    /// Takes the next chunk. Call [`next`](Self::next) after it.
    pub fn push(&mut self, bytes: &[u8]) {
        self.forget_released();
        self.buffer.extend_from_slice(bytes);
    }

    /// Whether some of the text hasn't been released.
    pub fn is_holding(&self) -> bool {
        self.held_bytes() > 0
    }

    /// How much of the text hasn't been released.
    pub fn held_bytes(&self) -> usize {
        self.buffer.len() - self.released
    }

    /// Whether what is held is whole lines that are unlikely to go on. If they do, the rest comes
    /// at once, so a moment's wait will do.
    pub fn holds_briefly(&self) -> bool {
        self.scanned == self.buffer.len() && self.context.holds_briefly()
    }

    /// The next piece that can be released, if there is one.
    pub fn next(
        &mut self,
        scanner: &Scanner,
        search: &Search<'_>,
        flow: Flow,
    ) -> Option<Piece<'_>> {
        self.read_lines(scanner, search, flow);
        let mut end = self.held.map_or(self.scanned, |held| line_start(&self.buffer, held));
        if self.buffer.len() - self.scanned > LINE_BYTES {
            end = self.cut_long_line(scanner, search);
        } else if flow != Flow::Going && self.scanned < self.buffer.len() && self.is_holding() {
            end = self.read_unfinished_line(scanner, search, flow);
        }
        if flow == Flow::Ended {
            (self.context, self.overflow) = Default::default();
        }
        self.release(end)
    }

    /// Reads the lines that have become whole.
    fn read_lines(&mut self, scanner: &Scanner, search: &Search<'_>, flow: Flow) {
        // A carriage return may be half of a line break.
        let waits = flow == Flow::Going && self.buffer.ends_with(b"\r");
        let sure = (self.buffer.len() - usize::from(waits)).max(self.searched);
        let last = memchr::memrchr2(b'\n', b'\r', &self.buffer[self.searched..sure]);
        let end = if flow == Flow::Ended {
            sure
        } else {
            last.map_or(self.scanned, |last| self.searched + last + 1)
        };
        self.searched = sure;
        let is_long = self.buffer.len() - self.scanned > LINE_BYTES
            || self
                .held
                .is_some_and(|held| end - held > HELD_BYTES && self.released + HELD_BYTES < end);
        let may_wait = flow == Flow::Going && !is_long;
        if end > self.scanned || !may_wait && self.held.is_some() {
            self.continue_overflow();
            let part = Part { text: &self.buffer[..end], start: self.scanned, may_wait };
            self.held = scanner.read(&mut self.context, part, search, &mut self.pending);
            self.scanned = end;
        }
    }

    /// Reads the line that has no end yet, followed by `more`, and leaves the state as it was.
    fn try_reading(
        &self,
        scanner: &Scanner,
        search: &Search<'_>,
        more: &[u8],
    ) -> (Vec<Finding>, Context) {
        let (text, mut context, mut found) =
            ([&self.buffer[..], more].concat(), self.context.clone(), Vec::new());
        scanner.read(
            &mut context,
            Part { text: &text, start: self.scanned, may_wait: false },
            search,
            &mut found,
        );
        (found, context)
    }

    /// Returns how much of the line that has no end yet can be shown.
    fn read_unfinished_line(
        &mut self,
        scanner: &Scanner,
        search: &Search<'_>,
        flow: Flow,
    ) -> usize {
        self.continue_overflow();
        self.pending.extend(self.try_reading(scanner, search, b"").0);
        let length = self.buffer.len();
        let word =
            run_start(&self.buffer, length, |byte| !byte.is_ascii_whitespace()).max(self.scanned);
        if flow == Flow::Overdue {
            return word;
        }
        let lead = self.buffer[..word].trim_ascii_end();
        let follows_scheme = SURE_SCHEMES.ends(lead);
        // A value waits if it would be masked were it to go on.
        let would_be_masked = CONTINUATIONS
            .iter()
            .flat_map(|more| self.try_reading(scanner, search, more).0)
            .filter(|found| {
                let is_sure =
                    matches!(found.basis, Basis::Shape | Basis::PasswordName | Basis::SecretName)
                        || follows_scheme
                        || found.name().is_some()
                            && self.buffer[word..found.start.clamp(word, length)].ends_with(b"=");
                found.is_credential() && is_sure && found.start < length && found.end > length
            });
        let starts = (word..length.saturating_sub(SHORTEST_HELD - 1))
            .filter(|&at| at == word || !self.buffer[at - 1].is_ascii_alphanumeric());
        let known = starts
            .rev()
            .take(MESSAGE_BYTES / 64)
            .filter(|&at| search.known.iter().any(|known| known.begins_with(&self.buffer[at..])));
        // So does a colour code or a character that is only half there.
        let code = memchr::memrchr(0x1b, &self.buffer[word..])
            .map(|at| word + at)
            .filter(|&at| crate::text::escapes::control(&self.buffer, at).is_none());
        would_be_masked.map(|found| found.start).chain(known).chain(code).min().unwrap_or(length)
    }

    /// Treats a line that is too long to hold as if it ended shortly before the end of the buffer.
    /// Returns that place.
    fn cut_long_line(&mut self, scanner: &Scanner, search: &Search<'_>) -> usize {
        self.continue_overflow();
        let (found, context) = self.try_reading(scanner, search, b"");
        let length = self.buffer.len();
        let open = found
            .iter()
            .filter(|found| found.end >= length && found.start < length - KEPT_BYTES)
            .min_by_key(|found| found.start);
        if let Some(&open) = open {
            let is_word = !open.is_structure
                && !self.buffer[open.range()].contains(&b' ')
                && !self.buffer[..open.start].ends_with(b"\"");
            self.overflow = Some((open, is_word));
        } else if context.suspended.forms.iter().any(|form| form.has_open_name()) {
            self.overflow =
                Some((Finding::new(length..length, DetectorId::SECRET, Basis::Unread), false));
        }
        self.pending.extend(found);
        // A finding is released whole if it can be.
        let mut end = length - KEPT_BYTES;
        end = self
            .pending
            .iter()
            .filter(|found| found.start < end)
            .fold(end, |end, found| end.max(found.end));
        if self.overflow.is_some() {
            end = length;
            self.scanned = length;
        } else {
            self.scanned = end - KEPT_BYTES;
        }
        self.pending.retain(|found| found.start < end);
        self.context = Context::default();
        end
    }

    /// Masks the rest of a value that was too long to hold, as far as it has come.
    fn continue_overflow(&mut self) {
        let Some((found, is_word)) = self.overflow.take() else { return };
        let start = self.released.max(self.scanned);
        let end = match is_word {
            true => run_end(&self.buffer, start, |byte| {
                !byte.is_ascii_whitespace() && !b"\"'".contains(&byte)
            }),
            false => line_end(&self.buffer, start),
        };
        self.pending.push(found.at(start..end));
        self.overflow = (end == self.buffer.len()).then_some((found, is_word));
    }

    fn release(&mut self, end: usize) -> Option<Piece<'_>> {
        let piece = self.released..end;
        if piece.is_empty() {
            return None;
        }
        self.findings.clear();
        let was_in_whole = std::mem::take(&mut self.is_in_whole);
        for found in &self.pending {
            let is_whole = found.is_whole();
            let Some(mut part) = found.within(&piece) else { continue };
            // A list that is still open ends with the words of the last line.
            self.is_in_whole |= is_whole && self.buffer[part.end..end].trim_ascii().is_empty();
            part.is_rest = is_whole && was_in_whole && found.start < piece.start;
            (part.start, part.end) = (part.start - piece.start, part.end - piece.start);
            self.findings.push(part);
        }
        self.pending.retain(|found| found.end > end);
        self.released = end;
        Some(Piece { text: &self.buffer[piece], findings: &mut self.findings })
    }

    /// Keeps of the released text only as much as a wrapped message takes.
    fn forget_released(&mut self) {
        let done = self.released.min(self.scanned);
        if done < 2 * MESSAGE_BYTES {
            return;
        }
        let count = line_start(&self.buffer, done - MESSAGE_BYTES).max(done - 2 * MESSAGE_BYTES);
        self.buffer.drain(..count);
        for place in [&mut self.released, &mut self.scanned, &mut self.searched]
            .into_iter()
            .chain(&mut self.held)
        {
            *place = place.saturating_sub(count);
        }
        for found in &mut self.pending {
            *found = found.shifted_back(count);
        }
    }
}

impl fmt::Debug for TextStream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("TextStream")
            .field("held", &self.held_bytes())
            .finish_non_exhaustive()
    }
}
