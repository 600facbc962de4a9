//! The counts of some runs and their changes.

use jiff::Timestamp;

#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub(super) started: u64,
    pub(super) ended: u64,
    /// Runs that came under a policy, at their start or later.
    pub(super) entered: u64,
    /// Runs that came under another policy than the expected ones, each counted once.
    pub(super) off_policy: u64,
    /// Runs that would record their first MCP message, and those that did.
    pub(super) tracked: u64,
    pub(super) with_traffic: u64,
    pub(super) masked: u64,
    /// Findings in monitor mode, which were not masked.
    pub(super) monitored: u64,
    /// Omissions, drops and repairs.
    pub(super) other: u64,
    pub(super) seen: Option<(Timestamp, Timestamp)>,
}

impl Sum {
    pub(super) fn findings(&self) -> u64 {
        self.masked.saturating_add(self.monitored)
    }

    /// Runs that saw no MCP message.
    pub(super) fn silent(&self) -> u64 {
        self.tracked.saturating_sub(self.with_traffic)
    }

    pub(super) fn add(&mut self, more: &Self) {
        self.started += more.started;
        self.ended += more.ended;
        self.entered += more.entered;
        self.off_policy += more.off_policy;
        self.tracked += more.tracked;
        self.with_traffic += more.with_traffic;
        self.masked = self.masked.saturating_add(more.masked);
        self.monitored = self.monitored.saturating_add(more.monitored);
        self.other = self.other.saturating_add(more.other);
        self.seen = match (self.seen, more.seen) {
            (Some(ours), Some(theirs)) => Some((ours.0.min(theirs.0), ours.1.max(theirs.1))),
            (ours, theirs) => ours.or(theirs),
        };
    }
}
