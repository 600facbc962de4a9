//! Ctrl+C, the one signal that a console program can outlast.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::SIGINT;

use crate::platform::SystemEvent;

/// No signal tells of a child's exit, so the supervisor is asked to look this often.
const EXIT_POLL: Duration = Duration::from_millis(50);

/// Whether the signal asks for the end.
pub(crate) fn is_ending(_: i32) -> bool {
    true
}

pub(crate) fn watch_signals(tell: impl Fn(SystemEvent) + Send + 'static) -> io::Result<()> {
    let is_interrupted = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(SIGINT, is_interrupted.clone())?;
    let watch = move || {
        loop {
            if is_interrupted.swap(false, Ordering::Relaxed) {
                tell(SystemEvent::Signal(SIGINT));
            }
            tell(SystemEvent::ServerChanged);
            thread::sleep(EXIT_POLL);
        }
    };
    thread::Builder::new().spawn::<_, ()>(watch).map(drop)
}
