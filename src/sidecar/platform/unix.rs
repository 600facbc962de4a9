//! Linux and macOS.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::thread;
use std::time::Duration;

use process_wrap::std::CommandWrap;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::Signals;

use super::{Arrival, Notice, Server, Standard};

const ENDING_SIGNALS: [i32; 4] = [SIGTERM, SIGINT, SIGHUP, SIGQUIT];

pub(crate) type PipeEnd = OwnedFd;

pub(crate) fn find_program(name: &OsStr) -> OsString {
    name.into()
}

/// Call it on the main thread: on Linux the server is killed when the calling thread ends.
pub(crate) fn spawn(command: Command) -> io::Result<Server> {
    let mut command = CommandWrap::from(command);
    #[cfg(target_os = "linux")]
    command.wrap(process_wrap::std::PropagateThreadDeath::new(signal_hook::consts::SIGKILL)?);
    command.spawn()
}

/// Call it after [`spawn`], so that the server inherits signals that were ignored, as by `nohup`.
pub(crate) fn watch_signals(tell: impl Fn(Notice) + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new(ENDING_SIGNALS.into_iter().chain([SIGUSR1, SIGUSR2, SIGCHLD]))?;
    let notice = |signal: i32| {
        if signal == SIGCHLD { Notice::ServerChanged } else { Notice::Signal(signal) }
    };
    thread::Builder::new().spawn(move || signals.forever().map(notice).for_each(tell)).map(drop)
}

/// Returns whether the signal asks for the end.
pub(crate) fn forward_signal(server: &mut Server, signal: i32) -> bool {
    // Once the server has been waited for, its id may be another process's.
    if matches!(server.try_wait(), Ok(None)) {
        let _ = server.signal(signal);
    }
    ENDING_SIGNALS.contains(&signal)
}

pub(crate) fn terminate(server: &mut Server) {
    forward_signal(server, SIGTERM);
}

/// The status as a shell gives it, if the server has exited.
pub(crate) fn exit_status(server: &mut Server) -> io::Result<Option<i32>> {
    let status = server.try_wait()?;
    Ok(status.map(|status| status.code().unwrap_or(128 + status.signal().unwrap_or(0))))
}

pub(crate) fn close_stdout() -> io::Result<()> {
    Ok(rustix::stdio::dup2_stdout(File::options().write(true).open("/dev/null")?)?)
}

/// Lets a pipe hold several reads' worth, so that its two ends wait for each other less often.
/// A stream that is no pipe, or can't grow, works as it is.
fn widen(#[cfg_attr(not(target_os = "linux"), expect(unused))] stream: BorrowedFd<'_>) {
    #[cfg(target_os = "linux")]
    {
        const WIDE_BYTES: usize = 256 * 1024;
        if rustix::pipe::fcntl_getpipe_size(stream).is_ok_and(|size| size < WIDE_BYTES) {
            let _ = rustix::pipe::fcntl_setpipe_size(stream, WIDE_BYTES);
        }
    }
}

impl Standard {
    pub(crate) fn widen(self) {
        widen(self.fd());
    }

    fn fd(self) -> BorrowedFd<'static> {
        match self {
            Self::Input => rustix::stdio::stdin(),
            Self::Output => rustix::stdio::stdout(),
            Self::Error => rustix::stdio::stderr(),
        }
    }

    /// Whether the other end is closed. Nothing is read or written.
    pub(crate) fn has_hung_up(self) -> bool {
        // macOS reports a hang-up only along with an event that was asked for.
        let mut stream = [PollFd::from_borrowed_fd(self.fd(), self.readiness())];
        poll(&mut stream, Some(&Timespec::default())).is_ok()
            && stream[0].revents().intersects(PollFlags::HUP | PollFlags::ERR)
    }

    fn readiness(self) -> PollFlags {
        if self == Self::Input { PollFlags::IN } else { PollFlags::OUT }
    }

    /// The stream may have come non-blocking, and its mode isn't ours alone to change.
    fn blocking(self, mut call: impl FnMut() -> rustix::io::Result<usize>) -> io::Result<usize> {
        loop {
            match call() {
                Err(Errno::AGAIN) => {
                    _ = poll(&mut [PollFd::from_borrowed_fd(self.fd(), self.readiness())], None)
                }
                Err(Errno::INTR) => {}
                result => return Ok(result?),
            }
        }
    }
}

impl Read for Standard {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.blocking(|| rustix::io::read(self.fd(), &mut *buffer))
    }
}

impl Write for Standard {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.blocking(|| rustix::io::write(self.fd(), bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A pipe from the server, whose reads can time out or be woken.
pub(crate) struct Pipe {
    data: OwnedFd,
    wakes: PipeReader,
}

pub(crate) struct Waker(PipeWriter);

impl Waker {
    pub(crate) fn wake(&self) {
        // If this pipe is full, a wake is waiting already.
        let _ = (&self.0).write(&[0]);
    }
}

impl Pipe {
    pub(crate) fn new(data: PipeEnd) -> io::Result<(Self, Waker)> {
        let (wakes, waker) = io::pipe()?;
        ioctl_fionbio(&waker, true)?;
        Ok((Self { data, wakes }, Waker(waker)))
    }

    pub(crate) fn widen(&self) {
        widen(self.data.as_fd());
    }

    pub(crate) fn read(&mut self, buffer: &mut [u8], timeout: Option<Duration>) -> Arrival {
        let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
        let mut ends = [self.data.as_fd(), self.wakes.as_fd()]
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        while poll(&mut ends, timeout.as_ref()) == Err(Errno::INTR) {}
        let [has_data, is_woken] = ends.map(|end| !end.revents().is_empty());
        if is_woken {
            let _ = self.wakes.read(&mut [0; 256]);
        }
        match has_data.then(|| rustix::io::read(&self.data, buffer)) {
            None | Some(Err(Errno::INTR)) => Arrival::Nothing,
            Some(Ok(0) | Err(_)) => Arrival::End,
            Some(Ok(count)) => Arrival::Bytes(count),
        }
    }
}
