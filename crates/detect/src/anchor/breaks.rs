//! The line breaks that the anchor pass has seen, so that few lines have to be searched for.

use std::ops::Range;

use crate::text::bytes::{line_end, line_start};
use crate::text::vector::WINDOW;

pub(crate) struct Breaks {
    /// The start of the current window, and a bit for each break in it that no earlier one had.
    window: usize,
    bits: u64,
    /// The start of the line after the latest break of the earlier windows, and of all.
    before_window: usize,
    latest: usize,
}

impl Breaks {
    /// For a text that is read from the line at `start` on.
    #[inline]
    pub(crate) fn new(start: usize) -> Self {
        Self { window: start, bits: 0, before_window: start, latest: start }
    }

    /// Moves on to the window at `window`.
    #[inline(always)]
    pub(crate) fn enter(&mut self, window: usize, bits: u64) {
        let latest = bits.checked_ilog2().map_or(self.latest, |last| window + last as usize + 1);
        *self = Self { window, bits, before_window: self.latest, latest };
    }

    /// Has each line searched for, until the next window is entered.
    pub(crate) fn leave(&mut self) {
        self.before_window = usize::MAX;
    }

    /// The line of `text` that holds `at`, which is in the window or in a run that reaches into it.
    #[inline]
    pub(crate) fn line(&self, text: &[u8], at: usize) -> Range<usize> {
        let bit = at.saturating_sub(self.window);
        if bit >= WINDOW || at < self.before_window {
            return line_start(text, at)..line_end(text, at);
        }
        let start = match (self.bits & ((1 << bit) - 1)).checked_ilog2() {
            Some(before) => self.window + before as usize + 1,
            None => self.before_window,
        };
        match self.bits >> bit {
            0 => start..line_end(text, at),
            after => start..self.window + bit + after.trailing_zeros() as usize,
        }
    }
}
