//! The proxy's main thread: passes signals on, and decides when the proxy ends.

use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use tokio::sync::watch;

use crate::exit::ABORTED;
use crate::guard::relays::{Event, Relay, Relays};
use crate::guard::shutdown::Shutdown;
use crate::guard::source::SourceWaker;
use crate::guard::{Guard, TICK};
use crate::platform::Server;

pub(super) struct Supervisor {
    guard: Guard,
    server: Option<Server>,
    relays: Relays,
    /// Tells the listener, which is [`Relay::Input`], to let requests finish and take no more.
    stop: watch::Sender<bool>,
    /// The signal that the server gets once its requests have finished.
    held_signal: Option<i32>,
    /// After a second signal, requests aren't waited for.
    is_forced: bool,
    has_failed: bool,
}

impl Supervisor {
    pub(super) fn new(
        guard: Guard,
        server: Option<Server>,
        relays: Relays,
        stop: watch::Sender<bool>,
    ) -> Self {
        Self { guard, server, relays, stop, held_signal: None, is_forced: false, has_failed: false }
    }

    /// Exits with the server's status, once its last replies and its `outputs` are delivered.
    pub(super) fn run(mut self, outputs: &[SourceWaker]) -> ! {
        let status = self.wait_for_server();
        self.stop.send_replace(true);
        outputs.iter().for_each(SourceWaker::announce_exit);
        if !self.is_forced {
            self.wait_for(Relay::Input);
        }
        self.wait_for(Relay::Output);
        self.guard.stderr.close();
        self.wait_for(Relay::Stderr);
        self.guard.exit(if self.has_failed { ABORTED } else { status })
    }

    /// Returns the server's status once it has exited. With no server, waits for the listener's end.
    fn wait_for_server(&mut self) -> i32 {
        let (mut shutdown, mut next_tick) = (None, Instant::now() + TICK);
        loop {
            let is_drained = !self.relays.is_running(Relay::Input) || self.is_forced;
            match &mut self.server {
                None if is_drained => return 0,
                None => {}
                Some(server) => {
                    if let Some(status) = server.status().unwrap_or(Some(ABORTED)) {
                        return status;
                    }
                    if let Some(signal) = self.held_signal.take_if(|_| is_drained) {
                        server.signal(signal);
                    }
                    if self.has_failed {
                        shutdown.get_or_insert(Shutdown::after(Duration::ZERO)).advance(server);
                    }
                }
            }
            if Instant::now() >= next_tick {
                next_tick = Instant::now() + TICK;
                self.guard.tick();
            }
            self.handle_event(next_tick.saturating_duration_since(Instant::now()));
        }
    }

    /// Waits for a relay's end, for as long as the console is being written and a little longer.
    fn wait_for(&mut self, relay: Relay) {
        let start = Instant::now();
        while self.relays.is_running(relay) && !self.guard.stderr.has_stalled(start) {
            self.handle_event(TICK);
        }
    }

    fn handle_event(&mut self, timeout: Duration) {
        match self.relays.wait(timeout) {
            Some(Event::Failure(cause)) => {
                self.guard.stderr.say(cause);
                self.has_failed = true;
                self.stop.send_replace(true);
            }
            Some(Event::Signal(signal)) => self.take_signal(signal),
            None => {}
        }
    }

    /// Other signals than these two are the server's to interpret: SIGHUP often asks for a reload.
    fn take_signal(&mut self, signal: i32) {
        let recipient = self
            .server
            .as_mut()
            .and_then(|server| (!server.has_received(signal)).then_some(server));
        if [SIGTERM, SIGINT].contains(&signal) {
            self.is_forced = self.stop.send_replace(true);
            if !self.is_forced {
                self.held_signal = recipient.map(|_| signal);
                return;
            }
            self.held_signal = None;
        }
        if let Some(server) = recipient {
            server.signal(signal);
        }
    }
}
