//! Both ends of the line between the sidecar and its watchdog: a pipe that is only ever closed.

use std::io::{self, PipeWriter};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use winsafe::co::CREATE;

/// The sidecar's end.
pub(crate) struct Line {
    _open: PipeWriter,
}

/// Starts the watchdog with its end of the line as standard input.
pub(crate) fn connect(mut command: Command) -> io::Result<(Child, Line)> {
    let (reader, writer) = io::pipe()?;
    // With no console, it gets no Ctrl+C and opens no window.
    let child = command.stdin(reader).creation_flags(CREATE::DETACHED_PROCESS.raw()).spawn()?;
    Ok((child, Line { _open: writer }))
}

/// The watchdog's end. Returns when the sidecar is gone.
pub(crate) fn serve() -> io::Result<()> {
    match io::copy(&mut io::stdin(), &mut io::sink()) {
        Err(error) if !crate::terminal::is_closed_pipe(&error) => Err(error),
        _ => Ok(()),
    }
}
