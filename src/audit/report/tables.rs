//! The report's tables, the same in the terminal and on the page.

use std::cmp::Reverse;

use super::Report;
use super::sums::{Breakdown, Sum};
use crate::table::{Cell, Table};

/// A column's heading, and how to read it from a row's sum.
type Column = (&'static str, fn(&Sum) -> Cell);

const RUNS: Column = ("Runs", |sum| Cell::Count(sum.started));
const UNFINISHED: Column = ("Unfinished", |sum| Cell::Count(sum.started.saturating_sub(sum.ended)));
const MASKED: Column = ("Masked", |sum| Cell::Count(sum.masked));
const MONITORED: Column = ("Monitored", |sum| Cell::Count(sum.monitored));
const OTHER: Column = ("Other changes", |sum| Cell::Count(sum.other));
const COUNT: Column = ("Count", OTHER.1);
const FIRST: Column = ("First record", |sum| minute(sum.seen.map(|(first, _)| first)));
const LAST: Column = ("Last record", |sum| minute(sum.seen.map(|(_, last)| last)));

impl Report {
    /// The tables that have rows, each cut to its `limit` largest.
    pub(crate) fn tables(&self, limit: usize) -> Vec<Table> {
        let sums = &self.sums;
        // A column of zeros would only raise the question what it means.
        let found = if sums.total().monitored > 0 { &[MASKED, MONITORED][..] } else { &[MASKED] };
        let by_server = [found, &[OTHER, RUNS, UNFINISHED]].concat();
        let place = ["Server", "Channel", "Path", "Detector"];
        let mut tables = vec![
            sums.servers.table("By server", ["Server"], &by_server),
            sums.detectors.table("By detector", ["Detector"], found),
            sums.channels.table("By channel", ["Channel"], &[found, &[OTHER]].concat()),
            sums.reasons.table("Other changes", ["Change", "Reason", "Mode"], &[COUNT]),
            sums.policies.table("Policies in force", ["Digest", "Mode"], &[FIRST, LAST]),
            sums.places.table("Where the findings were", place, found),
        ];
        tables.retain(|table| !table.rows.is_empty());
        for table in &mut tables {
            if table.rows.len() > limit {
                table.title += &format!(" (the largest {limit} of {})", table.rows.len());
                table.rows.truncate(limit);
            }
        }
        tables
    }
}

impl<const N: usize> Breakdown<N> {
    fn table(&self, title: &str, names: [&'static str; N], columns: &[Column]) -> Table {
        let mut rows: Vec<_> = self.0.iter().collect();
        rows.sort_by_key(|(_, sum)| Reverse((sum.findings(), sum.other)));
        let rows = rows.into_iter().map(|(names, sum)| {
            let names = names.iter().cloned().map(Cell::Text);
            names.chain(columns.iter().map(|(_, read)| read(sum))).collect()
        });
        let headings = names.into_iter().chain(columns.iter().map(|(heading, _)| *heading));
        Table { title: title.to_owned(), headings: headings.collect(), rows: rows.collect() }
    }
}

fn minute(time: Option<jiff::Timestamp>) -> Cell {
    Cell::Text(time.map(|time| time.strftime("%F %R").to_string()).unwrap_or_default())
}
