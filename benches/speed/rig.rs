//! Runs a workload through an interface or a peer, and checks what comes out.

use std::io::{BufRead, Write};
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::process::{Outcome, Process, pipe};
use crate::programs::Programs;
use crate::subject::{Interface, Peer, name};
use crate::workload::{ANSWERED, ASKED, Expect, POLICY_FILE, Workload};

/// A workload, saved and ready to run.
pub(crate) struct Rig<'a> {
    programs: &'a Programs,
    pub(crate) work: Workload,
    folder: TempDir,
}

/// What varies between runs of the sidecar.
#[derive(Clone, Copy, Default)]
pub(crate) struct Setup {
    pub(crate) audit: bool,
    /// How long the client waits before it reads.
    pub(crate) stall: Duration,
}

/// What a run of the sidecar cost.
pub(crate) struct Cost {
    pub(crate) cpu: Duration,
    pub(crate) peak_mib: f64,
}

impl<'a> Rig<'a> {
    pub(crate) fn new(programs: &'a Programs, work: Workload) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        work.save(folder.path())?;
        Ok(Self { programs, work, folder })
    }

    /// `mcp-hush` under the workload's policy and environment.
    pub(crate) fn hush(&self, subcommand: Option<&str>) -> Command {
        let mut command = self.command(&self.programs.hush);
        command.args(subcommand).arg("--policy").arg(self.folder.path().join(POLICY_FILE));
        command
    }

    /// The environment is the workload's alone, so that nothing else becomes a known value.
    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.envs(self.work.env.iter().cloned());
        command
    }

    pub(crate) fn interface(&self, interface: Interface) -> Result<Duration> {
        let outcome = match interface {
            Interface::Sidecar => return Ok(self.sidecar(Setup::default())?.cpu),
            Interface::Filter => pipe(self.hush(Some("filter")), self.work.input())?.succeeded()?,
            _ => {
                let mut host = self.command(&self.programs.own);
                host.args(["host", &name(&interface)]).arg(self.folder.path());
                let outcome = pipe(host, "")?.succeeded()?;
                Outcome { cpu: Duration::from_nanos(outcome.stderr.trim().parse()?), ..outcome }
            }
        };
        self.work.check_masked(&outcome.stdout)?;
        match interface {
            Interface::Filter => self.work.check_filtered(&outcome.stdout)?,
            _ => self.work.check_complete(&outcome.stdout)?,
        }
        Ok(outcome.cpu)
    }

    pub(crate) fn peer(&self, peer: Peer) -> Result<Duration> {
        let mut command = self.programs.peer(peer);
        command.args(self.work.is_text().then_some("--text"));
        let Outcome { stdout, cpu, .. } = pipe(command, self.work.input())?.succeeded()?;
        if peer.masks() {
            self.work.check_scanned(&stdout)?;
        } else {
            ensure!(stdout.lines().count() == self.work.input().lines().count(), "lines are lost");
        }
        Ok(cpu)
    }

    pub(crate) fn sidecar(&self, setup: Setup) -> Result<Cost> {
        let mut command = self.hush(None);
        let audit = tempfile::NamedTempFile::new()?;
        if setup.audit {
            command.arg("--audit").arg(audit.path());
        }
        command.arg("--").arg(&self.programs.own).arg("serve").arg(self.folder.path());

        let (mut process, stdin) = Process::start(&mut command)?;
        let mut received = String::with_capacity(self.work.server.len());
        let peak_mib = self.converse(&mut process, stdin, setup.stall, &mut received);
        let Outcome { stdout, stderr, cpu, .. } = process.finish(received)?.succeeded()?;
        let peak_mib = peak_mib?;

        self.work.check_masked(&stdout)?;
        self.work.check_masked(&stderr)?;
        self.work.check_complete(if self.work.is_text() { &stderr } else { &stdout })?;
        let diverted = stderr.contains("[REDACTED");
        ensure!(diverted || self.work.expect != Expect::Diverted, "the stray line is lost");
        ensure!(!setup.audit || audit.as_file().metadata()?.len() > 0, "the audit is empty");
        Ok(Cost { cpu, peak_mib })
    }

    /// Plays the client, and returns the sidecar's peak memory, which can't be read after its end.
    fn converse(
        &self,
        process: &mut Process,
        mut stdin: impl Write,
        stall: Duration,
        received: &mut String,
    ) -> Result<f64> {
        for requests in self.work.client.split_inclusive(ASKED) {
            stdin.write_all(requests.as_bytes())?;
            thread::sleep(stall);
            loop {
                ensure!(process.stdout.read_line(received)? > 0, "the output ended early");
                if received.ends_with(ANSWERED) {
                    break;
                }
            }
        }
        process.peak_mib()
    }
}
