//! The running processes, and which started which.

use std::fs::File;
use std::os::windows::fs::FileExt;

use winsafe::guard::CloseHandleGuard;
use winsafe::{HPROCESS, HPROCESSLIST, co};

/// Where a program's file gives the offset of its PE header.
const HEADER_POINTER: u64 = 0x3c;
/// Where that header names the subsystem, in 32-bit and 64-bit programs alike.
const SUBSYSTEM_OFFSET: u64 = 92;
const GRAPHICAL_SUBSYSTEM: u16 = 2;

/// An open process. While it is open, no other process can get its id.
pub(super) struct Process {
    id: u32,
    handle: CloseHandleGuard<HPROCESS>,
    started: u64,
}

impl Process {
    pub(super) fn open(id: u32) -> Option<Self> {
        let access = co::PROCESS::QUERY_LIMITED_INFORMATION | co::PROCESS::SYNCHRONIZE;
        let handle = HPROCESS::OpenProcess(access, false, id).ok()?;
        let (started, ..) = handle.GetProcessTimes().ok()?;
        Some(Self { id, handle, started: started.into() })
    }

    pub(super) fn has_exited(&self) -> bool {
        self.handle.WaitForSingleObject(Some(0)) == Ok(co::WAIT::OBJECT_0)
    }

    pub(super) fn kill(&self) {
        // It fails only if the process has just exited, or has more rights than this one.
        let _ = HPROCESS::OpenProcess(co::PROCESS::TERMINATE, false, self.id)
            .and_then(|handle| handle.TerminateProcess(1));
    }

    /// Whether its program was built to show windows, not to run in a console.
    pub(super) fn is_graphical(&self) -> bool {
        let subsystem = || {
            let path = self.handle.QueryFullProcessImageName(co::PROCESS_NAME::WIN32).ok()?;
            let (program, mut header, mut subsystem) = (File::open(path).ok()?, [0; 4], [0; 2]);
            program.seek_read(&mut header, HEADER_POINTER).ok()?;
            let offset = u64::from(u32::from_le_bytes(header)) + SUBSYSTEM_OFFSET;
            program.seek_read(&mut subsystem, offset).ok()?;
            Some(u16::from_le_bytes(subsystem))
        };
        // A packaged app's file may be unreadable, and in doubt a process is left alone.
        subsystem().is_none_or(|subsystem| subsystem == GRAPHICAL_SUBSYSTEM)
    }
}

struct Link {
    parent: u32,
    child: u32,
}

/// A process keeps its parent's id after that has exited and the id has been given to another.
/// So a link counts only if the parent is the older of the two.
pub(super) struct Tree(Vec<Link>);

impl Tree {
    pub(super) fn now() -> Self {
        let list = HPROCESSLIST::CreateToolhelp32Snapshot(co::TH32CS::SNAPPROCESS, None);
        let Ok(mut list) = list else { return Self(Vec::new()) };
        let entries = list.iter_processes().map_while(Result::ok);
        let link = |entry: &winsafe::PROCESSENTRY32| Link {
            parent: entry.th32ParentProcessID,
            child: entry.th32ProcessID,
        };
        Self(entries.map(link).collect())
    }

    pub(super) fn parent(&self, child: &Process) -> Option<Process> {
        let link = self.0.iter().find(|link| link.child == child.id)?;
        Process::open(link.parent).filter(|parent| parent.started <= child.started)
    }

    pub(super) fn children(&self, parent: &Process) -> impl Iterator<Item = Process> {
        let links = self.0.iter().filter(|link| link.parent == parent.id);
        links
            .filter_map(|link| Process::open(link.child))
            .filter(|child| parent.started <= child.started)
    }
}
