//! Counts events, cheaply enough to be called for every finding.

use foldhash::HashMap;
use mcp_hush_core::{Change, Channel, Event, Reason};
use parking_lot::Mutex;

/// A server chooses its keys, and so its paths. Past this many rows new paths are summed as `*`,
/// which leaves only as many more as there are channels, causes and sources.
const MAX_ROWS: usize = 256;
/// Enough to find a field by.
const MAX_PATH_BYTES: usize = 200;
/// Joins the parts of a row's key. Only the last part, the path, could hold one.
const SEPARATOR: &str = "\0";

#[derive(Default)]
pub(crate) struct Tally(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    rows: HashMap<Box<str>, u64>,
    /// Reused, so that only the first event of a row allocates.
    key: String,
    /// The latest drops of one kind. Dropping a frame is so quick that finding its row would show.
    streak: Option<((Channel, Reason), u64)>,
}

/// How often one thing was done in one place.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Row {
    pub(crate) channel: String,
    pub(crate) action: String,
    pub(crate) cause: String,
    /// Where a known value came from.
    pub(crate) source: String,
    pub(crate) path: String,
    pub(crate) count: u64,
}

impl Tally {
    /// Counts it under its channel, its change and `path`.
    pub(crate) fn add(&self, event: &Event<'_>, path: &str) {
        self.add_from(event, "", path);
    }

    /// Counts it under its own path and source too.
    pub(crate) fn add_in_full(&self, event: &Event<'_>) {
        self.add_from(event, event.source.unwrap_or_default(), event.path);
    }

    fn add_from(&self, event: &Event<'_>, source: &str, path: &str) {
        let mut counts = self.0.lock();
        let (Change::Dropped(reason), "") = (event.change, path) else {
            return counts.add(event.channel, event.change, source, path, 1);
        };
        match &mut counts.streak {
            Some((kind, count)) if *kind == (event.channel, reason) => *count += 1,
            _ => {
                counts.end_streak();
                counts.streak = Some(((event.channel, reason), 1));
            }
        }
    }

    /// The counts so far.
    pub(crate) fn rows(&self) -> Vec<Row> {
        let rows = self.0.lock().end_streak().clone();
        sorted(rows)
    }

    /// The counts so far, which then start again from nothing.
    pub(crate) fn take(&self) -> Vec<Row> {
        let rows = std::mem::take(self.0.lock().end_streak());
        sorted(rows)
    }
}

impl Counts {
    fn add(&mut self, channel: Channel, change: Change<'_>, source: &str, path: &str, count: u64) {
        let [source, path] = [source, path].map(|it| &it[..it.floor_char_boundary(MAX_PATH_BYTES)]);
        let Self { rows, key, .. } = self;
        key.clear();
        for part in [channel.name(), change.verb(), change.cause(), source] {
            key.push_str(part);
            key.push_str(SEPARATOR);
        }
        key.push_str(path);
        if rows.len() >= MAX_ROWS && !path.is_empty() && !rows.contains_key(key.as_str()) {
            key.replace_range(key.len() - path.len().., "*");
        }
        match rows.get_mut(key.as_str()) {
            Some(sum) => *sum += count,
            None => drop(rows.insert(key.as_str().into(), count)),
        }
    }

    /// Gives the rows, now complete.
    fn end_streak(&mut self) -> &mut HashMap<Box<str>, u64> {
        if let Some(((channel, reason), count)) = self.streak.take() {
            self.add(channel, Change::Dropped(reason), "", "", count);
        }
        &mut self.rows
    }
}

fn sorted(counts: HashMap<Box<str>, u64>) -> Vec<Row> {
    let rows = counts.into_iter().map(|(key, count)| {
        let mut parts = key.splitn(5, SEPARATOR);
        let [channel, action, cause, source, path] =
            [(); 5].map(|()| parts.next().unwrap_or("").into());
        Row { channel, action, cause, source, path, count }
    });
    let mut rows: Vec<Row> = rows.collect();
    rows.sort();
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn streaks_of_drops_are_counted_exactly() {
        let tally = Tally::default();
        for reason in [Reason::Rate, Reason::Rate, Reason::Level, Reason::Rate] {
            tally.add(&Event::new(Channel::Log, Change::Dropped(reason)), "");
        }
        assert_eq!(tally.rows(), tally.rows());
        let counts: Vec<_> = tally.take().into_iter().map(|row| (row.cause, row.count)).collect();
        assert_eq!(counts, [("level".into(), 1), ("rate".into(), 3)]);
        assert_eq!(tally.take(), []);
    }
}
