//! The server's process and the standard streams: all that differs between operating systems.

mod server;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;
pub(crate) mod watchdog;

pub(crate) use server::Server;
pub(crate) use system::process::{Parent, find_program, raise_file_limit};
pub(crate) use system::signals::{is_ending, watch_signals};
pub(crate) use system::streams::{Pipe, PipeEnd, Waker, close_stdout};

/// One of the sidecar's own streams, read and written without a buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standard {
    Input,
    Output,
    Error,
}

/// What a read from a [`Pipe`] brings.
pub(crate) enum Received {
    Bytes(usize),
    /// The deadline came, or the pipe was woken.
    Nothing,
    End,
}

/// What the system tells the sidecar.
pub(crate) enum SystemEvent {
    Signal(i32),
    /// The server may have exited.
    ServerChanged,
}
