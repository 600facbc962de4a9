//! A running sidecar, with the test as its client.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process};

use crate::rig::{Home, wait_for};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// The lines of a stream. It is read only as far as they are asked for.
pub(crate) struct Lines(Receiver<String>);

impl Lines {
    pub(crate) fn of(stream: impl Read + Send + 'static) -> Self {
        let (sender, lines) = mpsc::sync_channel(0);
        thread::spawn(move || {
            BufReader::new(stream)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self(lines)
    }

    #[track_caller]
    pub(crate) fn line(&self) -> String {
        self.0.recv_timeout(PATIENCE).unwrap()
    }

    #[track_caller]
    pub(crate) fn ends(&self) {
        assert_eq!(self.0.recv_timeout(PATIENCE), Err(mpsc::RecvTimeoutError::Disconnected));
    }
}

pub(crate) struct Session {
    pub(crate) process: Child,
    pub(crate) stdin: Option<ChildStdin>,
}

impl Session {
    /// The sidecar around a shell script.
    pub(crate) fn start(home: &Home, flags: &[&str], script: &str) -> Self {
        Self::spawn(&mut home.command(&[flags, &["--", "sh", "-c", script]].concat()))
    }

    pub(crate) fn spawn(command: &mut Command) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self::of(piped.spawn().unwrap())
    }

    pub(crate) fn of(mut process: Child) -> Self {
        Self { stdin: process.stdin.take(), process }
    }

    pub(crate) fn stdout(&mut self) -> Lines {
        Lines::of(self.process.stdout.take().unwrap())
    }

    pub(crate) fn stderr(&mut self) -> Lines {
        Lines::of(self.process.stderr.take().unwrap())
    }

    pub(crate) fn send(&mut self, line: &str) {
        writeln!(self.stdin.as_mut().unwrap(), "{}", line.trim_end()).unwrap();
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }

    pub(crate) fn status(&mut self) -> Option<i32> {
        wait_for(|| self.process.try_wait().unwrap().is_some());
        self.process.wait().unwrap().code()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
