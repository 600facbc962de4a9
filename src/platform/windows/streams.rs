//! The sidecar's own streams, and the pipes from the server.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::io::{AsHandle, OwnedHandle};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use crate::platform::{Received, Standard};
use crate::terminal;

/// No more than the relays' buffers hold.
const CHUNK_BYTES: usize = 64 * 1024;

/// By [`Standard`]: whether a write has found the reader gone.
static IS_BROKEN: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];

pub(crate) type PipeEnd = OwnedHandle;

pub(crate) fn close_stdout() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

impl Standard {
    /// A pipe's size is fixed when it is made.
    pub(crate) fn widen(self) {}

    fn file(self) -> io::Result<&'static File> {
        static FILES: LazyLock<[Option<File>; 3]> = LazyLock::new(|| {
            let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
            [stdin.as_handle(), stdout.as_handle(), stderr.as_handle()]
                .map(|handle| handle.try_clone_to_owned().ok().map(File::from))
        });
        FILES[self as usize].as_ref().ok_or_else(|| io::ErrorKind::BrokenPipe.into())
    }

    /// Known only from a failed write. An empty write would tell sooner, but a reader may take it
    /// for the end of the stream.
    pub(crate) fn has_hung_up(self) -> bool {
        IS_BROKEN[self as usize].load(Ordering::Relaxed)
    }
}

impl Read for Standard {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file()?.read(buffer)
    }
}

impl Write for Standard {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file().and_then(|mut file| file.write(bytes));
        if written.as_ref().is_err_and(terminal::is_closed_pipe) {
            IS_BROKEN[*self as usize].store(true, Ordering::Relaxed);
        }
        written
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A pipe from the server. Such pipes can't be polled, so a thread reads it; `None` is a wake.
pub(crate) struct Pipe(Receiver<Option<Vec<u8>>>);

pub(crate) struct Waker(SyncSender<Option<Vec<u8>>>);

impl Waker {
    pub(crate) fn wake(&self) {
        // If the channel is full, the reader is about to wake anyway.
        let _ = self.0.try_send(None);
    }
}

impl Pipe {
    pub(crate) fn new(end: PipeEnd) -> io::Result<(Self, Waker)> {
        let (sender, chunks) = mpsc::sync_channel(1);
        let (waker, mut pipe) = (Waker(sender.clone()), File::from(end));
        thread::Builder::new().spawn(move || {
            let mut chunk = vec![0; CHUNK_BYTES];
            loop {
                let count = pipe.read(&mut chunk).unwrap_or(0);
                if sender.send(Some(chunk[..count].to_vec())).is_err() || count == 0 {
                    return;
                }
            }
        })?;
        Ok((Self(chunks), waker))
    }

    pub(crate) fn widen(&self) {}

    pub(crate) fn read(&mut self, buffer: &mut [u8], timeout: Option<Duration>) -> Received {
        match self.0.recv_timeout(timeout.unwrap_or(Duration::MAX)) {
            Ok(Some(chunk)) if !chunk.is_empty() => {
                buffer[..chunk.len()].copy_from_slice(&chunk);
                Received::Bytes(chunk.len())
            }
            Ok(None) | Err(RecvTimeoutError::Timeout) => Received::Nothing,
            Ok(Some(_)) | Err(RecvTimeoutError::Disconnected) => Received::End,
        }
    }
}
