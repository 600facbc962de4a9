//! Runs the binary in a scratch folder.

use std::ffi::OsStr;
use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub(crate) const HUSH: &str = env!("CARGO_BIN_EXE_mcp-hush");

/// A made-up value in the shape of a GitHub token, built here so that no scanner finds one.
pub(crate) fn token() -> String {
    ["gh", "p_", "q7Lm2Xv9Rt4Kd8Wz", "1Bn6Hs3Yc5Jf0Pg7Ua2E"].concat()
}

/// A working directory that goes when the test ends.
pub(crate) struct Home(TempDir);

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Home {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        // On macOS the folder is behind a link. On Windows its canonical form is no usable path.
        let home = self.0.path();
        let home = if cfg!(windows) { home.into() } else { home.canonicalize().unwrap() };
        name.split('/').fold(home, |path, part| path.join(part))
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let file = self.path(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, with this folder as its home.
    pub(crate) fn command(&self, args: &[&str]) -> Command {
        self.program(HUSH, args)
    }

    /// A program, with none of the developer's environment but what any program needs.
    pub(crate) fn program(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(self.path("")).env_clear();
        for name in ["PATH", "SYSTEMROOT"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        // `wrap` edits the clients' files that it finds through these.
        let home: PathBuf = self.path("").components().collect();
        command.env("HOME", &home).env("USERPROFILE", &home);
        command.env("APPDATA", self.path("AppData/Roaming"));
        command.env("LOCALAPPDATA", self.path("AppData/Local"));
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(args), "")
    }
}

impl Outcome {
    /// Runs a command to its end, with `input` on its standard input.
    pub(crate) fn of(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        stdin.rewind().unwrap();
        let output = command.stdin(stdin).output().unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{self:#?}");
        self
    }

    /// Asserts that the text is on standard output or standard error.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "no {text:?}: {self:#?}");
        self
    }

    /// Whether a line of standard output has exactly these words.
    pub(crate) fn has_row(&self, words: &[&str]) -> bool {
        self.stdout.lines().any(|line| line.split_whitespace().eq(words.iter().copied()))
    }

    #[track_caller]
    pub(crate) fn never_says(self, text: &str) -> Self {
        assert!(!self.stdout.contains(text) && !self.stderr.contains(text), "{text:?}: {self:#?}");
        self
    }
}

/// A line with a log frame at level `info`.
pub(crate) fn log(data: serde_json::Value) -> String {
    let params = serde_json::json!({"level": "info", "data": data});
    format!(r#"{{"jsonrpc":"2.0","method":"notifications/message","params":{params}}}"#) + "\n"
}

/// Text as PowerShell saves it.
pub(crate) fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Polls for something that another process does. The limit only keeps a failure from hanging.
#[track_caller]
pub(crate) fn wait_for(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}
