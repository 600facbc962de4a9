//! The files to scan, and the parts that they are read in.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::input::{self, GZIP_MAGIC};

/// As much as Git reads to tell text from binary.
const SAMPLE_BYTES: u64 = 8000;
/// A longer file is shared among the cores.
const PART_BYTES: u64 = 32 << 20;
/// A part is read with this much of its neighbours, for the names and keys that cross over.
const OVERLAP_BYTES: u64 = 64 << 10;
/// A file with none of these words in its path may hold the only copy of a key.
const LOG_WORDS: [&str; 8] = ["log", "logs", "debug", "jsonl", "ndjson", "out", "err", "stderr"];

pub(super) struct LogFile {
    pub(super) path: PathBuf,
    /// On disk, when it was found.
    pub(super) length: u64,
    pub(super) is_gzip: bool,
    pub(super) encoding: Encoding,
    /// Whether the user named it, or its path says that it is a log.
    pub(super) may_be_fixed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    /// UTF-8, or anything else that has ASCII in it.
    Bytes,
    Utf16 {
        is_big_endian: bool,
    },
}

#[derive(Default)]
pub(super) struct Listing {
    pub(super) files: Vec<LogFile>,
    pub(super) binaries: u64,
    pub(super) unreadable: Vec<(PathBuf, io::Error)>,
}

impl Listing {
    /// Links inside a folder are not followed, so that `--fix` stays in the folders that it got.
    pub(super) fn of(paths: &[PathBuf]) -> Self {
        let (mut listing, mut seen) = (Self::default(), HashSet::new());
        for root in paths {
            for entry in WalkDir::new(root).sort_by_file_name() {
                let (path, is_named) = match entry {
                    Ok(entry) if entry.depth() == 0 && !root.is_dir() => (entry.into_path(), true),
                    Ok(entry) if entry.file_type().is_file() => (entry.into_path(), false),
                    Ok(_) => continue,
                    Err(error) => {
                        let path = error.path().unwrap_or(root).into();
                        let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                        listing.unreadable.push((path, cause));
                        continue;
                    }
                };
                if seen.insert(fs::canonicalize(&path).unwrap_or_else(|_| path.clone())) {
                    match LogFile::examine(&path, is_named) {
                        Ok(Some(file)) => listing.files.push(file),
                        Ok(None) => listing.binaries += 1,
                        Err(error) => listing.unreadable.push((path, error)),
                    }
                }
            }
        }
        listing
    }
}

impl LogFile {
    /// Nothing for a binary file.
    fn examine(path: &Path, is_named: bool) -> io::Result<Option<Self>> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it isn't a file that can be read twice"));
        }
        let start = sample(File::open(path)?)?;
        let is_gzip = start.starts_with(GZIP_MAGIC);
        let start = if is_gzip { sample(input::unpacked(File::open(path)?)?)? } else { start };
        let encoding = match start[..] {
            [0xff, 0xfe, ..] => Encoding::Utf16 { is_big_endian: false },
            [0xfe, 0xff, ..] => Encoding::Utf16 { is_big_endian: true },
            // A log that was truncated under its writer starts with a hole.
            _ if start.iter().skip_while(|&&byte| byte == 0).any(|&it| it == 0) => return Ok(None),
            _ => Encoding::Bytes,
        };
        let whole = std::path::absolute(path)?.to_string_lossy().to_lowercase();
        let is_log = whole.split(|c: char| !c.is_alphabetic()).any(|it| LOG_WORDS.contains(&it));
        let (path, length) = (path.into(), metadata.len());
        Ok(Some(Self { path, length, is_gzip, encoding, may_be_fixed: is_named || is_log }))
    }

    /// Ranges of the unpacked bytes. The last one is open, since a client may be appending.
    pub(super) fn parts(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        let can_split = !self.is_gzip && self.encoding == Encoding::Bytes;
        let count = if can_split { self.length.div_ceil(PART_BYTES).max(1) } else { 1 };
        (1..=count)
            .map(move |n| (n - 1) * PART_BYTES..if n == count { u64::MAX } else { n * PART_BYTES })
    }

    /// The text of a part and around it, and the offset at which that starts. `watch` gets to wrap
    /// the bytes as they come from the disk.
    pub(super) fn text<'a, R: Read + 'a>(
        &self,
        part: &Range<u64>,
        watch: impl FnOnce(io::Take<File>) -> R,
    ) -> io::Result<(Box<dyn Read + 'a>, u64)> {
        let (mut file, start) = (File::open(&self.path)?, part.start.saturating_sub(OVERLAP_BYTES));
        file.seek(SeekFrom::Start(start))?;
        let bytes = watch(file.take(part.end.saturating_add(OVERLAP_BYTES) - start));
        Ok(match (self.encoding, self.is_gzip) {
            // The decoder drops the byte order mark.
            (Encoding::Utf16 { .. }, _) => (Box::new(input::text(bytes)?), 2),
            (Encoding::Bytes, true) => (input::unpacked(bytes)?, 0),
            (Encoding::Bytes, false) => (Box::new(bytes), start),
        })
    }
}

fn sample(bytes: impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    match bytes.take(SAMPLE_BYTES).read_to_end(&mut start) {
        // What there is of a damaged archive is still scanned, and the damage reported then.
        Err(error) if start.is_empty() => Err(error),
        _ => Ok(start),
    }
}

impl Encoding {
    /// How many bytes this text has in the file.
    pub(super) fn width(self, text: &[u8]) -> u64 {
        let units = |byte: &u8| match byte {
            0x80..0xc0 => 0,
            0xf0.. => 2,
            _ => 1,
        };
        match self {
            Self::Bytes => text.len() as u64,
            Self::Utf16 { .. } => 2 * text.iter().map(units).sum::<u64>(),
        }
    }

    /// How many bytes an ASCII character has.
    pub(super) fn unit(self) -> u64 {
        self.width(b" ")
    }

    pub(super) fn encode(self, text: &[u8]) -> Vec<u8> {
        let Self::Utf16 { is_big_endian } = self else { return text.into() };
        let bytes = if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
        String::from_utf8_lossy(text).encode_utf16().flat_map(bytes).collect()
    }
}
