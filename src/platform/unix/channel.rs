//! Both ends of the channel between the sidecar and its watchdog.
//!
//! The server stays in the client's process group, so that it can use the terminal and dies with
//! the group. A signal to the group therefore reaches it directly, and must not be passed on. The
//! system doesn't say to whom a signal was addressed, but the watchdog is in the same group and
//! nobody addresses it: what it got, the whole group got.
//!
//! A question is one byte, a signal's number. The answer is one byte, 1 if that signal came.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::signal::{SigSet, SigmaskHow};
use rustix::event::{PollFd, PollFlags, poll};
use signal_hook::iterator::Signals;

use super::process;
use super::signals::FORWARDED;

/// Not the program's own name, or `pkill mcp-hush` would look like a signal to the group.
const NAME: &std::ffi::CStr = c"hush-watchdog";
/// The members of a group or a service get a signal one after the other, within this time.
const DELIVERY_TIME: Duration = Duration::from_millis(10);
/// A signal this soon after the same one to the group is a copy that a launcher has passed on.
const COPY_TIME: Duration = Duration::from_millis(100);
/// How long an answer is waited for, and how long a signal waits for its question.
const PATIENCE: Duration = Duration::from_secs(2);

/// The sidecar's end.
pub(crate) struct Channel {
    socket: UnixStream,
    /// Questions whose answers haven't been read. More than one only after a timeout.
    unanswered: usize,
    last_to_group: Option<(i32, Instant)>,
}

/// Starts the watchdog with its end of the channel as standard input.
pub(crate) fn connect(mut command: Command) -> io::Result<(Child, Channel)> {
    let (socket, other_end) = UnixStream::pair()?;
    socket.set_read_timeout(Some(PATIENCE))?;
    command.arg0(&*NAME.to_string_lossy()).stdin(OwnedFd::from(other_end));
    // It inherits the mask, so a signal that comes before its handlers are set waits for them.
    let mask = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
    let child = command.spawn();
    mask.thread_set_mask()?;
    Ok((child?, Channel { socket, unanswered: 0, last_to_group: None }))
}

impl Channel {
    pub(crate) fn writer(&self) -> impl Write {
        &self.socket
    }

    /// Whether the server has also received a signal that the sidecar just did.
    pub(crate) fn has_received(&mut self, server: &Child, signal: i32) -> bool {
        self.went_to_group(signal) && process::is_in_our_group(server)
    }

    fn went_to_group(&mut self, signal: i32) -> bool {
        let is_copy =
            self.last_to_group.is_some_and(|(last, at)| last == signal && at.elapsed() < COPY_TIME);
        thread::sleep(DELIVERY_TIME);
        // In doubt it is passed on: twice is better than never.
        let was_seen = self.ask(signal).unwrap_or(false);
        if was_seen {
            self.last_to_group = Some((signal, Instant::now()));
        }
        was_seen || is_copy
    }

    fn ask(&mut self, signal: i32) -> io::Result<bool> {
        self.socket.write_all(&[signal as u8])?;
        self.unanswered += 1;
        let mut answer = [0];
        while self.unanswered > 0 {
            self.socket.read_exact(&mut answer)?;
            self.unanswered -= 1;
        }
        Ok(answer == [1])
    }
}

/// The watchdog's end. Answers questions until the sidecar is gone, and then kills the server.
pub(crate) fn serve(server: u32) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_name(NAME)?;
    let mut socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut signals = Signals::new(FORWARDED)?;
    let handled: Result<SigSet, _> = FORWARDED.into_iter().map(TryInto::try_into).collect();
    handled?.thread_unblock()?;
    let (mut arrivals, mut question) = (HashMap::new(), [0]);
    loop {
        // A signal interrupts the wait. With one thread, its handler has run by the next line.
        let is_asked = poll(&mut [PollFd::new(&socket, PollFlags::IN)], None).is_ok();
        arrivals.extend(signals.pending().map(|signal| (signal, Instant::now())));
        if is_asked {
            let answered = socket.read_exact(&mut question).and_then(|()| {
                let arrival = arrivals.remove(&question[0].into());
                socket.write_all(&[arrival.is_some_and(|at| at.elapsed() < PATIENCE).into()])
            });
            if answered.is_err() {
                process::kill(server);
                return Ok(());
            }
        }
    }
}
