//! What to call a server that wasn't given a name. Its arguments may hold secrets, so this reads
//! only as far as it understands them.

use std::ffi::OsString;
use std::path::Path;

use mcp_hush_tower::Hush;

use crate::client_config::stem;

/// Programs whose own name says nothing of the server, without a version at the end.
const LAUNCHERS: [&str; 10] =
    ["npx", "bunx", "uvx", "pipx", "uv", "node", "bun", "python", "java", "docker"];
/// Their usual words before the package or the script. None of these takes a value of its own.
const PRELUDE: [&str; 10] =
    ["-y", "--yes", "-q", "--quiet", "-u", "-m", "-jar", "run", "-i", "--rm"];

pub(crate) fn of(command: &[OsString]) -> String {
    let program = command.first().and_then(|program| Path::new(program).file_name());
    let program = program.unwrap_or_default().to_string_lossy();
    let stem = stem(&program).trim_end_matches(|c| matches!(c, '0'..='9' | '.'));
    let is_launcher = LAUNCHERS.contains(&stem);
    let mut arguments = command.iter().skip(1).map(|argument| argument.to_string_lossy());
    let launched = arguments.find(|argument| !PRELUDE.contains(&&**argument));
    let launched = launched.as_deref().filter(|_| is_launcher).map(|word| {
        // A script's folders may name its user. A package's scope doesn't.
        if word.starts_with('@') { word } else { word.rsplit(['/', '\\']).next().unwrap_or(word) }
    });
    let mut names = launched.into_iter().chain([&*program]);
    names.find(|name| is_harmless(name)).unwrap_or("server").to_owned()
}

fn is_harmless(name: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "@/._-:".contains(c);
    if name.is_empty() || name.starts_with('-') || !name.chars().all(is_plain) {
        return false;
    }
    // The default policy, because the one in force may be masking nothing.
    Hush::default().mask(name) == name
}
