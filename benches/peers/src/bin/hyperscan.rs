//! Hyperscan. It parses nothing: a frame is a line like any other.

use std::io::{self, Write};
use std::ops::Range;

use hyperscan::{BlockDatabase, Matching, Serialized};
use mcp_hush_peers::{RULES, each_line};

/// The rules as `build.rs` compiled them, in block mode and with the start of each match.
const DATABASE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/rules.db"));

struct Match {
    rule: usize,
    range: Range<usize>,
}

fn main() -> io::Result<()> {
    let database: BlockDatabase = DATABASE.deserialize().map_err(io::Error::other)?;
    let scratch = database.alloc_scratch().map_err(io::Error::other)?;
    let masks = RULES.map(|(name, _)| format!("[REDACTED:{name}]"));
    let mut matches = Vec::new();
    each_line(|line, output| {
        let on_match = |rule: u32, start: u64, end: u64, _flags: u32| {
            merge(&mut matches, Match { rule: rule as usize, range: start as usize..end as usize });
            Matching::Continue
        };
        database.scan(line, &scratch, on_match).map_err(io::Error::other)?;
        let mut written = 0;
        for Match { rule, range } in matches.drain(..) {
            output.write_all(&line[written..range.start])?;
            output.write_all(masks[rule].as_bytes())?;
            written = range.end;
        }
        output.write_all(&line[written..])
    })
}

/// Hyperscan reports a match at every place where it could end, from left to right. This keeps
/// `matches` in order and apart.
fn merge(matches: &mut Vec<Match>, mut new: Match) {
    while let Some(old) = matches.pop_if(|old| old.range.end > new.range.start) {
        new.range = old.range.start.min(new.range.start)..old.range.end.max(new.range.end);
    }
    matches.push(new);
}
