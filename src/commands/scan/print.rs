//! What a scan found, for people and as JSON. No value gets this far.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::PathBuf;

use indicatif::HumanBytes;
use serde::Serialize;

use super::files::LogFile;
use super::ledger::{Credential, Ledger};
use crate::machine;
use crate::table::{Cell, Table, counted};
use crate::terminal::Tone;

#[derive(Serialize)]
pub(super) struct Scanned {
    host: String,
    credentials: Vec<Row>,
    /// Whether there were too many to give each a row.
    truncated: bool,
    files_read: u64,
    bytes_read: u64,
    binary_files_skipped: u64,
    unreadable: Vec<String>,
}

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    detector: String,
    name: Option<String>,
    count: Reverse<u64>,
    files: Vec<String>,
}

impl Scanned {
    pub(super) fn new(
        ledger: &Ledger,
        files: &[LogFile],
        binaries: u64,
        unreadable: &[(PathBuf, io::Error)],
    ) -> Self {
        let row = |it: &Credential| Row {
            detector: it.detector.clone(),
            name: it.name.clone(),
            count: Reverse(it.count),
            files: it.files.iter().map(|&at| files[at].path.display().to_string()).collect(),
        };
        let mut rows: Vec<Row> =
            ledger.credentials.iter().filter(|it| it.count > 0).map(row).collect();
        rows.sort();
        Self {
            host: machine::host(),
            credentials: rows,
            truncated: ledger.is_full,
            files_read: files.len() as u64,
            bytes_read: files.iter().map(|file| file.length).sum(),
            binary_files_skipped: binaries,
            unreadable: unreadable.iter().map(|(path, _)| path.display().to_string()).collect(),
        }
    }

    pub(super) fn json(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{}", serde_json::to_string_pretty(self)?)
    }

    pub(super) fn text(&self, out: &mut impl Write, will_fix: bool) -> io::Result<()> {
        let cells = |Row { detector, name, count, files }: &Row| {
            let place = match files.len() as u64 - 1 {
                0 => files[0].clone(),
                more => format!("{} and {}", files[0], counted(more, "other file")),
            };
            let name = Cell::Text(name.clone().unwrap_or_default());
            vec![Cell::Text(detector.clone()), name, Cell::Count(count.0), Cell::Text(place)]
        };
        let rows: Vec<_> = self.credentials.iter().map(cells).collect();
        let read =
            format!("{} ({})", counted(self.files_read, "file"), HumanBytes(self.bytes_read));
        if rows.is_empty() {
            let tone = if self.unreadable.is_empty() { Tone::Good } else { Tone::Caution };
            writeln!(out, "{tone}  No credential in {read}.")?;
        } else {
            let found = counted(rows.len() as u64, "credential");
            let headings = vec!["Detector", "Name", "Copies", "Where"];
            Table { title: "Credentials to rotate".into(), headings, rows }.print(out)?;
            let hint = if will_fix { "" } else { " --fix masks the copies." };
            writeln!(out, "\n{}  {found} in {read}.{hint}", Tone::Bad)?;
        }
        if self.truncated {
            let text = "There are too many to tell apart; the rest share a row for each detector.";
            writeln!(out, "{}  {text}", Tone::Caution)?;
        }
        if self.binary_files_skipped > 0 {
            let skipped = counted(self.binary_files_skipped, "binary file");
            writeln!(out, "{}  Skipped {skipped}.", Tone::Caution)?;
        }
        Ok(())
    }
}
