//! The policy that a server runs under: chosen at start, reloaded, and with exceptions that lapse.

mod choice;
mod schedule;
mod watch;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use jiff::Timestamp;
use mcp_hush_tower::{Hush, Mode, Policy, System};

use crate::audit::Destination;
pub(crate) use choice::{Choice, choose};
use schedule::Schedule;
pub(crate) use schedule::{check_exceptions, in_force};
use watch::Watch;

pub(crate) struct ActivePolicy {
    /// `--policy`
    option: Option<PathBuf>,
    server: String,
    schedule: Schedule,
    watch: Option<Watch>,
}

/// What a start or a reload gives.
pub(crate) struct Loaded {
    pub(crate) policy: Policy,
    /// Hands out the policies that follow.
    pub(crate) active: ActivePolicy,
    pub(crate) audit: Option<Destination>,
    /// What the user should be told on stderr.
    pub(crate) notes: Vec<String>,
}

impl ActivePolicy {
    /// Takes the options `--policy` and `--audit`, and the server's name.
    pub(crate) fn load(
        option: Option<&Path>,
        audit: Option<&Path>,
        server: &str,
    ) -> Result<Loaded> {
        let Choice { policy, source, is_overruled } = choose(option, &System)?;
        let mut notes = Vec::new();
        let mut ignore = |flag: &str| {
            notes.push(format!("{flag} is ignored: the policy {} is locked", source.display()));
        };
        if is_overruled {
            ignore("--policy");
        }
        let file = match (audit.map(|file| System.resolve(file)), policy.audit_file()) {
            (Some(file), Some(own)) if policy.is_locked() && file != own => {
                ignore("--audit");
                Some(own.into())
            }
            (file, own) => file.or(own.map(PathBuf::from)),
        };
        // Not an exception's key, since one report takes one key.
        let audit = file.map(|file| Destination { file, key: policy.hash_key().map(Vec::from) });

        let watch = Watch::new(policy.files().iter().cloned().chain(choice::managed_places()));
        let (policy, schedule) = Schedule::new(policy, server, &System)?;
        notes.extend(cautions(&policy));
        let active =
            Self { option: option.map(Into::into), server: server.into(), schedule, watch };
        Ok(Loaded { policy, active, audit, notes })
    }

    /// Gives `hush` a changed policy, after showing it to `record`. Call it a few times a second.
    pub(crate) fn tick(&mut self, hush: &Hush, record: impl Fn(&Policy), say: impl Fn(&str)) {
        let apply = |policy: Policy, news: &str, notes: &[String]| {
            record(&policy);
            hush.set_policy(policy);
            say(news);
            notes.iter().for_each(|note| say(note));
        };
        if let Some(policy) = self.schedule.poll() {
            let notes = cautions(&policy);
            apply(policy, "the policy's exception for this server has lapsed", &notes);
        }
        let load =
            || Self::load(self.option.as_deref(), None, &self.server).map_err(|it| it.to_string());
        match self.watch.as_mut().and_then(|watch| watch.poll(load)) {
            Some(Ok(Loaded { policy, active, mut notes, .. })) => {
                if hush.with_engine(|engine| destinations(engine.policy()) != destinations(&policy))
                {
                    notes.push("changes to `audit` and `export` apply from the next start".into());
                }
                apply(policy, "the policy was reloaded", &notes);
                *self = active;
            }
            Some(Err(complaint)) => say(&format!("{complaint}; the last good policy stays")),
            None => {}
        }
    }
}

fn destinations(policy: &Policy) -> (Option<&Path>, Option<&str>) {
    (policy.audit_file(), policy.otlp_endpoint())
}

/// Whoever reads the logs should know when less may be masked than they expect.
pub(crate) fn cautions(policy: &Policy) -> Vec<String> {
    let exception = policy.applied_exception().map(|exception| {
        format!("the policy's entry for `{}` applies{}", exception.name(), until(exception.until()))
    });
    let monitoring = "monitor mode: nothing is masked, cut or dropped";
    let monitoring = (policy.mode() == Mode::Monitor).then(|| monitoring.to_owned());
    exception.into_iter().chain(monitoring).collect()
}

/// ` until 2027-03-01 00:00 UTC`, or nothing.
pub(crate) fn until(time: Option<SystemTime>) -> String {
    let time = time.and_then(|time| Timestamp::try_from(time).ok());
    time.map(|time| format!(" until {} UTC", time.strftime("%F %R"))).unwrap_or_default()
}
