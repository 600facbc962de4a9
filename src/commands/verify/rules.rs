//! The logging rules, each judged from what was observed.

use mcp_hush_core::{Channel, Level};
use serde::Serialize;

use super::observed::Observed;
use super::probe::FILTER_LEVELS;
use crate::table::{counted, grouped};

/// The default of `limits.data_bytes`.
const LARGE_LOG_BYTES: usize = 16 << 10;
/// JSON-RPC's "invalid params".
const INVALID_PARAMS: i64 = -32602;
/// The channels that the default policy masks.
const CHANNELS: [Channel; 6] = [
    Channel::Log,
    Channel::Stderr,
    Channel::Stray,
    Channel::Progress,
    Channel::Status,
    Channel::Error,
];

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Grade {
    Pass,
    Fail,
    /// The server did nothing that would show either.
    Untested,
}

#[derive(Serialize)]
pub(super) struct Judgement {
    pub(super) result: Grade,
    /// Counts and names of detectors, and never a value.
    pub(super) detail: String,
}

impl Judgement {
    fn pass() -> Self {
        Self { result: Grade::Pass, detail: String::new() }
    }

    fn fail(why: impl Into<String>) -> Self {
        Self { result: Grade::Fail, detail: why.into() }
    }

    fn untested(why: &str) -> Self {
        Self { result: Grade::Untested, detail: why.into() }
    }
}

/// Every rule's name and judgement, always in the same order.
pub(super) fn judge(seen: &Observed) -> Vec<(String, Judgement)> {
    let mut rules = vec![("declares logging".into(), declaration(seen))];
    for level in FILTER_LEVELS {
        rules.push((format!("filters at {}", level.name()), filtering(seen, level)));
    }
    rules.push(("refuses an invalid level".into(), invalid_level(seen)));
    // The rules so far bind only a server that logs, or says that it does.
    if !seen.declares_logging && !seen.has_logged() {
        for (_, judgement) in &mut rules {
            *judgement = Judgement::untested("doesn't log");
        }
    }
    rules.extend([
        ("only frames on stdout".into(), stray_lines(seen)),
        ("valid log frames".into(), validity(seen)),
        (format!("logs within {} KiB", LARGE_LOG_BYTES >> 10), size(seen)),
    ]);
    for channel in CHANNELS {
        rules.push((format!("no leaks in {}", channel.name()), leaks(seen, channel)));
    }
    rules
}

fn declaration(seen: &Observed) -> Judgement {
    if seen.declares_logging { Judgement::pass() } else { Judgement::fail("no") }
}

fn filtering(seen: &Observed, level: Level) -> Judgement {
    let below = seen.below_level[level as usize];
    if below > 0 {
        Judgement::fail(format!("{} below it", counted(below, "log")))
    } else if seen.refused_a_level {
        Judgement::fail("refuses a valid level")
    } else if seen.lowest_level.is_none_or(|lowest| lowest >= level) {
        Judgement::untested("no lower logs")
    } else {
        Judgement::pass()
    }
}

fn invalid_level(seen: &Observed) -> Judgement {
    match seen.invalid_level_error {
        Some(INVALID_PARAMS) => Judgement::pass(),
        Some(code) => Judgement::fail(format!("answers {code}, not {INVALID_PARAMS}")),
        None => Judgement::fail("accepts it"),
    }
}

fn stray_lines(seen: &Observed) -> Judgement {
    match seen.stray_lines {
        0 => Judgement::pass(),
        count => Judgement::fail(counted(count, "other line")),
    }
}

fn validity(seen: &Observed) -> Judgement {
    match seen.invalid_logs {
        _ if !seen.has_logged() => Judgement::untested("no logs"),
        0 => Judgement::pass(),
        count => Judgement::fail(counted(count, "invalid frame")),
    }
}

fn size(seen: &Observed) -> Judgement {
    match seen.largest_log {
        0 => Judgement::untested("no logs"),
        1..=LARGE_LOG_BYTES => Judgement::pass(),
        bytes => Judgement::fail(format!("{} bytes", grouped(bytes as u64))),
    }
}

fn leaks(seen: &Observed, channel: Channel) -> Judgement {
    let leaks = seen.leaks.iter().filter(|((found_in, _), _)| *found_in == channel.name());
    let leaks: Vec<String> = leaks.map(|((_, id), count)| format!("{count} {id}")).collect();
    match channel {
        _ if !leaks.is_empty() => Judgement::fail(leaks.join(", ")),
        Channel::Stderr if seen.is_stderr_exempt => {
            Judgement::untested("channels.stderr isn't `all`")
        }
        _ => Judgement::pass(),
    }
}
