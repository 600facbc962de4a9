//! The server's process.

use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};

use super::system::process;
use super::watchdog::Watchdog;

/// A running server. It doesn't outlive this process, however that ends.
pub(crate) struct Server {
    child: Child,
    /// Missing once the server has exited, or if the system had no room for another process.
    watchdog: Option<Watchdog>,
}

impl Server {
    pub(crate) fn spawn(mut command: Command) -> io::Result<Self> {
        // It starts first, so that the server is watched before it has done anything.
        let watchdog = Watchdog::start();
        let child = command.spawn()?;
        Ok(Self { watchdog: watchdog.and_then(|watchdog| watchdog.watch(&child)).ok(), child })
    }

    pub(crate) fn stdin(&mut self) -> &mut Option<ChildStdin> {
        &mut self.child.stdin
    }

    pub(crate) fn stdout(&mut self) -> &mut Option<ChildStdout> {
        &mut self.child.stdout
    }

    pub(crate) fn stderr(&mut self) -> &mut Option<ChildStderr> {
        &mut self.child.stderr
    }

    /// The status as a shell gives it, if the server has exited.
    pub(crate) fn status(&mut self) -> io::Result<Option<i32>> {
        let status = self.child.try_wait()?;
        if status.is_some() {
            // From now on the server's id may be another process's.
            self.watchdog = None;
        }
        Ok(status.map(process::shell_status))
    }

    /// Whether the server has received a signal too, as when it went to the whole process group.
    /// Ask as soon as the signal has arrived, and once for each.
    pub(crate) fn has_received(&mut self, signal: i32) -> bool {
        self.watchdog
            .as_mut()
            .is_some_and(|watchdog| watchdog.channel().has_received(&self.child, signal))
    }

    pub(crate) fn signal(&mut self, signal: i32) {
        if self.is_running() {
            process::signal(self.child.id(), signal);
        }
    }

    /// Asks the server to end, as gently as the system can.
    pub(crate) fn terminate(&mut self) {
        if self.is_running() {
            process::terminate(self.child.id());
        }
    }

    pub(crate) fn kill(&mut self) {
        if self.is_running() {
            process::kill(self.child.id());
        }
    }

    /// Kills a server that leads a process group of its own, with that group, and waits for it.
    pub(crate) fn kill_group(&mut self) {
        process::kill_group(&self.child);
        let _ = self.child.wait();
        self.watchdog = None;
    }

    fn is_running(&mut self) -> bool {
        matches!(self.status(), Ok(None))
    }
}
