//! A running sidecar around `cat`, which sends each log back as the server's own.

use std::io;
use std::process::Command;

use serde_json::Value;

use crate::rig::log;
use crate::session::{Lines, Session};

pub(crate) struct Live {
    session: Session,
    output: Lines,
}

impl Live {
    pub(crate) fn start(command: &mut Command) -> Self {
        let mut session = Session::spawn(command);
        Self { output: session.stdout(), session }
    }

    pub(crate) fn cleaned(&mut self, text: &str) -> Value {
        self.session.send(&log(text.into()));
        serde_json::from_str::<Value>(&self.output.line()).unwrap()["params"]["data"].take()
    }

    /// Gives its standard error, once it has exited.
    pub(crate) fn finish(mut self) -> String {
        self.session.stdin = None;
        io::read_to_string(self.session.process.stderr.take().unwrap()).unwrap()
    }
}
