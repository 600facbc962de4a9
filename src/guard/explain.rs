//! `--explain`: says what was masked or dropped and why. An event holds no value, so neither does this.

use std::collections::BTreeMap;

use mcp_hush_tower::{Change, Event, Reason};
use parking_lot::Mutex;

/// Between two ticks. A flood must not become a flood of explanations.
const MOST_LINES: usize = 64;
const OVERFLOW: &str = "other changes, too many to list";

/// The explanations since they were last taken, each with its count.
#[derive(Default)]
pub(super) struct Explanations(Mutex<BTreeMap<String, u64>>);

impl Explanations {
    pub(super) fn add(&self, event: &Event<'_>) {
        let line = match why(event.change) {
            Some(why) => format!("{event}: {why}"),
            None => event.to_string(),
        };
        let mut lines = self.0.lock();
        let has_room = lines.len() < MOST_LINES || lines.contains_key(&line);
        *lines.entry(if has_room { line } else { OVERFLOW.into() }).or_default() += 1;
    }

    pub(super) fn take(&self) -> impl Iterator<Item = String> + use<> {
        std::mem::take(&mut *self.0.lock()).into_iter().map(|(line, count)| match count {
            1 => line,
            _ => format!("{line} ({count} times)"),
        })
    }
}

/// The rule behind a change. For a mask, the event's own text names the detector.
fn why(change: Change<'_>) -> Option<&'static str> {
    let reason = match change {
        Change::Omitted(reason) | Change::Dropped(reason) => reason,
        Change::Repaired => return Some("a client would have rejected the frame"),
        _ => return None,
    };
    Some(match reason {
        Reason::Level => "below the client's level, `level.initial` or `level.floor`",
        Reason::Rate => "past a limit under `rate`",
        Reason::Fields => "not kept by the rules under `fields`",
        Reason::Payload => "a copy of a request or a result; see `payloads`",
        Reason::Size => "past a limit under `limits`",
        Reason::Stale => "its request has ended, or its progress didn't rise",
        Reason::NotAFrame => "not JSON-RPC, so it was moved to stderr",
        Reason::Unread => "stderr isn't being read",
        Reason::Failure => "mcp-hush failed to examine it",
        _ => return None,
    })
}
