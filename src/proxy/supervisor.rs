//! The proxy's main thread: passes signals on, and decides when the proxy ends.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use tokio::sync::watch;

use crate::sidecar::aside::Aside;
use crate::sidecar::guard::Guard;
use crate::sidecar::platform::{Notice, Server};
use crate::sidecar::source::Bell;
use crate::sidecar::supervisor::{Ending, News, Part};

/// How often to look whether the policy has changed.
const TICK: Duration = Duration::from_millis(250);
/// Once the server has exited, how long its last replies get, and a console that isn't being read.
const LAST_WORDS: Duration = Duration::from_secs(2);
/// The status when mcp-hush itself failed.
const FAILED: i32 = 1;

pub(super) struct Supervisor {
    guard: Guard,
    server: Option<Server>,
    inbox: Receiver<News>,
    bells: Vec<Bell>,
    aside: Arc<Aside>,
    /// Tells the listener, which is [`Part::Input`], to let requests finish and take no more.
    stop: watch::Sender<bool>,
    /// By [`Part`].
    ended: [bool; 3],
    /// The signal that the server gets once its requests have finished.
    held_signal: Option<i32>,
    is_hurried: bool,
    has_failed: bool,
}

impl Supervisor {
    pub(super) fn new(
        guard: Guard,
        server: Option<Server>,
        inbox: Receiver<News>,
        bells: Vec<Bell>,
        aside: Arc<Aside>,
        stop: watch::Sender<bool>,
    ) -> Self {
        let mut ended = [false; 3];
        ended[Part::Output as usize] = server.is_none();
        Self {
            guard,
            server,
            inbox,
            bells,
            aside,
            stop,
            ended,
            held_signal: None,
            is_hurried: false,
            has_failed: false,
        }
    }

    pub(super) fn run(mut self) -> ! {
        let status = self.outlive_server();
        self.stop.send_replace(true);
        self.bells.iter().for_each(Bell::announce_exit);
        if !self.is_hurried {
            self.wait_for(Part::Input);
        }
        self.wait_for(Part::Output);
        self.aside.close();
        self.wait_for(Part::Stderr);
        self.guard.exit(if self.has_failed { FAILED } else { status })
    }

    /// Returns the server's status once it has exited. With no server, waits for the listener's end.
    fn outlive_server(&mut self) -> i32 {
        let (mut ending, mut next_tick) = (None, Instant::now() + TICK);
        loop {
            let is_drained = self.ended[Part::Input as usize] || self.is_hurried;
            match &mut self.server {
                None if is_drained => return 0,
                None => {}
                Some(server) => {
                    if let Some(status) = server.status().unwrap_or(Some(FAILED)) {
                        return status;
                    }
                    if let Some(signal) = self.held_signal.take_if(|_| is_drained) {
                        server.signal(signal);
                    }
                    if self.has_failed {
                        ending.get_or_insert(Ending::after(Duration::ZERO)).advance(server);
                    }
                }
            }
            if Instant::now() >= next_tick {
                next_tick = Instant::now() + TICK;
                self.guard.tick(&self.aside);
            }
            self.listen(next_tick.saturating_duration_since(Instant::now()));
        }
    }

    /// Waits for a part's end, for as long as the console is being written and a little longer.
    fn wait_for(&mut self, part: Part) {
        let (mut writes, mut since) = (self.aside.writes(), Instant::now());
        while !self.ended[part as usize] && since.elapsed() < LAST_WORDS {
            self.listen(TICK);
            if writes != self.aside.writes() {
                (writes, since) = (self.aside.writes(), Instant::now());
            }
        }
    }

    fn listen(&mut self, timeout: Duration) {
        match self.inbox.recv_timeout(timeout) {
            Ok(News::Ended(part, fault)) => {
                self.ended[part as usize] = true;
                if let Some(fault) = fault {
                    self.aside.say(fault);
                    self.has_failed = true;
                    self.stop.send_replace(true);
                }
            }
            Ok(News::System(Notice::Signal(signal))) => self.take_signal(signal),
            Ok(News::System(Notice::ServerChanged)) | Err(_) => {}
        }
    }

    /// Other signals than these two are the server's to interpret: SIGHUP often asks for a reload.
    fn take_signal(&mut self, signal: i32) {
        let owed =
            self.server.as_mut().and_then(|server| (!server.has_had(signal)).then_some(server));
        if [SIGTERM, SIGINT].contains(&signal) {
            self.is_hurried = self.stop.send_replace(true);
            if !self.is_hurried {
                self.held_signal = owed.map(|_| signal);
                return;
            }
            self.held_signal = None;
        }
        if let Some(server) = owed {
            server.signal(signal);
        }
    }
}
