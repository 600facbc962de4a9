//! What people read: messages, styles, and text from elsewhere made harmless.
//!
//! Styled output goes through `anstream`, which removes the styles unless it writes to a terminal.

use std::fmt::{self, Display};
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const WARN: Style = AnsiColor::Yellow.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();

/// Writes one of mcp-hush's own messages to standard error. It blocks if nobody reads that.
pub(crate) fn say(message: impl Display) {
    let lines: Vec<String> = message.to_string().lines().map(printable).collect();
    // There is nowhere left to report a failure to write here.
    let _ = io::stderr().write_all(format!("mcp-hush: {}\n", lines.join("\n")).as_bytes());
}

/// Whether an error only means that the other end of a stream has been closed.
pub(crate) fn is_closed_pipe(error: &io::Error) -> bool {
    /// Windows' `ERROR_PIPE_NOT_CONNECTED`, which has no `ErrorKind`.
    const NOT_CONNECTED: i32 = 233;
    error.kind() == io::ErrorKind::BrokenPipe
        || (cfg!(windows) && error.raw_os_error() == Some(NOT_CONNECTED))
}

/// How far a line of a command's result should reassure.
#[derive(Clone, Copy)]
pub(crate) enum Tone {
    Good,
    Caution,
    Bad,
}

impl Display for Tone {
    /// The word that starts such a line, always four columns wide.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (style, word) = match self {
            Self::Good => (GOOD, "ok"),
            Self::Caution => (WARN, "note"),
            Self::Bad => (BAD, "FAIL"),
        };
        write!(f, "{style}{word:<4}{style:#}")
    }
}

/// Spells out the characters by which text could move the cursor, forge a line or reorder one.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let steers = matches!(
            c,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        );
        if c.is_control() || steers {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::printable;

    #[test]
    fn steering_characters_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\r\n\u{9b}\u{202e}é"), r"a\u{1b}[2J\r\n\u{9b}\u{202e}é");
    }
}
