//! A second, idle process beside the server, for two things that the sidecar can't do itself.
//!
//! It kills the server when the sidecar has been killed, which it sees as the end of its standard
//! input. On Unix it also tells which signals went to the whole process group.

use std::env;
use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitCode, Stdio};

use super::Standard;
use super::system::channel::{self, Channel};

/// The one argument of a watchdog.
const FLAG: &str = "--be-watchdog";

/// The sidecar's hold on its watchdog. Dropping it leaves the server alone.
pub(super) struct Watchdog {
    child: Child,
    channel: Channel,
}

impl Watchdog {
    pub(super) fn start() -> io::Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.arg(FLAG).stdout(Stdio::null()).stderr(Stdio::null());
        let (child, channel) = channel::connect(command)?;
        Ok(Self { child, channel })
    }

    pub(super) fn watch(self, server: &Child) -> io::Result<Self> {
        self.channel.writer().write_all(&server.id().to_ne_bytes())?;
        Ok(self)
    }

    pub(super) fn channel(&mut self) -> &mut Channel {
        &mut self.channel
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
    env::args_os().nth(1).filter(|first| first == FLAG)?;
    Some(if serve().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn serve() -> io::Result<()> {
    let mut server = [0; 4];
    Standard::Input.read_exact(&mut server)?;
    channel::serve(u32::from_ne_bytes(server))
}
