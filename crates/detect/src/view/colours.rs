//! A text as a terminal shows it.

use super::copy::View;
use crate::text::escapes::{self, Control};

pub(crate) const ESCAPE: u8 = 0x1b;

/// `text` without its control sequences, and the addresses of its links, one on each line.
pub(crate) fn strip(text: &[u8]) -> (View, View) {
    let (mut shown, mut links, mut copied) = (View::default(), View::default(), 0);
    shown.reserve(text.len());
    for at in memchr::memchr_iter(ESCAPE, text) {
        let Some(control) = escapes::control(text, at).filter(|_| at >= copied) else { continue };
        shown.copy(text, copied..at);
        copied = match control {
            Control::Colour(end) => end,
            Control::Link(address, end) => {
                links.copy(text, address.clone());
                links.replace(address.end..address.end, b"\n");
                end
            }
            Control::Other(end) => {
                shown.replace(at..end, b" ");
                end
            }
        };
    }
    shown.copy(text, copied..text.len());
    (shown, links)
}
