//! The main thread: passes signals on, and decides when the server and the sidecar end.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::silence::Silence;
use crate::exit::ABORTED;
use crate::guard::relays::{Event, Relay, Relays};
use crate::guard::shutdown::{GRACE, Shutdown};
use crate::guard::source::SourceWaker;
use crate::guard::{Guard, TICK};
use crate::platform::{self, Parent, Server, Standard};

/// A server that lives this long after a signal took it for something else, such as a reload.
const SURVIVED: Duration = Duration::from_secs(30);

pub(super) struct Supervisor {
    guard: Guard,
    server: Server,
    relays: Relays,
    silence: Arc<Silence>,
    parent: Parent,
    has_failed: bool,
    last_signal: Option<Instant>,
    /// The stream by whose closing the client is known to be gone.
    watched: Standard,
}

impl Supervisor {
    pub(super) fn new(guard: Guard, server: Server, relays: Relays, silence: Arc<Silence>) -> Self {
        let (parent, watched) = (Parent::find(), Standard::Output);
        Self {
            guard,
            server,
            relays,
            silence,
            parent,
            has_failed: false,
            last_signal: None,
            watched,
        }
    }

    /// Exits with the server's status, once all of its `outputs` are delivered.
    pub(super) fn run(mut self, outputs: &[SourceWaker]) -> ! {
        let status = self.wait_for_server();
        outputs.iter().for_each(SourceWaker::announce_exit);
        // A client that lives may take its time over stdout, unless it has asked for the end.
        self.last_signal.take_if(|signal| signal.elapsed() > SURVIVED);
        let mut deadline = None;
        while self.relays.is_running(Relay::Output)
            && deadline.is_none_or(|due| Instant::now() < due)
        {
            if self.has_failed || self.last_signal.is_some() || self.parent.has_exited() {
                deadline.get_or_insert(Instant::now() + GRACE);
            }
            self.handle_event(TICK);
        }
        self.guard.stderr.close();
        let start = Instant::now();
        while self.relays.is_running(Relay::Stderr) && !self.guard.stderr.has_stalled(start) {
            self.handle_event(TICK);
        }
        self.guard.exit(if self.has_failed { ABORTED } else { status })
    }

    fn wait_for_server(&mut self) -> i32 {
        let (mut shutdown, mut next_tick) = (None, Instant::now() + TICK);
        loop {
            match self.server.status() {
                Ok(Some(status)) => return status,
                Ok(None) => {}
                Err(error) => {
                    self.guard.stderr.say(format_args!("can't learn the server's status: {error}"));
                    return ABORTED;
                }
            }
            let now = Instant::now();
            if now >= next_tick {
                next_tick = now + TICK;
                self.guard.tick();
                self.silence.tick(&self.guard.stderr);
                self.mirror_closed_stdout();
            }
            if self.has_failed {
                shutdown.get_or_insert(Shutdown::after(Duration::ZERO));
            } else if self.is_client_gone() {
                shutdown.get_or_insert(Shutdown::after(GRACE));
            }
            let next_step = shutdown.as_mut().map(|shutdown| shutdown.advance(&mut self.server));
            let due = next_step.map_or(next_tick, |step| step.min(next_tick));
            self.handle_event(due.saturating_duration_since(now));
        }
    }

    fn handle_event(&mut self, timeout: Duration) {
        match self.relays.wait(timeout) {
            Some(Event::Failure(cause)) => {
                self.guard.stderr.say(format_args!("ending the connection: {cause}"));
                self.has_failed = true;
            }
            Some(Event::Signal(signal)) => {
                if !self.server.has_received(signal) {
                    self.server.signal(signal);
                }
                if platform::is_ending(signal) {
                    self.last_signal = Some(Instant::now());
                }
            }
            None => {}
        }
    }

    /// A server that closes its stdout and lives on must look the same to the client.
    fn mirror_closed_stdout(&mut self) {
        if !self.relays.is_running(Relay::Output)
            && self.watched == Standard::Output
            && !Standard::Output.has_hung_up()
            && platform::close_stdout().is_ok()
        {
            self.watched = Standard::Error;
        }
    }

    fn is_client_gone(&self) -> bool {
        // The input's relay may be stuck on a server that doesn't read, and so never see the end.
        let has_input_ended =
            !self.relays.is_running(Relay::Input) || Standard::Input.has_hung_up();
        // Another of the client's children may hold the pipes open.
        (has_input_ended && self.watched.has_hung_up()) || self.parent.has_exited()
    }
}
