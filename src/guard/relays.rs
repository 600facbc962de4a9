//! The threads that carry the streams, as the main thread sees them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{io, thread};

use crate::platform::{self, SystemEvent};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Relay {
    /// The client's frames, or under the proxy its connections.
    Input,
    Output,
    Stderr,
}

/// What the main thread must act on.
pub(crate) enum Event {
    /// A relay has ended, for a cause that must end the server.
    Failure(String),
    Signal(i32),
}

enum Message {
    Ended(Relay, Result<(), String>),
    System(SystemEvent),
}

pub(crate) struct Relays {
    sender: Sender<Message>,
    messages: Receiver<Message>,
    /// By [`Relay`].
    is_running: [bool; 3],
}

impl Relays {
    /// Call it once the server runs: it starts to [watch signals](platform::watch_signals).
    pub(crate) fn new() -> io::Result<Self> {
        let (sender, messages) = mpsc::channel();
        let for_signals = sender.clone();
        platform::watch_signals(move |event| drop(for_signals.send(Message::System(event))))?;
        Ok(Self { sender, messages, is_running: [false; 3] })
    }

    pub(crate) fn start(
        &mut self,
        relay: Relay,
        work: impl FnOnce() -> anyhow::Result<()> + Send + 'static,
    ) -> io::Result<()> {
        let sender = self.sender.clone();
        thread::Builder::new().spawn(move || {
            let outcome = match catch_unwind(AssertUnwindSafe(work)) {
                Ok(result) => result.map_err(|error| format!("{error:#}")),
                Err(_) => Err(format!("the {relay:?} relay failed")),
            };
            // The main thread listens for as long as the process lives.
            let _ = sender.send(Message::Ended(relay, outcome));
        })?;
        self.is_running[relay as usize] = true;
        Ok(())
    }

    pub(crate) fn is_running(&self, relay: Relay) -> bool {
        self.is_running[relay as usize]
    }

    /// Waits until a relay ends, a signal comes, the server may have exited, or the time is over.
    pub(crate) fn wait(&mut self, timeout: Duration) -> Option<Event> {
        match self.messages.recv_timeout(timeout).ok()? {
            Message::Ended(relay, outcome) => {
                self.is_running[relay as usize] = false;
                outcome.err().map(Event::Failure)
            }
            Message::System(SystemEvent::Signal(signal)) => Some(Event::Signal(signal)),
            Message::System(SystemEvent::ServerChanged) => None,
        }
    }
}
