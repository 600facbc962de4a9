//! What the peers share. Each is a filter from standard input to standard output, which takes
//! frames or, with `--text`, plain lines.

#[path = "../../speed/lines.rs"]
mod lines;
mod rules;

pub use lines::each_line;
pub use rules::RULES;

/// Whether the input is plain lines.
pub fn is_text() -> bool {
    std::env::args().any(|argument| argument == "--text")
}
