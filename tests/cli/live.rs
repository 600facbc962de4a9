//! A running sidecar around `cat`, which sends each log back as the server's own.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;

use crate::rig::log;

pub(crate) struct Live {
    sidecar: Child,
    output: BufReader<ChildStdout>,
}

impl Live {
    pub(crate) fn start(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut sidecar = command.spawn().unwrap();
        Self { output: BufReader::new(sidecar.stdout.take().unwrap()), sidecar }
    }

    pub(crate) fn cleaned(&mut self, text: &str) -> Value {
        self.sidecar.stdin.as_ref().unwrap().write_all(log(text.into()).as_bytes()).unwrap();
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        serde_json::from_str::<Value>(&line).unwrap()["params"]["data"].take()
    }

    /// Gives its standard error.
    pub(crate) fn finish(self) -> String {
        String::from_utf8(self.sidecar.wait_with_output().unwrap().stderr).unwrap()
    }
}
