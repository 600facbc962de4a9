//! `mcp-hush demo`: the same leaky server, bare and behind the real sidecar.

mod scenes;
mod server;

use std::io::Write;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, ensure};
use regex::Regex;
use serde_json::{Value, json};

use crate::terminal::{BOLD, DIM, GOOD, WARN};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Be the demo's server
    #[arg(long, hide = true)]
    serve: bool,
}

/// A line that reached the client, and the channel that it came by.
type Seen = (&'static str, String);

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if args.serve {
        return server::serve().map(|()| ExitCode::SUCCESS);
    }
    let marks = Regex::new(r#"\[(REDACTED:[^\]]*|OMITTED)\]|payload_omitted|messages_suppressed"#)?;
    let mut out = anstream::stdout().lock();
    writeln!(
        out,
        "What a client gets from a leaky server, before and after `mcp-hush -- SERVER`:"
    )?;
    for (number, scene) in scenes::SCENES.iter().enumerate() {
        writeln!(out, "\n{BOLD}{}{BOLD:#}", scene.title)?;
        for (label, style, wrapped) in [("before", WARN, false), ("after", GOOD, true)] {
            for (index, (channel, text)) in abridged(call(number, wrapped)?).iter().enumerate() {
                let label = if index == 0 { label } else { "" };
                let text = marks.replace_all(text, format!("{GOOD}$0{GOOD:#}"));
                writeln!(out, "  {style}{label:6}{style:#}  {DIM}{channel:6}{DIM:#}  {text}")?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Starts the server, calls one scene's tool, and returns what a client would see.
fn call(scene: usize, wrapped: bool) -> anyhow::Result<Vec<Seen>> {
    let own = std::env::current_exe()?;
    let mut command = Command::new(&own);
    if wrapped {
        command.args(["--policy", "default", "--"]).arg(&own);
    }
    command.args(["demo", "--serve"]).env(scenes::KEY_VARIABLE, scenes::KEY);
    let mut server =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let client = json!({"name": "demo", "version": "1"});
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    let mut stdin = server.stdin.take().context("the server has no stdin")?;
    for frame in [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": scene.to_string()}}),
    ] {
        writeln!(stdin, "{frame}")?;
    }
    drop(stdin);
    let output = server.wait_with_output()?;
    ensure!(output.status.success(), "the demo's server failed: {}", output.status);
    let (stdout, stderr) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    let errors = stderr.lines().map(|line| ("stderr", line.into()));
    Ok(stdout.lines().filter_map(describe).chain(errors).collect())
}

fn describe(line: &str) -> Option<Seen> {
    let Ok(frame) = serde_json::from_str::<Value>(line) else {
        return Some(("stdout", line.into()));
    };
    if let Some(data) = frame["params"].get("data") {
        return Some(("log", data.as_str().map_or_else(|| data.to_string(), Into::into)));
    }
    let channel = if frame["result"]["isError"] == true { "error" } else { "result" };
    Some((channel, frame["result"]["content"][0]["text"].as_str()?.into()))
}

fn abridged(mut lines: Vec<Seen>) -> Vec<Seen> {
    if let count @ 4.. = lines.len() {
        lines.splice(1..count - 1, [("", format!("… {} more …", count - 2))]);
    }
    lines
}
