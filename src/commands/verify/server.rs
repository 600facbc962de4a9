//! A server's process, seen from a client that can't be made to wait.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::platform;

/// The TypeScript client closes the connection at this length. The rest counts as further lines.
const MAX_LINE_BYTES: u64 = 10 << 20;
/// A server that floods waits for the examination, and so fills no memory.
const QUEUED_LINES: usize = 16;

pub(super) enum Line {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

pub(super) struct Server {
    /// Its watchdog ends it after Ctrl+C, which doesn't reach its group.
    process: platform::Server,
    input: Option<mpsc::Sender<String>>,
    output: mpsc::Receiver<Line>,
}

impl Server {
    pub(super) fn start(mut command: Command) -> io::Result<Self> {
        // Launchers such as npx leave the real server behind unless its whole group is stopped.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = platform::Server::spawn(command)?;

        let (input, frames) = mpsc::channel::<String>();
        if let Some(mut stdin) = process.stdin().take() {
            thread::spawn(move || frames.iter().try_for_each(|f| stdin.write_all(f.as_bytes())));
        }
        let (lines, output) = mpsc::sync_channel(QUEUED_LINES);
        read_lines(process.stdout().take(), Line::Stdout, lines.clone());
        read_lines(process.stderr().take(), Line::Stderr, lines);
        Ok(Self { process, input: Some(input), output })
    }

    /// A server that has stopped reading shows by not answering.
    pub(super) fn send(&self, line: String) {
        if let Some(input) = &self.input {
            let _ = input.send(line);
        }
    }

    pub(super) fn next(&self, deadline: Instant) -> Result<Line, mpsc::RecvTimeoutError> {
        match deadline.saturating_duration_since(Instant::now()) {
            Duration::ZERO => Err(mpsc::RecvTimeoutError::Timeout),
            left => self.output.recv_timeout(left),
        }
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill_group();
    }
}

fn read_lines(
    stream: Option<impl Read + Send + 'static>,
    kind: fn(Vec<u8>) -> Line,
    lines: mpsc::SyncSender<Line>,
) {
    let Some(mut stream) = stream.map(BufReader::new) else { return };
    thread::spawn(move || {
        loop {
            let mut line = Vec::new();
            let read = (&mut stream).take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
            if !matches!(read, Ok(1..)) || lines.send(kind(line)).is_err() {
                return;
            }
        }
    });
}
