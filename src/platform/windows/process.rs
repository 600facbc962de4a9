//! Starting, ending and watching processes.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{self, Child, ExitStatus};

use super::tree::{Process, Tree};

/// What `Command` can run, in the order of the usual `PATHEXT`, which some clients don't pass on.
const EXTENSIONS: [&str; 4] = ["com", "exe", "bat", "cmd"];

/// The process that started this one, if it can be watched.
pub(crate) struct Parent(Option<Process>);

impl Parent {
    pub(crate) fn find() -> Self {
        Self(Process::open(process::id()).and_then(|own| Tree::now().parent(&own)))
    }

    pub(crate) fn has_exited(&self) -> bool {
        self.0.as_ref().is_some_and(Process::has_exited)
    }
}

/// `Command` finds only `.exe` files, but `npx` is `npx.cmd`, beside a Unix script named `npx`.
pub(crate) fn find_program(name: &OsStr) -> OsString {
    let name = Path::new(name);
    let is_complete = name
        .extension()
        .is_some_and(|given| EXTENSIONS.iter().any(|known| given.eq_ignore_ascii_case(known)));
    let files = match is_complete {
        true => vec![name.to_owned()],
        false => EXTENSIONS.map(|extension| name.with_added_extension(extension)).into(),
    };
    let path = env::var_os("PATH").filter(|_| name.components().count() == 1).unwrap_or_default();
    // The working directory comes last, so that a project's files can't stand in for a launcher.
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute());
    folders
        .chain([PathBuf::new()])
        .flat_map(|folder| files.iter().map(move |file| folder.join(file)))
        // An alias from the Microsoft Store, such as `python.exe`, is a link that can't be followed.
        .find(|file| file.symlink_metadata().is_ok_and(|found| !found.is_dir()))
        .and_then(|file| std::path::absolute(file).ok())
        .unwrap_or_else(|| name.into())
        .into()
}

pub(crate) fn shell_status(status: ExitStatus) -> i32 {
    status.code().unwrap_or(1)
}

/// One process can't signal another.
pub(crate) fn signal(_: u32, _: i32) {}

/// There is no gentler way.
pub(crate) fn terminate(id: u32) {
    kill(id);
}

/// A launcher can't pass its end on, so the console programs below the process end with it.
/// A program with windows, such as a browser opened for sign-in, stays with all that it started.
/// A job object would take both kinds.
pub(crate) fn kill(id: u32) {
    let (tree, mut doomed) = (Tree::now(), Vec::from_iter(Process::open(id)));
    while let Some(process) = doomed.pop() {
        process.kill();
        doomed.extend(tree.children(&process).filter(|child| !child.is_graphical()));
    }
}

/// [`kill`] takes the processes below it already.
pub(crate) fn kill_group(leader: &Child) {
    kill(leader.id());
}

/// Windows has no such limit on sockets.
pub(crate) fn raise_file_limit() -> u64 {
    u64::MAX
}
