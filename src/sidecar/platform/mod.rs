//! All that differs between operating systems.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub(super) use system::{
    Pipe, PipeEnd, Waker, close_stdout, exit_status, find_program, forward_signal, spawn,
    terminate, watch_signals,
};

pub(super) type Server = Box<dyn process_wrap::std::ChildWrapper>;

/// One of the sidecar's own streams, read and written without a buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standard {
    Input,
    Output,
    Error,
}

/// What a read from a [`Pipe`] brings.
pub(super) enum Arrival {
    Bytes(usize),
    /// The deadline came, or the pipe was woken.
    Nothing,
    End,
}

/// What the system tells the sidecar.
pub(super) enum Notice {
    #[cfg_attr(windows, expect(dead_code, reason = "the console signals the server itself"))]
    Signal(i32),
    /// The server may have exited.
    ServerChanged,
}
