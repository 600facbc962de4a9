//! The statuses of mcp-hush's own. A failed check is [`std::process::ExitCode::FAILURE`].

/// mcp-hush itself had to end the server.
pub(crate) const ABORTED: i32 = 1;
/// A wrong call or an unusable file.
pub(crate) const UNUSABLE: u8 = 2;
/// What a shell gives for a command that it can't run, and for one that it can't find.
pub(crate) const NOT_RUNNABLE: i32 = 126;
pub(crate) const NOT_FOUND: i32 = 127;
