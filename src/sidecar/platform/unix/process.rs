//! Starting, signalling and watching processes.

use std::ffi::{OsStr, OsString};
use std::os::unix::process::{ExitStatusExt, parent_id};
use std::process::{Child, ExitStatus};

use rustix::process::{Pid, Signal, getpgid, getpgrp, kill_process};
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
