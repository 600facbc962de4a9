//! The files and the environment of this process.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use mcp_hush_core::{Engine, Sources};

/// Lets a [`Policy`](crate::Policy) read this process's files and environment.
#[derive(Clone, Copy, Debug, Default)]
pub struct System;

impl Sources for System {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| path.into())
    }

    fn variable(&self, name: &str) -> Option<Vec<u8>> {
        env::var_os(name).map(OsString::into_encoded_bytes)
    }
}

impl System {
    /// Teaches `engine` the secrets in this process's environment and on its command line.
    pub(crate) fn teach_secrets(self, engine: &mut Engine) {
        for (name, value) in env::vars_os() {
            engine.learn_variable(&name.to_string_lossy(), value.as_encoded_bytes());
        }
        let arguments: Vec<Vec<u8>> = env::args_os().map(OsString::into_encoded_bytes).collect();
        engine.learn_arguments(&arguments);
    }
}
