//! `mcp-hush scan`

mod detect;
mod files;
mod fix;
mod ledger;
mod mask;
mod passes;
mod print;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use crate::client_config::{self, ConfigFile, Place};
use crate::table::counted;
use crate::terminal;
use detect::Detection;
use files::Listing;
use ledger::Ledger;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcp-hush scan
  mcp-hush scan old-logs --fix

It prints no value, and fails if it finds a credential. Rotate each one: masking the copies on
this disk doesn't take back those that have left it.")]
pub(crate) struct Args {
    /// Logs and folders of logs, gzipped or not [default: the clients' log folders]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Mask the credentials in the files, and nothing else
    #[arg(long)]
    fix: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let paths = if args.paths.is_empty() { client_config::logs() } else { args.paths.clone() };
    let Listing { files, binaries, mut unreadable } = Listing::of(&paths);
    let mut ledger = Ledger::default();
    gather_from_clients(&mut ledger);
    let (ledger, detection, failures) = passes::find(&files, ledger);
    unreadable.extend(failures.into_iter().map(|(at, error)| (files[at].path.clone(), error)));
    unreadable.iter().for_each(|(path, error)| complain("read", path, error));

    // The list comes first: once a file is fixed, nothing says any more what to rotate.
    let result = print::Scanned::new(&ledger, &files, binaries, &unreadable);
    let mut out = anstream::stdout().lock();
    if args.json { result.json(&mut out) } else { result.text(&mut out, args.fix) }?;
    out.flush()?;

    let leaky: BTreeSet<usize> =
        ledger.credentials.iter().flat_map(|it| &it.files).copied().collect();
    let mut left = leaky.len();
    if args.fix && left > 0 {
        let failures = passes::fix(&files, &leaky, &detection);
        failures.iter().for_each(|(&at, error)| complain("fix", &files[at].path, error));
        left = failures.len();
        let fixed = counted((leaky.len() - left) as u64, "file");
        terminal::say(format_args!("masked the credentials in {fixed}"));
    }
    Ok(match (left, unreadable.len()) {
        (0, 0) => ExitCode::SUCCESS,
        (0, _) => crate::exit::UNUSABLE.into(),
        _ => ExitCode::FAILURE,
    })
}

/// A key with no telling shape is found in a log only by its value.
fn gather_from_clients(ledger: &mut Ledger) {
    let detection = Detection::default();
    for place in Place::of_user_and_project() {
        let read = ConfigFile::read(&place).and_then(|file| {
            for server in file.servers()? {
                detection.secrets_of(&server).into_iter().for_each(|it| ledger.configure(it));
            }
            Ok(())
        });
        if let Err(error) = read {
            let path = place.path.display();
            terminal::say(format_args!("{path}: {error:#}; its secrets are not looked for"));
        }
    }
}

fn complain(verb: &str, path: &Path, error: &io::Error) {
    terminal::say(format_args!("can't {verb} {}: {error}", path.display()));
}
