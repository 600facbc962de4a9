//! `mcp-hush status`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use mcp_hush_core::Policy;
use mcp_hush_tower::System;
use serde::Serialize;

use crate::active_policy::{self, Choice, choose};
use crate::client_config::{Call, ClientEnvironment, ConfigFile, Entry, Kind, Place, Server};
use crate::table::{Cell, Table, counted};
use crate::terminal::{self, BAD, DIM, GOOD, Tone};
use crate::{machine, platform, server_name};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcp-hush status
  mcp-hush status --json > status.json

It fails if a local server is unguarded, or if its sidecar couldn't start.")]
pub(crate) struct Args {
    /// Clients' configurations [default: every client's user-level file, and this folder's]
    #[arg(value_name = "CONFIG")]
    configs: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// A server's own command, arguments and environment are not here: they hold its secrets.
#[derive(Serialize)]
struct Row {
    config: String,
    name: String,
    #[serde(flatten)]
    status: Status,
}

#[derive(Serialize)]
struct Status {
    state: State,
    /// The preset or file that a guarded server runs under.
    policy: Option<String>,
    digest: Option<String>,
    /// What else there is to know, for people.
    note: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Guarded,
    Unguarded,
    Broken,
    Remote,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let (mut all, mut unusable, mut out) = (Vec::new(), false, anstream::stdout().lock());
    for place in Place::named_or(&args.configs, Place::of_user_and_project) {
        match rows(&place) {
            Ok(rows) => {
                if !args.json && !rows.is_empty() {
                    table(&place, &rows).print(&mut out)?;
                    writeln!(out)?;
                }
                all.extend(rows);
            }
            Err(error) => {
                terminal::say(format_args!("{}: {error:#}", place.path.display()));
                unusable = true;
            }
        }
    }

    let count = |is: fn(State) -> bool| all.iter().filter(|it| is(it.status.state)).count() as u64;
    let local = count(|state| !matches!(state, State::Remote));
    let guarded = count(|state| matches!(state, State::Guarded));
    if args.json {
        writeln!(out, "{:#}", serde_json::json!({"host": machine::host(), "servers": all}))?;
    } else if guarded < local {
        let local = counted(local, "local server");
        writeln!(out, "{}  {guarded} of {local} guarded; see `mcp-hush wrap --help`.", Tone::Bad)?;
    } else if !unusable {
        writeln!(out, "{}  {guarded} of {} guarded.", Tone::Good, counted(local, "local server"))?;
    }
    Ok(match (unusable, guarded < local) {
        (true, _) => crate::exit::UNUSABLE.into(),
        (false, true) => ExitCode::FAILURE,
        (false, false) => ExitCode::SUCCESS,
    })
}

fn rows(place: &Place) -> Result<Vec<Row>> {
    let file = ConfigFile::read(place)?;
    let config = std::path::absolute(&place.path)?.display().to_string();
    let row = |server: &Server<'_>| Row {
        config: config.clone(),
        name: server.label(),
        status: status(&file, server),
    };
    Ok(file.servers()?.iter().map(row).collect())
}

fn status(file: &ConfigFile, server: &Server<'_>) -> Status {
    let plain = |state, note| Status { state, policy: None, digest: None, note };
    match &server.kind {
        Kind::Remote => plain(State::Remote, None),
        Kind::Hidden(obstacle) => plain(State::Unguarded, Some(obstacle.to_string())),
        Kind::Local(entry) => match entry.sidecar() {
            None => plain(State::Unguarded, entry.obstacle().map(|it| it.to_string())),
            Some(call) => guarded(file, server, entry, &call)
                .unwrap_or_else(|error| plain(State::Broken, Some(format!("{error:#}")))),
        },
    }
}

/// Fails with what would keep the sidecar from starting.
fn guarded(
    file: &ConfigFile,
    server: &Server<'_>,
    entry: &Entry<'_>,
    call: &Call<'_>,
) -> Result<Status> {
    // Nothing for a path that only the client can work out.
    let locate = |path: &str| match path {
        _ if path.contains(['$', '%']) => None,
        _ if path.starts_with('~') || Path::new(path).is_absolute() => Some(PathBuf::from(path)),
        _ => Some(file.folder_of(entry)?.join(path)),
    };
    let is_bare = !call.program.contains(['/', '\\', '$', '%']);
    let program = if is_bare { Some(call.program.into()) } else { locate(call.program) };
    let program = program.map(|path| System.resolve(&path));
    if program.is_some_and(|it| which::which(platform::find_program(it.as_os_str())).is_err()) {
        anyhow::bail!("{} {}", call.program, if is_bare { "isn't on PATH" } else { "is gone" });
    }

    let option = call.option("--policy");
    let path =
        option.and_then(|it| if Policy::is_preset(it) { Some(it.into()) } else { locate(it) });
    let Choice { policy, source, .. } = choose(path.as_deref(), &ClientEnvironment)?;
    let status = |policy, digest, note| Status { state: State::Guarded, policy, digest, note };
    if option.is_some() && path.is_none() && !policy.is_locked() {
        let note = "only the client knows where this policy is";
        return Ok(status(option.map(Into::into), None, Some(note.into())));
    }
    let name = call.option("--name").map_or_else(|| default_name(server), Into::into);
    let policy = active_policy::in_force(policy, &name, &ClientEnvironment)?;
    let notes = active_policy::cautions(&policy);
    let note = (!notes.is_empty()).then(|| notes.join("; "));
    Ok(status(Some(source.display().to_string()), Some(policy.digest().into()), note))
}

fn default_name(server: &Server<'_>) -> String {
    server_name::of(&server.words().into_iter().map(Into::into).collect::<Vec<_>>())
}

fn table(place: &Place, rows: &[Row]) -> Table {
    let cells = |Row { name, status, .. }: &Row| {
        let (style, state) = match status.state {
            State::Guarded => (GOOD, "guarded"),
            State::Unguarded => (BAD, "unguarded"),
            State::Broken => (BAD, "broken"),
            State::Remote => (DIM, "remote"),
        };
        let about: Vec<&str> = status.policy.iter().chain(&status.note).map(|it| &**it).collect();
        vec![
            Cell::Text(name.clone()),
            Cell::Styled(style, state.into()),
            Cell::Text(about.join("; ")),
        ]
    };
    Table {
        title: place.to_string(),
        headings: vec!["Server", "State", "Policy or reason"],
        rows: rows.iter().map(cells).collect(),
    }
}
