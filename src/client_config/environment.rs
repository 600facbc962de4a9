//! Loads a policy as a sidecar that a client starts would.

use std::io;
use std::path::{Path, PathBuf};

use mcp_hush_core::Sources;
use mcp_hush_tower::System;

/// This machine's files, and variables that only the client will know.
pub(crate) struct ClientEnvironment;

impl Sources for ClientEnvironment {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        System.read(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        System.identity(path)
    }

    fn variable(&self, _: &str) -> Option<Vec<u8>> {
        Some(b"a stand-in that is never used to hash anything".to_vec())
    }

    fn home(&self) -> Option<PathBuf> {
        System.home()
    }
}
