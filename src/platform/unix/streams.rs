//! The sidecar's own streams, and the pipes from the server.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};

use crate::platform::{Received, Standard};

pub(crate) type PipeEnd = OwnedFd;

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

    pub(crate) fn read(&mut self, buffer: &mut [u8], timeout: Option<Duration>) -> Received {
        let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
        let mut ends = [self.data.as_fd(), self.wakes.as_fd()]
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        while poll(&mut ends, timeout.as_ref()) == Err(Errno::INTR) {}
        let [has_data, is_woken] = ends.map(|end| !end.revents().is_empty());
        if is_woken {
            let _ = self.wakes.read(&mut [0; 256]);
        }
        match has_data.then(|| rustix::io::read(&self.data, buffer)) {
            None | Some(Err(Errno::INTR)) => Received::Nothing,
            Some(Ok(0) | Err(_)) => Received::End,
            Some(Ok(count)) => Received::Bytes(count),
        }
    }
}
