//! The report's tables, the same in the terminal and on the page.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::Report;
use super::sum::Sum;
use super::sums::{Breakdown, Group};
use crate::table::{Cell, Table};

/// Enough of a digest to tell policies apart, and to compare with what `check` prints.
const DIGEST_CHARS: usize = 12;
const UNKNOWN: &str = "(unknown)";

/// A column's heading, and how to read it from a row's sum.
type Column = (&'static str, fn(&Sum) -> Cell);

const RUNS: Column = ("Runs", |sum| Cell::Count(sum.started));
const RUNS_UNDER: Column = ("Runs", |sum| Cell::Count(sum.entered));
const SILENT: Column = ("Runs", |sum| Cell::Count(sum.silent()));
const UNFINISHED: Column = ("Unfinished", |sum| Cell::Count(sum.started.saturating_sub(sum.ended)));
const MASKED: Column = ("Masked", |sum| Cell::Count(sum.masked));
const MONITORED: Column = ("Monitored", |sum| Cell::Count(sum.monitored));
const OTHER: Column = ("Other changes", |sum| Cell::Count(sum.other));
const COUNT: Column = ("Count", OTHER.1);
const FIRST: Column = ("First record", |sum| Cell::Text(minute(sum.seen.map(|(first, _)| first))));
const LAST: Column = ("Last record", |sum| Cell::Text(minute(sum.seen.map(|(_, last)| last))));

impl Report {
    /// Who ran what, under which policy. Each table is cut to its first `limit` rows.
    pub(crate) fn coverage(&self, limit: usize) -> Vec<Table> {
        let sums = &self.sums;
        let off_policy = sums.by(|it| {
            let [host, user, server] = it.place();
            let [name, digest] = it.policy();
            (!sums.is_expected(&it.rules)).then_some([host, user, server, name, digest])
        });
        let policies = sums.by(|it| {
            let [name, digest] = it.policy();
            Some([name, digest, known(&it.rules.mode)])
        });
        let exceptions = sums.by(|it| {
            let until = it.rules.until.map_or("no end".into(), |until| minute(Some(until)));
            let [name, _] = it.policy();
            Some([name, it.rules.exception.clone()?, until, known(&it.server)])
        });
        let mut silent = sums.by(|it| Some(it.place()));
        silent.0.retain(|_, sum| sum.silent() > 0);

        let counts = [self.found(), &[OTHER, RUNS, UNFINISHED]].concat();
        let mut tables = vec![
            off_policy.table(
                "Runs under another policy",
                ["Host", "User", "Server", "Policy", "Digest"],
                &[RUNS_UNDER, LAST],
            ),
            policies.table("Policies", ["Policy", "Digest", "Mode"], &[RUNS_UNDER, FIRST, LAST]),
            exceptions.table(
                "Exceptions",
                ["Policy", "Entry", "Until", "Server"],
                &[RUNS_UNDER, LAST],
            ),
            silent.table("Runs that saw no MCP traffic", ["Host", "User", "Server"], &[SILENT]),
            self.servers().ranked("Servers", ["Server"], &counts),
            self.hosts(),
        ];
        cut(&mut tables, limit);
        tables
    }

    /// What was found and changed. Each table is cut to its `limit` largest rows.
    pub(crate) fn findings(&self, limit: usize) -> Vec<Table> {
        let (sums, found) = (&self.sums, self.found());
        let place = ["Server", "Channel", "Path", "Detector"];
        let mut tables = vec![
            sums.detectors.ranked("By detector", ["Detector"], found),
            sums.channels.ranked("By channel", ["Channel"], &[found, &[OTHER]].concat()),
            sums.reasons.ranked("Other changes", ["Change", "Reason", "Mode"], &[COUNT]),
            sums.sources.ranked("Secrets that servers printed", ["Server", "Source"], found),
            sums.places.ranked("Where the findings were", place, found),
        ];
        cut(&mut tables, limit);
        tables
    }

    pub(super) fn servers(&self) -> Breakdown<1> {
        self.sums.by(|it| Some([known(&it.server)]))
    }

    /// One row for each user of each host, with their servers and policies as lists.
    fn hosts(&self) -> Table {
        let mut table = self.sums.by(|it| Some([known(&it.host), known(&it.user)])).table(
            "Hosts",
            ["Host", "User"],
            &[&[RUNS], self.found(), &[LAST]].concat(),
        );
        let policy = |it: &Group| it.policy()[0].clone();
        for (heading, name) in [
            ("Policies", &policy as &dyn Fn(&Group) -> String),
            ("Servers", &|it: &Group| known(&it.server)),
        ] {
            let sums = self.sums.by(|it| Some([known(&it.host), known(&it.user), name(it)]));
            // These are in the order of the table's rows.
            let keys: Vec<&[String; 3]> = sums.0.keys().collect();
            for (row, keys) in table.rows.iter_mut().zip(keys.chunk_by(|a, b| a[..2] == b[..2])) {
                let names: Vec<&str> = keys.iter().map(|[.., name]| name.as_str()).collect();
                row.insert(2, Cell::Text(names.join(", ")));
            }
            table.headings.insert(2, heading);
        }
        table
    }

    /// A column of zeros would only raise the question what it means.
    fn found(&self) -> &'static [Column] {
        if self.sums.total().monitored > 0 { &[MASKED, MONITORED] } else { &[MASKED] }
    }
}

impl Group {
    fn place(&self) -> [String; 3] {
        [&self.host, &self.user, &self.server].map(|name| known(name))
    }

    /// Its name, and the start of its digest.
    fn policy(&self) -> [String; 2] {
        let digest: String = self.rules.policy.chars().take(DIGEST_CHARS).collect();
        [known(&self.rules.policy_name), known(&digest)]
    }
}

impl<const N: usize> Breakdown<N> {
    /// In the order of the names.
    fn table(&self, title: &str, names: [&'static str; N], columns: &[Column]) -> Table {
        table(title, names, self.0.iter().collect(), columns)
    }

    /// With the most findings first.
    fn ranked(&self, title: &str, names: [&'static str; N], columns: &[Column]) -> Table {
        let mut rows: Vec<_> = self.0.iter().collect();
        rows.sort_by_key(|(_, sum)| Reverse((sum.findings(), sum.other)));
        table(title, names, rows, columns)
    }
}

fn table<const N: usize>(
    title: &str,
    names: [&'static str; N],
    rows: Vec<(&[String; N], &Sum)>,
    columns: &[Column],
) -> Table {
    let rows = rows.into_iter().map(|(names, sum)| {
        let names = names.iter().cloned().map(Cell::Text);
        names.chain(columns.iter().map(|(_, read)| read(sum))).collect()
    });
    let headings = names.into_iter().chain(columns.iter().map(|(heading, _)| *heading));
    Table { title: title.to_owned(), headings: headings.collect(), rows: rows.collect() }
}

fn cut(tables: &mut Vec<Table>, limit: usize) {
    tables.retain(|table| !table.rows.is_empty());
    tables.iter_mut().for_each(|table| table.cut(limit));
}

/// Release 0.1.0 recorded no host, user or policy name, and a start record may be missing.
fn known(name: &str) -> String {
    if name.is_empty() { UNKNOWN } else { name }.into()
}

fn minute(time: Option<Timestamp>) -> String {
    time.map(|time| time.strftime("%F %R").to_string()).unwrap_or_default()
}
