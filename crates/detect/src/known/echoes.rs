//! Recognises the long string arguments of current and recent requests when a log repeats them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::ops::{Bound, Range};
use std::sync::Arc;

use crate::finding::Finding;
use crate::text::vector::HASH_MULTIPLIER;
use crate::view::escaped::{self, starts_quoting};

/// How much of one argument is kept. An echo that matches all of it is taken to go on to the end.
const KEPT_BYTES: usize = 16 * 1024;
/// Past this, the arguments of the oldest requests are forgotten.
const TOTAL_BYTES: usize = 4 * 1024 * 1024;
/// How much is kept of requests that have ended: little, since an idle session goes on holding it.
const ENDED_BYTES: usize = 64 * 1024;
/// What an entry costs beside its text, so that many small ones are bounded too.
const OVERHEAD: usize = 128;
/// The counters that rule out most places in a text at a glance. They grow with the entries, since
/// thousands of idle sessions may each hold one entry.
const COUNTERS_PER_ENTRY: usize = 512;
const MOST_COUNTERS: usize = 16 * 1024;

/// How far into an argument its head is looked for.
const LEAD_BYTES: usize = 256;
/// The bytes by which an argument is first recognised. They have no quote or escape in them.
const HEAD: usize = 8;

/// An argument, without its quotes and escapes.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// From its head on, as far as it is kept.
    text: Arc<[u8]>,
    /// What stands before its head.
    lead: Box<[u8]>,
    /// How many bytes of it are not kept.
    rest: usize,
    request: u64,
}

/// An echo that reaches the end of a text, and may go on in the next.
#[derive(Clone, Copy)]
pub(crate) struct Unfinished {
    pub(crate) start: usize,
    /// How many more bytes it has, if the text has matched all that is kept of it.
    pub(crate) rest: usize,
}

/// The long arguments of current and recent requests. They are found under any quoting.
#[derive(Default)]
pub struct Echoes {
    /// In order of their text, so that the longest match is a neighbour of what is looked up.
    entries: BTreeSet<Entry>,
    by_request: BTreeMap<u64, Vec<Entry>>,
    /// How many entries start with eight bytes of each hash. Empty until the first entry.
    starts: Vec<u16>,
    bytes: usize,
    /// Requests that have ended, from the oldest, each with its cost; and the sum of those.
    ended: VecDeque<(u64, usize)>,
    ended_bytes: usize,
}

/// `counters` is a power of two.
fn counter(start: &[u8; 8], counters: usize) -> usize {
    let hash = u64::from_le_bytes(*start).wrapping_mul(HASH_MULTIPLIER);
    (hash >> (64 - MOST_COUNTERS.ilog2())) as usize & (counters - 1)
}

fn counter_of<'a>(entry: &Entry, starts: &'a mut [u16]) -> &'a mut u16 {
    &mut starts[entry.text.first_chunk().map_or(0, |start| counter(start, starts.len()))]
}

impl Echoes {
    /// Looks for `argument` until its request is [forgotten](Self::forget).
    pub fn add(&mut self, request: u64, argument: &[u8], least: usize) {
        let (whole, rest) = argument.split_at(argument.len().min(KEPT_BYTES.max(least)));
        let is_head = |head: &[u8]| head.iter().all(|&byte| byte >= b' ' && !starts_quoting(byte));
        let head = whole.windows(HEAD).take(LEAD_BYTES).position(is_head).unwrap_or(0);
        let [lead, kept] =
            [0..head, head..whole.len()].map(|part| escaped::unquoted(whole, part).text);
        if kept.len() < HEAD {
            return;
        }
        while self.bytes + kept.len() > TOTAL_BYTES {
            match self.by_request.first_key_value() {
                Some((&oldest, _)) if oldest != request => self.forget(oldest),
                _ => return,
            }
        }
        let entry = Entry { text: kept.into(), lead: lead.into(), rest: rest.len(), request };
        if self.entries.insert(entry.clone()) {
            let wanted = (self.entries.len() * COUNTERS_PER_ENTRY).min(MOST_COUNTERS);
            if self.starts.len() < wanted {
                self.starts = vec![0; wanted.next_power_of_two()];
                self.entries.iter().for_each(|entry| *counter_of(entry, &mut self.starts) += 1);
            } else {
                *counter_of(&entry, &mut self.starts) += 1;
            }
            self.bytes += entry.text.len() + OVERHEAD;
            self.by_request.entry(request).or_default().push(entry);
        }
    }

    /// Stops looking for the arguments of a request.
    pub fn forget(&mut self, request: u64) {
        for entry in self.by_request.remove(&request).into_iter().flatten() {
            self.entries.remove(&entry);
            *counter_of(&entry, &mut self.starts) -= 1;
            self.bytes -= entry.text.len() + OVERHEAD;
        }
    }

    /// Forgets a request once others that have ended need its room.
    pub fn end_request(&mut self, request: u64) {
        let Some(entries) = self.by_request.get(&request) else { return };
        let cost = entries.iter().map(|entry| entry.text.len() + OVERHEAD).sum();
        self.ended.push_back((request, cost));
        self.ended_bytes += cost;
        while self.ended_bytes > ENDED_BYTES
            && let Some((oldest, cost)) = self.ended.pop_front()
        {
            self.ended_bytes -= cost;
            self.forget(oldest);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Appends the stretches of `text`, from `from` on, that repeat at least the first `least` bytes
    /// of an argument.
    #[inline]
    pub(crate) fn find(
        &self,
        text: &[u8],
        from: usize,
        least: usize,
        out: &mut Vec<Finding>,
    ) -> Option<Unfinished> {
        if self.entries.is_empty() { None } else { self.search(text, from, least, out) }
    }

    fn search(
        &self,
        text: &[u8],
        mut at: usize,
        least: usize,
        out: &mut Vec<Finding>,
    ) -> Option<Unfinished> {
        loop {
            let mut counters =
                text[at..].array_windows().map(|head| counter(head, self.starts.len()));
            at += counters.position(|it| self.starts[it] != 0)?;
            let Some((entry, common, end)) = self.longest(text, at) else {
                at += 1;
                continue;
            };
            let (lead, is_whole) = (lead(text, at, entry), common == entry.text.len());
            let (range, is_open) = match (is_whole, end == text.len()) {
                (true, _) => {
                    (lead.start..text.len().min(end + entry.rest), end + entry.rest > text.len())
                }
                (false, is_at_end) => (lead.start..end, is_at_end),
            };
            // Quotes count towards the length, though they aren't compared.
            let is_echo = range.len() >= least || is_whole && entry.lead.len() <= lead.len();
            out.extend(is_echo.then(|| Finding::payload(range.clone())));
            if is_open {
                let rest = if is_whole { end + entry.rest - text.len() } else { 0 };
                return Some(Unfinished { start: range.start, rest });
            }
            at = if is_echo { range.end } else { at + 1 };
        }
    }

    /// The entry that has most in common with the text at `at`, how much, and where that ends.
    fn longest(&self, text: &[u8], at: usize) -> Option<(&Entry, usize, usize)> {
        // The probe doubles while a longer match is possible, so its cost follows the match.
        let mut reach = 4 * HEAD;
        loop {
            let end = text.len().min(at + reach);
            let view = escaped::unquoted(text, at..end);
            let probe = Entry { text: view.text[..].into(), ..Entry::default() };
            let before =
                self.entries.range((Bound::Unbounded, Bound::Excluded(&probe))).next_back();
            let neighbours = before.into_iter().chain(self.entries.range(&probe..).next());
            let common = |entry: &Entry| {
                entry.text.iter().zip(&view.text).take_while(|(a, b)| a == b).count()
            };
            let (common, entry) =
                neighbours.map(|entry| (common(entry), entry)).max().filter(|it| it.0 >= HEAD)?;
            // The probe may end in the middle of an escape.
            if end == text.len() || common + 2 * HEAD < view.text.len() {
                return Some((entry, common, view.source(common - 1).end));
            }
            reach *= 2;
        }
    }
}

/// As much of the lead of `entry` as stands before `at`.
fn lead(text: &[u8], at: usize, entry: &Entry) -> Range<usize> {
    // No escape takes more than six bytes for one.
    let view = escaped::unquoted(text, at.saturating_sub(6 * entry.lead.len())..at);
    let common =
        entry.lead.iter().rev().zip(view.text.iter().rev()).take_while(|(a, b)| a == b).count();
    if common == 0 { at..at } else { view.source(view.text.len() - common).start..at }
}

impl fmt::Debug for Echoes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Echoes").field("len", &self.entries.len()).finish_non_exhaustive()
    }
}
