//! A second, idle process beside the server, for two things that the sidecar can't do itself.
//!
//! It kills the server when the sidecar has been killed, which it sees as the end of its standard
//! input. On Unix it also tells which signals went to the whole process group.

use std::process::{Child, Command, ExitCode, Stdio};
use std::{env, io};

use super::system::line::{self, Line};
use super::system::process;

/// The first argument of a watchdog. The second is the server's process id.
const FLAG: &str = "--watchdog-of";

/// The sidecar's hold on its watchdog. Dropping it leaves the server alone.
pub(super) struct Watchdog {
    child: Child,
    line: Line,
}

impl Watchdog {
    pub(super) fn start(server: u32) -> io::Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.args([FLAG, &server.to_string()]).stdout(Stdio::null()).stderr(Stdio::null());
        let (child, line) = line::connect(command)?;
        Ok(Self { child, line })
    }

    pub(super) fn line(&mut self) -> &mut Line {
        &mut self.line
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // Both fail only if it is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// If this process was started as a watchdog, does that job and returns its status.
pub(crate) fn serve_if_asked() -> Option<ExitCode> {
    let mut arguments = env::args_os().skip(1);
    arguments.next().filter(|first| first == FLAG)?;
    let server = arguments.next()?.to_str()?.parse().ok()?;
    // After a failure of its own, it can't tell whether the sidecar lives.
    if line::serve().is_err() {
        return Some(ExitCode::FAILURE);
    }
    process::kill(server);
    Some(ExitCode::SUCCESS)
}
