//! Datadog's Sensitive Data Scanner.

use std::io::{self, Write};

use dd_sds::{MatchAction, RegexRuleConfig, RootRuleConfig, Scanner};
use mcp_hush_peers::{RULES, each_line, is_text};
use serde_json::Value;

fn main() -> io::Result<()> {
    if is_text() { text() } else { frames() }
}

/// Parses each frame, scans its `data` alone, and prints it.
fn frames() -> io::Result<()> {
    let scanner = scanner()?;
    each_line(|line, output| {
        let mut frame: Value = serde_json::from_slice(line)?;
        if let Some(data) = frame.get_mut("params").and_then(|params| params.get_mut("data")) {
            scanner.scan(data).map_err(io::Error::other)?;
        }
        Ok(serde_json::to_writer(output, &frame)?)
    })
}

/// Scans each line as one string.
fn text() -> io::Result<()> {
    let scanner = scanner()?;
    let mut text = String::new();
    each_line(|line, output| {
        str::from_utf8(line).map_err(io::Error::other)?.clone_into(&mut text);
        scanner.scan(&mut text).map_err(io::Error::other)?;
        output.write_all(text.as_bytes())
    })
}

fn scanner() -> io::Result<Scanner> {
    let rules = RULES.map(|(name, pattern)| {
        RootRuleConfig::new(RegexRuleConfig::new(pattern).build())
            .match_action(MatchAction::redact(&format!("[REDACTED:{name}]")))
    });
    // The second pass serves excluded scopes. There are none, so it would only cost time.
    Scanner::builder(&rules).with_multipass_v0(false).build().map_err(io::Error::other)
}
