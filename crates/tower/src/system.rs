//! The files and the environment of this process.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use mcp_hush_core::{Engine, Sources};

/// A larger file is no file of settings.
const SETTINGS_BYTES: u64 = 1 << 20;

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

    fn home(&self) -> Option<PathBuf> {
        env::home_dir()
    }
}

impl System {
    /// Teaches `engine` the secrets in this process's environment, on its command line, and in the
    /// files that those name.
    pub(crate) fn teach_secrets(self, engine: &mut Engine) {
        let bytes = OsString::into_encoded_bytes;
        let variables: Vec<_> =
            env::vars_os().map(|(name, value)| (bytes(name), bytes(value))).collect();
        for (name, value) in &variables {
            engine.learn_variable(&String::from_utf8_lossy(name), value);
        }
        let arguments: Vec<_> = env::args_os().map(bytes).collect();
        engine.learn_arguments(&arguments);
        engine.learn_files(&variables, &arguments, |path| self.read_settings(path));
    }

    /// No shell reads the arguments in a client's configuration, so a `~` arrives as it is.
    pub(crate) fn expand_home(self, path: &Path) -> PathBuf {
        match (path.strip_prefix("~"), self.home()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => path.into(),
        }
    }

    /// The bytes of a small regular file. Opening a pipe would hang, or take what the server is to
    /// read, and on macOS so would opening `/dev/stdin` where that is a file.
    fn read_settings(self, path: &Path) -> Option<Vec<u8>> {
        let path = &self.expand_home(path);
        let is_descriptor = path.starts_with("/dev/stdin") || path.starts_with("/dev/fd");
        let is_safe = |file: fs::Metadata| file.is_file() && file.len() <= SETTINGS_BYTES;
        (!is_descriptor && fs::metadata(path).is_ok_and(is_safe)).then(|| fs::read(path).ok())?
    }
}
