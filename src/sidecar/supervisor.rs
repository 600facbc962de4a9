//! The main thread: passes signals on, and decides when the server and the sidecar end.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::aside::Aside;
use super::platform::{self, Notice, Parent, Server, Standard};
use super::source::Bell;

/// What the official clients allow a server at each step of ending it.
const GRACE: Duration = Duration::from_secs(2);
/// A server that lives this long after a signal took it for something else, such as a reload.
const SURVIVED: Duration = Duration::from_secs(30);
/// How often to look whether the client is gone, and whether the policy has changed.
const TICK: Duration = Duration::from_millis(250);
/// The status when mcp-hush itself had to end the connection.
const REFUSED: i32 = 1;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    Input,
    Output,
    Stderr,
}

pub(crate) enum News {
    /// A relay has ended, perhaps for a cause that must end the connection.
    Ended(Part, Option<String>),
    System(Notice),
}

impl Part {
    pub(crate) fn start(
        self,
        news: &Sender<News>,
        relay: impl FnOnce() -> anyhow::Result<()> + Send + 'static,
    ) -> io::Result<()> {
        let news = news.clone();
        let run = move || {
            let fault = match catch_unwind(AssertUnwindSafe(relay)) {
                Ok(result) => result.err().map(|error| format!("{error:#}")),
                Err(_) => Some(format!("the {self:?} relay failed")),
            };
            // The supervisor listens for as long as the process lives.
            let _ = news.send(News::Ended(self, fault));
        };
        thread::Builder::new().spawn(run).map(drop)
    }
}

/// The steps in ending a server that won't end by itself: it is asked, and later killed.
pub(crate) struct Ending {
    due: Instant,
    was_asked: bool,
}

impl Ending {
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

pub(super) struct Supervisor {
    server: Server,
    parent: Parent,
    inbox: Receiver<News>,
    bells: [Bell; 2],
    aside: Arc<Aside>,
    /// By [`Part`].
    ended: [bool; 3],
    is_refused: bool,
    last_signal: Option<Instant>,
    /// The stream by whose closing the client is known to be gone.
    witness: Standard,
}

impl Supervisor {
    pub(super) fn new(
        server: Server,
        inbox: Receiver<News>,
        bells: [Bell; 2],
        aside: Arc<Aside>,
    ) -> Self {
        let witness = Standard::Output;
        Self {
            server,
            parent: Parent::find(),
            inbox,
            bells,
            aside,
            ended: [false; 3],
            is_refused: false,
            last_signal: None,
            witness,
        }
    }

    /// Returns the status to exit with, once all is delivered. Calls `chore` on every tick.
    pub(super) fn run(mut self, chore: impl FnMut()) -> i32 {
        let status = self.outlive_server(chore);
        self.bells.iter().for_each(Bell::announce_exit);
        // A client that lives may take its time over stdout, unless it has asked for the end.
        self.last_signal.take_if(|signal| signal.elapsed() > SURVIVED);
        let mut deadline = None;
        while !self.has_ended(Part::Output) && deadline.is_none_or(|due| Instant::now() < due) {
            if self.is_refused || self.last_signal.is_some() || self.parent.has_exited() {
                deadline.get_or_insert(Instant::now() + GRACE);
            }
            self.listen(TICK);
        }
        self.aside.close();
        let (mut writes, mut since) = (self.aside.writes(), Instant::now());
        while !self.has_ended(Part::Stderr) && since.elapsed() < GRACE {
            self.listen(TICK);
            if writes != self.aside.writes() {
                (writes, since) = (self.aside.writes(), Instant::now());
            }
        }
        if self.is_refused { REFUSED } else { status }
    }

    fn outlive_server(&mut self, mut chore: impl FnMut()) -> i32 {
        let (mut ending, mut next_tick) = (None, Instant::now() + TICK);
        loop {
            match self.server.status() {
                Ok(Some(status)) => return status,
                Ok(None) => {}
                Err(error) => {
                    self.aside.say(format_args!("can't learn the server's status: {error}"));
                    return REFUSED;
                }
            }
            let now = Instant::now();
            if now >= next_tick {
                next_tick = now + TICK;
                chore();
                self.mirror_closed_stdout();
            }
            if self.is_refused {
                ending.get_or_insert(Ending::after(Duration::ZERO));
            } else if self.is_client_gone() {
                ending.get_or_insert(Ending::after(GRACE));
            }
            let next_step = ending.as_mut().map(|ending| ending.advance(&mut self.server));
            let due = next_step.map_or(next_tick, |step| step.min(next_tick));
            self.listen(due.saturating_duration_since(now));
        }
    }

    fn listen(&mut self, timeout: Duration) {
        match self.inbox.recv_timeout(timeout) {
            Ok(News::Ended(part, fault)) => {
                self.ended[part as usize] = true;
                if let Some(fault) = fault {
                    self.aside.say(format_args!("ending the connection: {fault}"));
                    self.is_refused = true;
                }
            }
            Ok(News::System(Notice::Signal(signal))) => {
                if !self.server.has_had(signal) {
                    self.server.signal(signal);
                }
                if platform::is_ending(signal) {
                    self.last_signal = Some(Instant::now());
                }
            }
            Ok(News::System(Notice::ServerChanged)) | Err(_) => {}
        }
    }

    /// A server that closes its stdout and lives on must look the same to the client.
    fn mirror_closed_stdout(&mut self) {
        if self.has_ended(Part::Output)
            && self.witness == Standard::Output
            && !Standard::Output.has_hung_up()
            && platform::close_stdout().is_ok()
        {
            self.witness = Standard::Error;
        }
    }

    fn is_client_gone(&self) -> bool {
        // The input's relay may be stuck on a server that doesn't read, and so never see the end.
        let has_input_ended = self.has_ended(Part::Input) || Standard::Input.has_hung_up();
        // Another of the client's children may hold the pipes open.
        (has_input_ended && self.witness.has_hung_up()) || self.parent.has_exited()
    }

    fn has_ended(&self, part: Part) -> bool {
        self.ended[part as usize]
    }
}
