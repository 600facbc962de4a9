//! The files that a command reads, line by line, with a progress bar on long ones.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Anything shorter is read before a bar could be.
const LONG_FILE_BYTES: u64 = 16 << 20;
/// How every gzip file starts.
pub(crate) const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// Where a line stands.
#[derive(Clone, Copy)]
pub(crate) struct Location<'a> {
    path: &'a Path,
    line: u64,
}

/// Calls `each` with every line that isn't blank, trimmed. No file, or `-`, is standard input.
/// A line longer than `max_bytes` arrives cut to that length.
pub(crate) fn for_each_line(
    paths: &[PathBuf],
    max_bytes: u64,
    mut each: impl FnMut(&str, Location<'_>) -> Result<()>,
) -> Result<()> {
    let standard_input = [PathBuf::from("-")];
    for path in if paths.is_empty() { &standard_input } else { paths } {
        let name = || path.display().to_string();
        let mut reader = BufReader::new(open(path).with_context(name)?);
        let mut bytes = Vec::new();
        for line in 1.. {
            bytes.clear();
            let count = (&mut reader).take(max_bytes).read_until(b'\n', &mut bytes);
            if count.with_context(name)? == 0 {
                break;
            }
            if !bytes.ends_with(b"\n") {
                reader.skip_until(b'\n').with_context(name)?;
            }
            // Files that were joined with `cat` have their byte order marks in the middle.
            let text = String::from_utf8_lossy(&bytes);
            let text = text.trim_start_matches('\u{feff}').trim();
            if !text.is_empty() {
                each(text, Location { path, line })?;
            }
        }
    }
    Ok(())
}

/// Opens a file, or standard input for `-`, as [`text`].
pub(crate) fn open(path: &Path) -> io::Result<impl Read + use<>> {
    text(open_with_bar(path)?)
}

/// The bytes [`unpacked`]. Text that is marked as UTF-16 arrives as UTF-8.
pub(crate) fn text<'a>(bytes: impl Read + 'a) -> io::Result<impl Read + 'a> {
    // PowerShell saves output as UTF-16, in which no detector would see anything.
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(unpacked(bytes)?))
}

/// The bytes as they are, unless they are gzip.
pub(crate) fn unpacked<'a>(mut bytes: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    (&mut bytes).take(GZIP_MAGIC.len() as u64).read_to_end(&mut start)?;
    let is_gzip = start == GZIP_MAGIC;
    let bytes = io::Cursor::new(start).chain(bytes);
    Ok(if is_gzip { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) })
}

fn open_with_bar(path: &Path) -> io::Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path)?;
    Ok(Box::new(progress_bar("reading", file.metadata()?.len()).wrap_read(file)))
}

/// It is drawn only on a terminal, and goes when it is dropped.
pub(crate) fn progress_bar(task: &'static str, bytes: u64) -> ProgressBar {
    if bytes < LONG_FILE_BYTES {
        return ProgressBar::hidden();
    }
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {bytes} of {total_bytes}, {eta} left");
    let bar = ProgressBar::new(bytes).with_style(style.expect("the template is valid"));
    bar.with_message(task).with_finish(ProgressFinish::AndClear)
}

impl std::fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.path.display(), self.line)
    }
}
