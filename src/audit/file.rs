//! Appends whole lines to a file that others append to, and that may be rotated.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

pub(super) struct SharedFile {
    path: PathBuf,
    file: File,
}

impl SharedFile {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.into(), file: open(path)? })
    }

    /// Writes everything or nothing: half a line would spoil the next sidecar's record too.
    pub(super) fn append(&mut self, lines: &str) -> io::Result<()> {
        // Opening it for each write, once a second at most, follows a rotation on every system.
        // If that fails, the records are still better off in the old file.
        if self.file.metadata()?.is_file()
            && let Ok(file) = open(&self.path)
        {
            self.file = file;
        }
        // Where there are no locks, appending is still safe, and only cutting back is not.
        let length = self.file.lock().and_then(|()| self.file.metadata()).map(|file| file.len());
        let newline = if self.last_byte().is_ok_and(|byte| byte != b'\n') { "\n" } else { "" };
        let written = self.file.write_all([newline, lines].concat().as_bytes());
        if let (Err(_), Ok(length)) = (&written, length) {
            let _ = self.file.set_len(length);
        }
        let _ = self.file.unlock();
        written
    }

    /// An editor or a crash may have left the last line open.
    fn last_byte(&mut self) -> io::Result<u8> {
        let mut byte = [0];
        self.file.seek(SeekFrom::End(-1))?;
        self.file.read_exact(&mut byte)?;
        Ok(byte[0])
    }
}

fn open(path: &Path) -> io::Result<File> {
    let (mut folders, mut options) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    if let Some(folder) = path.parent() {
        folders.recursive(true).create(folder)?;
    }
    // A pipe must not be opened for reading, and an administrator may allow only writing.
    options.append(true).create(true);
    options.read(path.is_file()).open(path).or_else(|_| options.read(false).open(path))
}
