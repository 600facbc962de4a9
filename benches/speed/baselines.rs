//! The two peers that mask nothing, and so show what reading JSON costs by itself.

use std::io::{self, Write};

use crate::lines::Output;

/// Parses a line into a tree and prints the tree.
pub(crate) fn value(line: &[u8], output: &mut Output) -> io::Result<()> {
    let tree: serde_json::Value = serde_json::from_slice(line)?;
    Ok(serde_json::to_writer(output, &tree)?)
}

/// Checks that a line is JSON and passes it on.
pub(crate) fn relay(line: &[u8], output: &mut Output) -> io::Result<()> {
    serde_json::from_slice::<serde::de::IgnoredAny>(line)?;
    output.write_all(line)
}
