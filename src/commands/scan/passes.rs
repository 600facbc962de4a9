//! The readings of the logs: to gather credentials, to count their copies, and to mask them.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use indicatif::ProgressBar;
use parking_lot::Mutex;

use super::detect::{Detection, Occurrence};
use super::files::LogFile;
use super::fix::Fixer;
use super::ledger::{Ledger, Position};
use super::mask::mask;
use crate::input;

/// What went wrong, by the file's index.
pub(super) type Failures = BTreeMap<usize, io::Error>;

/// Adds the files' credentials to a ledger that holds those of the clients' configurations, and
/// counts them all. Gives the detection that knows them.
pub(super) fn find(files: &[LogFile], ledger: Ledger) -> (Ledger, Detection, Failures) {
    let (mut detection, configured) = (Detection::default(), ledger.credentials.len());
    ledger.teach(&mut detection, 0);
    let ledger = Mutex::new(ledger);
    let [leaky, unclear] = [(); 2].map(|()| Mutex::new(BTreeSet::new()));
    let all: BTreeSet<usize> = (0..files.len()).collect();
    let mut failures = read("gathering", files, &all, &detection, |occurrence, position| {
        leaky.lock().insert(position.0);
        let mut ledger = ledger.lock();
        match occurrence.copy_of {
            None => ledger.gather(occurrence, position),
            Some(_) if ledger.holds(&occurrence) => {}
            // It may be another credential that has a piece in common with a configured one.
            Some(_) => drop(unclear.lock().insert(position.0)),
        }
    });
    read(
        "gathering",
        files,
        &unclear.into_inner(),
        &Detection::default(),
        |occurrence, position| {
            ledger.lock().gather(occurrence, position);
        },
    );
    // Unless there is a new value to look for, a file that showed nothing has nothing.
    let has_new = ledger.lock().teach(&mut detection, configured);
    let again = if has_new { all } else { leaky.into_inner() };
    failures.extend(read("counting", files, &again, &detection, |occurrence, (file, _)| {
        ledger.lock().count(&occurrence, file);
    }));
    (ledger.into_inner(), detection, failures)
}

/// Calls `each` with every credential in the files with these indexes, from all cores and in no order.
fn read(
    task: &'static str,
    files: &[LogFile],
    indexes: &BTreeSet<usize>,
    detection: &Detection,
    each: impl Fn(Occurrence, Position) + Sync,
) -> Failures {
    let bar = progress_bar(task, files, indexes);
    let parts = indexes.iter().flat_map(|&index| files[index].parts().map(move |it| (index, it)));
    in_parallel(&parts.collect::<Vec<_>>(), |index, part| {
        read_part(&files[index], part, detection, &bar, |it, offset| each(it, (index, offset)))
    })
}

fn progress_bar(task: &'static str, files: &[LogFile], indexes: &BTreeSet<usize>) -> ProgressBar {
    input::progress_bar(task, indexes.iter().map(|&at| files[at].length).sum())
}

/// A credential belongs to the part in which it starts.
fn read_part(
    file: &LogFile,
    part: &Range<u64>,
    detection: &Detection,
    bar: &ProgressBar,
    mut each: impl FnMut(Occurrence, u64),
) -> io::Result<()> {
    let (text, start) = file.text(part, |bytes| bar.wrap_read(bytes))?;
    detection.occurrences(text, start, file.encoding, |occurrence, offset| {
        if part.contains(&offset) {
            each(occurrence, offset);
        }
    })
}

/// Masks every credential in the files with these indexes.
pub(super) fn fix(files: &[LogFile], indexes: &BTreeSet<usize>, detection: &Detection) -> Failures {
    let bar = progress_bar("masking", files, indexes);
    // Whole files, so that no reader sees what another has half overwritten.
    let wholes: Vec<_> = indexes.iter().map(|&index| (index, 0..u64::MAX)).collect();
    in_parallel(&wholes, |index, whole| fix_file(&files[index], whole, detection, &bar))
}

fn fix_file(
    file: &LogFile,
    whole: &Range<u64>,
    detection: &Detection,
    bar: &ProgressBar,
) -> io::Result<()> {
    if !file.may_be_fixed {
        return Err(io::Error::other("its path doesn't say that it is a log; name it to fix it"));
    }
    let (mut fixer, encoding) = (Fixer::open(file)?, file.encoding);
    let (text, start) = file.text(whole, |bytes| bar.wrap_read(bytes))?;
    detection.hits(text, start, encoding, |hit| {
        let (range, new) = mask(hit, encoding);
        let offset = hit.offset + encoding.width(&hit.text[hit.range.start..range.start]);
        let old = &hit.text[range];
        fixer.overwrite(offset, &encoding.encode(old), &encoding.encode(new.as_bytes()))
    })?;
    fixer.finish()
}

fn in_parallel(
    parts: &[(usize, Range<u64>)],
    work: impl Fn(usize, &Range<u64>) -> io::Result<()> + Sync,
) -> Failures {
    let (next, failures) = (AtomicUsize::new(0), Mutex::new(Failures::new()));
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for _ in 0..cores.min(parts.len()) {
            scope.spawn(|| {
                while let Some((file, part)) = parts.get(next.fetch_add(1, Ordering::Relaxed)) {
                    if let Err(error) = work(*file, part) {
                        failures.lock().insert(*file, error);
                    }
                }
            });
        }
    });
    failures.into_inner()
}

#[cfg(test)]
mod tests {
    use super::super::files::Listing;
    use super::*;

    #[test]
    fn a_credential_counts_once_wherever_two_parts_meet() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = "started\npassword=Maple!Torch77\nended\n";
        std::fs::write(&file, text).unwrap();
        let (file, detection) =
            (&Listing::of(&[file.path().into()]).files[0], Detection::default());
        for cut in 0..text.len() as u64 {
            let mut found = Vec::new();
            for part in [0..cut, cut..u64::MAX] {
                let each = |it: Occurrence, offset| found.push((it.value, offset));
                read_part(file, &part, &detection, &ProgressBar::hidden(), each).unwrap();
            }
            assert_eq!(found, [(b"Maple!Torch77".to_vec(), 17)]);
        }
    }
}
