//! The signals that are passed on to the server.

use std::{io, thread};

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::Signals;

use crate::platform::SystemEvent;

pub(super) const FORWARDED: [i32; 6] = [SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2];

/// Whether the signal asks for the end.
pub(crate) fn is_ending(signal: i32) -> bool {
    !matches!(signal, SIGUSR1 | SIGUSR2)
}

/// Call it once the server runs, so that the server inherits ignored signals, as under `nohup`.
pub(crate) fn watch_signals(tell: impl Fn(SystemEvent) + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new(FORWARDED.into_iter().chain([SIGCHLD]))?;
    let event = |signal: i32| {
        if signal == SIGCHLD { SystemEvent::ServerChanged } else { SystemEvent::Signal(signal) }
    };
    thread::Builder::new().spawn(move || signals.forever().map(event).for_each(tell)).map(drop)
}
