//! Both ends of the channel between the sidecar and its watchdog.

use std::io::{self, PipeWriter, Read, Write};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use winsafe::co::CREATE;

use super::process;
use super::tree::Process;
use crate::platform::Standard;

/// The sidecar's end.
pub(crate) struct Channel(PipeWriter);

impl Channel {
    pub(crate) fn writer(&self) -> impl Write {
        &self.0
    }

    /// The console sends Ctrl+C to the server itself.
    pub(crate) fn has_received(&mut self, _: &Child, _: i32) -> bool {
        true
    }
}

/// Starts the watchdog with its end of the channel as standard input.
pub(crate) fn connect(mut command: Command) -> io::Result<(Child, Channel)> {
    let (reader, writer) = io::pipe()?;
    // With no console, it gets no Ctrl+C and opens no window.
    let child = command.stdin(reader).creation_flags(CREATE::DETACHED_PROCESS.raw()).spawn()?;
    Ok((child, Channel(writer)))
}

/// The watchdog's end. Kills the server when the sidecar is gone.
pub(crate) fn serve(server: u32) -> io::Result<()> {
    let _keeps_its_id = Process::open(server);
    // Nothing more is written, so the read returns, in whichever way, when the pipe is closed.
    let _ = Standard::Input.read(&mut [0]);
    process::kill(server);
    Ok(())
}
