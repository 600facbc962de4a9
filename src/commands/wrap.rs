//! `mcp-hush wrap` and `mcp-hush unwrap`

use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use mcp_hush_core::{Policy, Sources};
use mcp_hush_tower::System;

use crate::client_config::{ConfigFile, Goal, Outcome, Sidecar};
use crate::terminal::{self, DIM, GOOD, WARN, printable};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcp-hush wrap .vscode/mcp.json --dry-run
  mcp-hush wrap ~/.codex/config.toml --policy policy.yaml --audit audit.jsonl

Wrapping again changes only the options that are given.")]
pub(crate) struct WrapArgs {
    #[command(flatten)]
    target: Target,
    /// The preset or policy file that the sidecars use
    #[arg(long, value_name = "P")]
    policy: Option<PathBuf>,
    /// The audit file that the sidecars share
    #[arg(long, value_name = "FILE")]
    audit: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct Target {
    /// The client's configuration: JSON, JSON with comments, or TOML
    config: PathBuf,
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub(crate) fn wrap(args: &WrapArgs) -> Result<ExitCode> {
    let sidecar = Sidecar {
        program: absolute(&std::env::current_exe().context("can't tell where mcp-hush is")?)?,
        policy: args.policy.as_deref().map(policy_argument).transpose()?,
        audit: args.audit.as_deref().map(audit_argument).transpose()?,
    };
    apply(&args.target, &Goal::Wrapped(sidecar))
}

pub(crate) fn unwrap(target: &Target) -> Result<ExitCode> {
    apply(target, &Goal::Bare)
}

/// A bad policy would stop every server, so it is refused here, where someone is looking.
fn policy_argument(name: &Path) -> Result<String> {
    let policy = Policy::load(name, &ClientEnvironment)?;
    policy.audit_file().map(audit_argument).transpose()?;
    if let Some(variable) = policy.hash_key_variable() {
        terminal::say(format_args!(
            "this policy needs {variable}, and clients pass on few variables: set it in each \
             server's `env`, or use `hash_key: {{file: PATH}}`"
        ));
    }
    if policy.files().is_empty() { Ok(name.display().to_string()) } else { absolute(name) }
}

fn audit_argument(file: &Path) -> Result<String> {
    let text = absolute(file)?;
    let has_folder = Path::new(&text).parent().is_some_and(Path::is_dir);
    ensure!(
        has_folder && !file.is_dir(),
        "{text}: the audit must be a file in a folder that exists"
    );
    Ok(text)
}

/// This machine's files, and variables that only the client will know.
struct ClientEnvironment;

impl Sources for ClientEnvironment {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        System.read(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        System.identity(path)
    }

    fn variable(&self, _: &str) -> Option<Vec<u8>> {
        Some(b"a stand-in that is never used to hash anything".to_vec())
    }
}

/// Clients start servers in a folder of their own choosing.
fn absolute(path: &Path) -> Result<String> {
    let path = path::absolute(path)?;
    let text = path.to_str().with_context(|| format!("{} is not valid UTF-8", path.display()))?;
    Ok(text.to_owned())
}

fn apply(target: &Target, goal: &Goal) -> Result<ExitCode> {
    let shown = || target.config.display().to_string();
    let file = ConfigFile::read(&target.config).with_context(shown)?;
    let plan = file.plan(goal).with_context(shown)?;
    let changes = plan.text != file.text();
    if changes && !target.dry_run {
        file.replace(&plan.text).with_context(shown)?;
    }

    let mut out = anstream::stdout().lock();
    for (name, outcome) in &plan.servers {
        let (style, verb, detail) = describe(outcome);
        writeln!(out, "{style}{verb:<9}{style:#} {}{}", printable(name), printable(&detail))?;
    }
    let ending = match (changes, target.dry_run) {
        (false, _) => "needs no change",
        (true, true) => "was not written (--dry-run)",
        (true, false) => "was updated; restart the client to apply it",
    };
    writeln!(out, "{} {ending}", printable(&shown()))?;
    let exposed = plan.servers.iter().any(|(_, outcome)| matches!(outcome, Outcome::ShellLine));
    Ok(if exposed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// A server's own command, arguments and environment are never shown: they hold its secrets.
fn describe(outcome: &Outcome) -> (anstyle::Style, &'static str, String) {
    match outcome {
        Outcome::Wrapped(words) => (GOOD, "wrapped", format!(": {} …", words.join(" "))),
        Outcome::Updated(words) => (GOOD, "updated", format!(": {} …", words.join(" "))),
        Outcome::Unwrapped => (GOOD, "unwrapped", String::new()),
        Outcome::AlreadyWrapped => (DIM, "unchanged", ": already wrapped".into()),
        Outcome::AlreadyBare => (DIM, "unchanged", ": not wrapped".into()),
        Outcome::Remote => (WARN, "skipped", ": remote, or without a `command`".into()),
        Outcome::ShellLine => (
            WARN,
            "skipped",
            ": its `command` holds arguments too; move them to `args` and wrap again".into(),
        ),
    }
}
