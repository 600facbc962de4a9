//! Starting, signalling and watching processes.

use std::ffi::{OsStr, OsString};
use std::os::unix::process::{ExitStatusExt, parent_id};
use std::process::{Child, ExitStatus};

use rustix::process::{
    Pid, Resource, Rlimit, Signal, getpgid, getpgrp, getrlimit, kill_process, kill_process_group,
    setrlimit,
};
use signal_hook::consts::{SIGKILL, SIGTERM};

/// The process that started this one.
pub(crate) struct Parent(u32);

impl Parent {
    pub(crate) fn find() -> Self {
        Self(parent_id())
    }

    pub(crate) fn has_exited(&self) -> bool {
        // An orphan is given a new parent.
        parent_id() != self.0
    }
}

pub(crate) fn find_program(name: &OsStr) -> OsString {
    name.into()
}

pub(crate) fn shell_status(status: ExitStatus) -> i32 {
    status.code().unwrap_or(128 + status.signal().unwrap_or(0))
}

pub(super) fn is_in_our_group(process: &Child) -> bool {
    getpgid(Some(Pid::from_child(process))) == Ok(getpgrp())
}

pub(crate) fn signal(id: u32, signal: i32) {
    let process = id.try_into().ok().and_then(Pid::from_raw);
    if let Some((process, signal)) = process.zip(Signal::from_named_raw(signal)) {
        // It fails only if the process has just exited.
        let _ = kill_process(process, signal);
    }
}

pub(crate) fn terminate(id: u32) {
    signal(id, SIGTERM);
}

pub(crate) fn kill(id: u32) {
    signal(id, SIGKILL);
}

/// The leader must not have been waited for, or its id could have passed to another group.
pub(crate) fn kill_group(leader: &Child) {
    let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    // It may have left the group.
    kill(leader.id());
}

/// Lets this process open as many files as it may, within reason, and returns how many that is.
pub(crate) fn raise_file_limit() -> u64 {
    // macOS refuses more than this, whatever its hard limit says.
    const ENOUGH: u64 = if cfg!(target_os = "macos") { 10_240 } else { 65_536 };
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let (current, wanted) = (current.unwrap_or(u64::MAX), maximum.unwrap_or(ENOUGH).min(ENOUGH));
    let raise = || setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    if current < wanted && raise().is_ok() { wanted } else { current }
}
