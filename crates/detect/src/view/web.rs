//! Gathers the escapes of URLs and of HTML that stand close together, to decode them in one copy.

use std::ops::Range;

use super::copy::View;
use super::escaped;
use crate::text::bytes::{run_end, run_start};
use crate::text::escapes;

/// How far from an escape a name may stand and still be read with it.
const REACH: usize = 96;

/// The stretch that holds the latest escapes.
#[derive(Default)]
pub(crate) struct WebEscapes(Option<Range<usize>>);

impl WebEscapes {
    /// Notes the escape at `at`, if there is one. If it is far from the earlier ones, or on another
    /// of lines that `are_separate`, returns their copy.
    pub(crate) fn add(&mut self, text: &[u8], at: usize, are_separate: bool) -> Option<View> {
        let escape = escapes::web(text, at)?;
        let is_near = |stretch: &&mut Range<usize>| {
            // Entities and percent signs arrive a little out of order.
            let between = text.get(stretch.end..at).or(text.get(at..stretch.start));
            let between = between.unwrap_or_default();
            (between.len() <= 2 * REACH || !between.contains(&b' '))
                && !(are_separate && between.contains(&b'\n'))
        };
        if let Some(stretch) = self.0.as_mut().filter(is_near) {
            *stretch = stretch.start.min(at)..stretch.end.max(escape.end);
            return None;
        }
        self.0.replace(at..escape.end).map(|earlier| decode(text, earlier))
    }

    /// The copy for the latest escapes, if there are any.
    #[inline]
    pub(crate) fn finish(&mut self, text: &[u8]) -> Option<View> {
        self.0.take().map(|stretch| decode(text, stretch))
    }
}

/// The whole words around `stretch`, with their escapes undone.
#[inline(never)]
fn decode(text: &[u8], stretch: Range<usize>) -> View {
    let (from, to) = (stretch.start.saturating_sub(REACH), text.len().min(stretch.end + REACH));
    let (is_in_line, is_in_word) = (|byte| byte != b'\n' && byte != b'\r', |byte| byte > b' ');
    let start = from + run_start(&text[from..], stretch.start - from, is_in_line);
    let end = run_end(&text[..to], stretch.end, is_in_line);
    escaped::web(text, run_start(text, start, is_in_word)..run_end(text, end, is_in_word))
}
