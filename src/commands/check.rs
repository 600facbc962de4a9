//! `mcp-hush check`

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::Result;
use mcp_hush_core::{Policy, PolicyTest};
use mcp_hush_detect::{MASK_OPENING, OMITTED};
use mcp_hush_tower::System;
use serde_json::{Value, json};

use crate::active_policy::{check_exceptions, until};
use crate::capture::Capture;
use crate::terminal::{self, BOLD, DIM, Tone, printable};

/// What cleaning adds. A test may list a part of one under `gone`, to show that nothing was done.
const MARKERS: [&str; 3] = [MASK_OPENING, OMITTED, "\"payload_omitted\":true"];

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcp-hush check policy.yaml
  mcp-hush check policies/*.yaml hipaa")]
pub(crate) struct Args {
    /// Presets or policy files
    #[arg(value_name = "P", default_value = "default")]
    policies: Vec<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let mut out = anstream::stdout().lock();
    let (mut passed, mut failed, mut unusable) = (0, 0, 0);
    for name in &args.policies {
        let policy = Policy::load(name, &System).and_then(|it| check_exceptions(it, &System));
        let Ok(policy) = policy.inspect_err(|error| terminal::say(error)) else {
            unusable += 1;
            continue;
        };
        let (name, digest) = (printable(&name.display().to_string()), policy.digest());
        writeln!(out, "{BOLD}{name}{BOLD:#} is valid {DIM}(digest {digest}){DIM:#}")?;
        for exception in policy.exceptions() {
            let verb = if exception.has_lapsed(SystemTime::now()) { "applied" } else { "applies" };
            let (glob, until) = (printable(exception.name()), until(exception.until()));
            writeln!(out, "  {}  the entry for `{glob}` {verb}{until}", Tone::Caution)?;
        }
        let tests = policy.tests().to_vec();
        if tests.is_empty() {
            writeln!(out, "  {}  it has no `tests`", Tone::Caution)?;
        }
        let mut capture = Capture::new(policy);
        for test in &tests {
            let faults = faults(test, &mut capture);
            let tone = if faults.is_empty() {
                passed += 1;
                Tone::Good
            } else {
                failed += 1;
                Tone::Bad
            };
            writeln!(out, "  {tone}  {}", printable(&test.name))?;
            for remark in faults.into_iter().chain(warnings(test)) {
                writeln!(out, "        {}", printable(&remark))?;
            }
        }
    }
    if unusable < args.policies.len() {
        let invalid = if unusable > 0 { format!(", {unusable} invalid") } else { String::new() };
        writeln!(out, "{passed} passed, {failed} failed{invalid}")?;
    }
    Ok(match (unusable, failed) {
        (0, 0) => ExitCode::SUCCESS,
        (0, _) => ExitCode::FAILURE,
        _ => crate::exit::UNUSABLE.into(),
    })
}

/// What should be gone may be a real secret, so it is named by its place and never shown.
fn faults(test: &PolicyTest, capture: &mut Capture) -> Vec<String> {
    let mut params = json!({"level": "info", "data": test.data});
    if let Some(logger) = &test.logger {
        params["logger"] = logger.as_str().into();
    }
    let frame = json!({"jsonrpc": "2.0", "method": "notifications/message", "params": params});
    let cleaned = capture.logs(&frame.to_string()).pop().map(|log| log.data).unwrap_or_default();

    let left = (1..).zip(&test.gone).filter(|(_, text)| holds(&cleaned, text));
    let mut faults: Vec<_> =
        left.map(|(n, _)| format!("entry {n} of `gone` is still there")).collect();
    let outcome = match (faults.is_empty(), cleaned.is_empty()) {
        (true, true) => ": the log was dropped".into(),
        (true, false) => format!(" from {cleaned}"),
        (false, _) => String::new(),
    };
    let lost = test.kept.iter().filter(|text| !holds(&cleaned, text));
    faults.extend(lost.map(|text| format!("`{text}` is missing{outcome}")));
    faults
}

/// The ways in which a test passes whatever the policy does.
fn warnings(test: &PolicyTest) -> Vec<String> {
    if test.gone.is_empty() && test.kept.is_empty() {
        return vec!["note: it lists nothing under `gone` or `kept`".into()];
    }
    let data = test.data.to_string();
    let is_marker = |text: &str| MARKERS.iter().any(|it| it.contains(text) || text.contains(it));
    let idle = (1..).zip(&test.gone).filter(|(_, text)| !holds(&data, text) && !is_marker(text));
    idle.map(|(n, _)| format!("note: entry {n} of `gone` isn't in `data`; is it mistyped?"))
        .collect()
}

/// Whether JSON text holds `text`, as it is or escaped inside a string.
fn holds(json: &str, text: &str) -> bool {
    let quoted = Value::from(text).to_string();
    json.contains(text) || json.contains(&quoted[1..quoted.len() - 1])
}
