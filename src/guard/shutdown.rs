//! Ends a server that won't end by itself.

use std::time::{Duration, Instant};

use crate::platform::Server;

/// What the official clients allow a server at each step of ending it.
pub(crate) const GRACE: Duration = Duration::from_secs(2);

/// The server is asked to end, and later killed.
pub(crate) struct Shutdown {
    due: Instant,
    was_asked: bool,
}

impl Shutdown {
    pub(crate) fn after(delay: Duration) -> Self {
        Self { due: Instant::now() + delay, was_asked: false }
    }

    /// Takes the next step if it is due. Returns when to call again.
    pub(crate) fn advance(&mut self, server: &mut Server) -> Instant {
        if self.due <= Instant::now() {
            if self.was_asked {
                server.kill()
            } else {
                server.terminate()
            }
            *self = Self { due: Instant::now() + GRACE, was_asked: true };
        }
        self.due
    }
}
