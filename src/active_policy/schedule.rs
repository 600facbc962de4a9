//! The policies that one server will be under, as its exceptions lapse.

use std::time::SystemTime;

use mcp_hush_core::{Policy, PolicyError, Sources};

/// All are compiled ahead, so that nothing can go wrong when an exception's time is over.
pub(super) struct Schedule {
    /// When the policy in force lapses.
    until: Option<SystemTime>,
    /// The next one is last.
    later: Vec<Policy>,
}

impl Schedule {
    /// The policy for `server` at this moment, and what follows it.
    pub(super) fn new(
        policy: Policy,
        server: &str,
        sources: &dyn Sources,
    ) -> Result<(Policy, Self), PolicyError> {
        let (mut later, now) = (Vec::new(), SystemTime::now());
        for exception in policy.exceptions() {
            if exception.matches(server) && !exception.has_lapsed(now) {
                later.push(policy.with(exception, sources)?);
            }
        }
        later.push(policy);
        later.reverse();
        let mut schedule = Self { until: None, later };
        Ok((schedule.advance(now), schedule))
    }

    /// The next policy, once the one in force has lapsed.
    pub(super) fn poll(&mut self) -> Option<Policy> {
        let now = SystemTime::now();
        self.until.is_some_and(|until| until <= now).then(|| self.advance(now))
    }

    fn advance(&mut self, now: SystemTime) -> Policy {
        let is_live = |it: &Policy| it.applied_exception().is_none_or(|it| !it.has_lapsed(now));
        let policy = std::iter::from_fn(|| self.later.pop()).find(is_live);
        let policy = policy.expect("the last policy has no exception, so it never lapses");
        self.until = policy.applied_exception().and_then(|exception| exception.until());
        policy
    }
}

/// The policy that `server` would start under now.
pub(crate) fn in_force(
    policy: Policy,
    server: &str,
    sources: &dyn Sources,
) -> Result<Policy, PolicyError> {
    Ok(Schedule::new(policy, server, sources)?.0)
}

/// Gives the policy back if it works for every server. A sidecar compiles only its own entries.
pub(crate) fn check_exceptions(
    policy: Policy,
    sources: &dyn Sources,
) -> Result<Policy, PolicyError> {
    policy.exceptions().iter().try_for_each(|it| policy.with(it, sources).map(drop))?;
    Ok(policy)
}
