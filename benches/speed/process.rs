//! A process under test, and what it costs. This is the part that needs Linux.

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{Id, WaitPidFlag, waitid};
use nix::time::{ClockId, clock_getcpuclockid};
use nix::unistd::Pid;

use crate::lines::PIPE_BYTES;

/// Far longer than any workload should take, so that a cliff is reported and not waited for.
const TIMEOUT: Duration = Duration::from_secs(120);

/// A running process. Its stderr is collected in the background.
pub(crate) struct Process {
    pub(crate) stdout: BufReader<ChildStdout>,
    child: Child,
    pid: Pid,
    stderr: JoinHandle<io::Result<String>>,
    /// Dropping this calls off the thread that would kill it at the timeout.
    watchdog: Sender<()>,
}

/// What a process printed and cost.
pub(crate) struct Outcome {
    pub(crate) status: ExitStatus,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    /// User and system time of all its threads, without its children's.
    pub(crate) cpu: Duration,
}

impl Process {
    pub(crate) fn start(command: &mut Command) -> Result<(Self, ChildStdin)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().with_context(|| format!("{:?}", command.get_program()))?;
        let pid = Pid::from_raw(child.id().try_into()?);
        let stdin = child.stdin.take().context("no stdin")?;
        let stdout =
            BufReader::with_capacity(PIPE_BYTES, child.stdout.take().context("no stdout")?);
        let stderr = child.stderr.take().context("no stderr")?;
        let stderr = thread::spawn(|| io::read_to_string(stderr));
        let (watchdog, called_off) = mpsc::channel();
        thread::spawn(move || match called_off.recv_timeout(TIMEOUT) {
            Err(RecvTimeoutError::Timeout) => kill(pid, Signal::SIGKILL),
            _ => Ok(()),
        });
        Ok((Self { stdout, child, pid, stderr, watchdog }, stdin))
    }

    /// The most memory that it has had resident so far.
    pub(crate) fn peak_mib(&self) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.pid))?;
        let mut words = status.split_whitespace().skip_while(|word| *word != "VmHWM:");
        Ok(words.nth(1).context("the process has ended")?.parse::<f64>()? / 1024.0)
    }

    /// Adds the rest of its output to `stdout`, and waits for its end. Close its stdin first.
    pub(crate) fn finish(mut self, mut stdout: String) -> Result<Outcome> {
        self.stdout.read_to_string(&mut stdout)?;
        // Until it is reaped its clock can be read; what `wait4` reports includes its children.
        waitid(Id::Pid(self.pid), WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT)?;
        let cpu = clock_getcpuclockid(self.pid)?.now()?.into();
        drop(self.watchdog);
        let status = self.child.wait()?;
        let stderr = self.stderr.join().ok().context("the reader of stderr panicked")??;
        ensure!(status.code().is_some(), "killed after {cpu:.1?} of CPU time");
        Ok(Outcome { status, stdout, stderr, cpu })
    }
}

impl Outcome {
    /// Fails unless the process exited with 0.
    pub(crate) fn succeeded(self) -> Result<Self> {
        let last_line = self.stderr.lines().last().unwrap_or_default();
        ensure!(self.status.success(), "{}: {last_line:.200}", self.status);
        Ok(self)
    }
}

/// Feeds `input` to a filter through a pipe, which is how the sidecar gets it too.
pub(crate) fn pipe(mut command: Command, input: &str) -> Result<Outcome> {
    let (process, mut stdin) = Process::start(&mut command)?;
    thread::scope(|scope| {
        // A filter that stops reading fails the checks of its output.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        process.finish(String::with_capacity(input.len()))
    })
}

/// The CPU time that this process has used.
pub(crate) fn own_cpu() -> Result<Duration> {
    Ok(ClockId::CLOCK_PROCESS_CPUTIME_ID.now()?.into())
}
