//! `mcp-hush wrap` and `mcp-hush unwrap`

use std::io::Write;
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use mcp_hush_core::Policy;
use mcp_hush_tower::System;

use crate::active_policy::{check_exceptions, choose};
use crate::client_config::{
    BARE_NAME, ClientEnvironment, ConfigFile, Goal, Options, Outcome, Place, work_tree,
};
use crate::terminal::{self, BAD, DIM, GOOD, printable};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcp-hush wrap --dry-run
  mcp-hush wrap .mcp.json --policy hush.yaml

Wrapping again changes only the options that are given. In a project's file under Git, it writes
no path of this machine.")]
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
    /// Clients' configurations: JSON, TOML or YAML [default: every client's user-level file]
    #[arg(value_name = "CONFIG")]
    configs: Vec<PathBuf>,
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub(crate) fn wrap(args: &WrapArgs) -> Result<ExitCode> {
    check_policy(args.policy.as_deref())?;
    let options = Options {
        policy: args.policy.as_deref().map(policy_argument).transpose()?,
        audit: args.audit.as_deref().map(audit_argument).transpose()?,
    };
    apply(&args.target, &Goal::Wrapped(options))
}

pub(crate) fn unwrap(target: &Target) -> Result<ExitCode> {
    apply(target, &Goal::Bare)
}

/// A bad policy would stop every server, so it is refused here, where someone is looking.
fn check_policy(option: Option<&Path>) -> Result<()> {
    let choice = choose(option, &ClientEnvironment)?;
    if choice.is_overruled {
        let managed = choice.source.display();
        terminal::say(format_args!("{managed} is locked, so this machine will ignore --policy"));
    }
    let policy = check_exceptions(choice.policy, &ClientEnvironment)?;
    policy.audit_file().map(audit_argument).transpose()?;
    if let Some(variable) = policy.hash_key_variable() {
        terminal::say(format_args!(
            "this policy needs {variable}, and clients pass on few variables: set it in each \
             server's `env`, or use `hash_key: {{file: PATH}}`"
        ));
    }
    Ok(())
}

fn policy_argument(name: &Path) -> Result<String> {
    // Under a lock, nothing has loaded it yet.
    let is_preset = Policy::load(&System.resolve(name), &ClientEnvironment)?.files().is_empty();
    if is_preset { Ok(name.display().to_string()) } else { absolute(name) }
}

fn audit_argument(file: &Path) -> Result<String> {
    let text = absolute(file)?;
    let file = Path::new(&text);
    let folder = file.ancestors().skip(1).find(|folder| folder.exists());
    ensure!(
        folder.is_some_and(Path::is_dir) && !file.is_dir(),
        "{text}: the audit must be a file, in a folder that exists or can be made"
    );
    if work_tree(file).is_some() {
        terminal::say(format_args!("{text} is in a Git work tree; take care not to commit it"));
    }
    Ok(text)
}

/// Clients start servers in a folder of their own choosing.
fn absolute(path: &Path) -> Result<String> {
    let path = path::absolute(System.resolve(path))?;
    let text = path.to_str().with_context(|| format!("{} is not valid UTF-8", path.display()))?;
    Ok(text.to_owned())
}

/// One unusable file doesn't keep the others from being done.
fn apply(target: &Target, goal: &Goal) -> Result<ExitCode> {
    let (mut outcomes, mut unusable) = (Vec::new(), false);
    for place in Place::named_or(&target.configs, Place::of_user) {
        match edit(&place, goal, target.dry_run) {
            Ok(more) => outcomes.extend(more),
            Err(error) => {
                terminal::say(format_args!("{}: {error:#}", place.path.display()));
                unusable = true;
            }
        }
    }
    if unusable {
        return Ok(crate::exit::UNUSABLE.into());
    }
    if outcomes.is_empty() && target.configs.is_empty() {
        terminal::say("no client has a server in its user-level file; name a project's file");
    }
    let is_blocked = outcomes.iter().any(|outcome| matches!(outcome, Outcome::Blocked(_)));
    Ok(if is_blocked { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn edit(place: &Place, goal: &Goal, dry_run: bool) -> Result<Vec<Outcome>> {
    let file = ConfigFile::read(place)?;
    let plan = file.plan(goal)?;
    if plan.servers.is_empty() && place.client.is_some() {
        return Ok(Vec::new());
    }
    let changes = plan.text != file.text();
    if changes && !dry_run {
        file.replace(&plan.text)?;
    }

    let mut out = anstream::stdout().lock();
    let ending = match (changes, dry_run) {
        (false, _) => "needs no change",
        (true, true) => "was not written (--dry-run)",
        (true, false) => "was updated; restart the client to apply it",
    };
    writeln!(out, "{} {ending}", printable(&place.to_string()))?;
    for (name, outcome) in &plan.servers {
        let (style, verb, detail) = describe(outcome, goal);
        writeln!(out, "  {style}{verb:<9}{style:#} {}{}", printable(name), printable(&detail))?;
    }
    if changes && file.is_shared() && matches!(goal, Goal::Wrapped(_)) {
        writeln!(out, "  It is shared through Git, so everyone needs {BARE_NAME} on their PATH.")?;
    }
    Ok(plan.servers.into_iter().map(|(_, outcome)| outcome).collect())
}

/// A server's own command, arguments and environment are never shown: they hold its secrets.
fn describe(outcome: &Outcome, goal: &Goal) -> (anstyle::Style, &'static str, String) {
    match outcome {
        Outcome::Wrapped { words } => (GOOD, "wrapped", format!(": {words} …")),
        Outcome::Updated { policy: [old, new], .. } if old != new => {
            let [old, new] = [old, new].map(|policy| policy.as_deref().unwrap_or("the default"));
            (GOOD, "updated", format!(": its policy was {old}, and is now {new}"))
        }
        Outcome::Updated { words, .. } => (GOOD, "updated", format!(": {words} …")),
        Outcome::Unwrapped => (GOOD, "unwrapped", String::new()),
        Outcome::AlreadyWrapped => (DIM, "unchanged", ": already wrapped".into()),
        Outcome::AlreadyBare => (DIM, "unchanged", ": not wrapped".into()),
        Outcome::Remote => (DIM, "skipped", ": remote".into()),
        Outcome::Blocked(obstacle) => {
            let verb = if matches!(goal, Goal::Bare) { "skipped" } else { "unguarded" };
            (BAD, verb, format!(": {obstacle}"))
        }
    }
}
