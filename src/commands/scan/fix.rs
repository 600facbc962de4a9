//! Writes masks into a file. Whenever it is stopped, the file has all of its lines.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

use super::files::LogFile;
use crate::input;

/// Takes changes of equal length, in the order of their offsets in the unpacked bytes.
pub(super) enum Fixer<'a> {
    /// A client that has the file open goes on appending to it, and loses nothing.
    InPlace(File),
    /// An archive is packed anew beside the old one, which it replaces in one step.
    Repack {
        old: Box<dyn Read>,
        position: u64,
        new: Box<GzEncoder<BufWriter<NamedTempFile>>>,
        file: &'a LogFile,
    },
}

impl<'a> Fixer<'a> {
    pub(super) fn open(file: &'a LogFile) -> io::Result<Self> {
        if !file.is_gzip {
            return Ok(Self::InPlace(OpenOptions::new().read(true).write(true).open(&file.path)?));
        }
        let path = fs::canonicalize(&file.path)?;
        let beside = NamedTempFile::with_prefix_in(".mcp-hush-", path.parent().unwrap_or(&path))?;
        let new = Box::new(GzEncoder::new(BufWriter::new(beside), Compression::default()));
        Ok(Self::Repack { old: input::unpacked(File::open(path)?)?, position: 0, new, file })
    }

    pub(super) fn overwrite(&mut self, offset: u64, before: &[u8], after: &[u8]) -> io::Result<()> {
        match self {
            Self::InPlace(file) => {
                // The file may have been truncated and filled again since it was read.
                file.seek(SeekFrom::Start(offset))?;
                expect(file, before)?;
                file.seek(SeekFrom::Start(offset))?;
                file.write_all(after)
            }
            Self::Repack { old, position, new, .. } => {
                io::copy(&mut old.take(offset - *position), new)?;
                expect(old, before)?;
                *position = offset + before.len() as u64;
                new.write_all(after)
            }
        }
    }

    pub(super) fn finish(self) -> io::Result<()> {
        let Self::Repack { mut old, mut new, file, .. } = self else { return Ok(()) };
        io::copy(&mut old, &mut new)?;
        drop(old);
        let new = new.finish()?.into_inner()?;
        let metadata = fs::metadata(&file.path)?;
        if metadata.len() != file.length {
            return Err(changed());
        }
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(new.as_file(), Some(metadata.uid()), Some(metadata.gid()))?;
        }
        // Old logs are deleted by their age.
        new.as_file().set_modified(metadata.modified()?)?;
        new.as_file().set_permissions(metadata.permissions())?;
        new.as_file().sync_all()?;
        new.persist(fs::canonicalize(&file.path)?)?;
        Ok(())
    }
}

fn expect(file: &mut impl Read, bytes: &[u8]) -> io::Result<()> {
    let mut found = Vec::new();
    file.take(bytes.len() as u64).read_to_end(&mut found)?;
    if found == bytes { Ok(()) } else { Err(changed()) }
}

fn changed() -> io::Error {
    io::Error::other("it changed meanwhile; try again")
}
