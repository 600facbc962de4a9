//! `mcp-hush verify`

mod calls;
mod observed;
mod print;
mod probe;
mod rules;
mod server;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Context, Result};
use mcp_hush_core::{Engine, Policy};
use mcp_hush_tower::System;

use crate::active_policy::choose;
use crate::audit::VERIFY_NAME;
use crate::guard::launch;
use calls::Call;
use observed::Observer;

/// The default policy's masking, with nothing omitted first: a secret in a payload has leaked too.
const DETECT_ONLY: &str = "{payloads: {omit: false}, limits: {items: 1000000, depth: 50}}";

#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  mcp-hush verify -- npx -y some-mcp-server
  mcp-hush verify --policy policy.yaml --call 'search={"query": "oak"}' -- uvx some-mcp-server

It fails if something passes the policy that its own detectors or the built-in ones find."#)]
pub(crate) struct Args {
    /// The preset or policy file for the wrapped run [default: the managed policy, or `default`]
    #[arg(long, value_name = "P")]
    policy: Option<PathBuf>,
    /// Call this tool, ten times in all, also with made-up secrets and an oversized argument
    #[arg(long = "call", value_name = "TOOL=JSON")]
    calls: Vec<String>,
    /// How long to wait for each answer
    #[arg(long, value_name = "SECONDS", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// The server's command and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    server: Vec<OsString>,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    // Parsed here, since clap's complaint would quote the arguments, which may hold a secret.
    let calls: Vec<Call> = args.calls.iter().map(|call| call.parse()).collect::<Result<_>>()?;
    let chosen = || choose(args.policy.as_deref(), &System).map(|choice| choice.policy);
    let policy = chosen()?;
    let timeout = Duration::from_secs(args.timeout.into());
    let observe = |command: Command| {
        let mut engine =
            Engine::new(Policy::from_yaml(DETECT_ONLY, &())?.with_detectors_of(chosen()?));
        System.teach(&mut engine);
        probe::probe(command, Observer::new(engine), &calls, timeout)
    };

    let bare = observe(launch::command(&args.server, &policy)?)?;
    let mut wrapped = Command::new(std::env::current_exe()?);
    // Under the server's own name, the made-up secrets would count against it in an audit.
    wrapped.args(["--name", VERIFY_NAME]);
    if let Some(policy) = &args.policy {
        wrapped.arg("--policy").arg(policy);
    }
    wrapped.arg("--").args(&args.server);
    let mut wrapped = observe(wrapped).context("behind the sidecar")?;
    wrapped.is_stderr_exempt = !policy.governs_stderr();

    let mut out = anstream::stdout().lock();
    if args.json {
        print::json(&bare, &wrapped, &mut out)?;
    } else {
        print::table(&bare, &wrapped, &mut out)?;
        if calls.is_empty() {
            writeln!(out, "No tool was called, so most of the server didn't run; see --call.")?;
        }
    }
    Ok(if wrapped.leak_count() == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
