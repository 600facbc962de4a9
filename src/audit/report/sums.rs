//! The sums behind a report.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::timeline::Timeline;
use crate::audit::record::{Body, Record, Rules};

/// Names come from the files, so each table has a last row for whatever doesn't fit.
const MAX_ROWS: usize = 10_000;
const OTHERS: &str = "(others)";

/// Stands for a server under one policy. The default is for runs whose start record is missing.
#[derive(Clone, Copy, Default)]
pub(super) struct GroupId(u32);

#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub(super) started: u64,
    pub(super) ended: u64,
    pub(super) masked: u64,
    /// Findings in monitor mode, which were not masked.
    pub(super) monitored: u64,
    /// Omissions, drops and repairs.
    pub(super) other: u64,
    pub(super) seen: Option<(Timestamp, Timestamp)>,
}

/// Sums by `N` names.
pub(super) struct Breakdown<const N: usize>(pub(super) BTreeMap<[String; N], Sum>);

#[derive(Default)]
pub(super) struct Sums {
    groups: Vec<(String, Rules)>,
    group_ids: BTreeMap<(String, Rules), GroupId>,
    pub(super) servers: Breakdown<1>,
    pub(super) channels: Breakdown<1>,
    pub(super) detectors: Breakdown<1>,
    /// By server, channel, path and detector.
    pub(super) places: Breakdown<4>,
    /// By action, reason and mode.
    pub(super) reasons: Breakdown<3>,
    /// By digest and mode.
    pub(super) policies: Breakdown<2>,
    pub(super) timeline: Timeline,
}

impl Sums {
    /// Takes a record and its run's group, and gives the group of the run's next record.
    pub(super) fn add(&mut self, record: Record, group: GroupId) -> GroupId {
        let group = match &record.body {
            Body::Start { server, rules, .. } => self.group_id(server.clone(), rules),
            Body::Policy(rules) => self.group_id(names(&self.groups, group)[0].into(), rules),
            Body::Change { .. } | Body::End { .. } => group,
        };
        let [server, policy, mode] = names(&self.groups, group);
        let mut sum = Sum { seen: Some((record.time, record.time)), ..Sum::default() };
        match &record.body {
            Body::Start { .. } => sum.started = 1,
            Body::Policy(_) => {}
            Body::End { .. } => sum.ended = 1,
            Body::Change { channel, action, cause, path, count } => {
                if action == "masked" {
                    if mode == "monitor" {
                        sum.monitored = *count;
                    } else {
                        sum.masked = *count;
                    }
                    self.detectors.add([cause], &sum);
                    self.places.add([server, channel, path, cause], &sum);
                } else {
                    sum.other = *count;
                    self.reasons.add([action, cause, mode], &sum);
                }
                self.channels.add([channel], &sum);
            }
        }
        self.servers.add([server], &sum);
        self.policies.add([policy, mode], &sum);
        self.timeline.add(record.time, &sum);
        group
    }

    pub(super) fn total(&self) -> Sum {
        let mut total = Sum::default();
        self.servers.0.values().for_each(|sum| total.add(sum));
        total
    }

    fn group_id(&mut self, server: String, rules: &Rules) -> GroupId {
        let mut key = (server, rules.clone());
        if self.groups.len() >= MAX_ROWS && !self.group_ids.contains_key(&key) {
            // The mode stays, since it decides whether a finding was masked.
            let mode = if rules.mode == "monitor" { "monitor" } else { "enforce" };
            key = (OTHERS.into(), Rules { policy: OTHERS.into(), mode: mode.into() });
        }
        *self.group_ids.entry(key).or_insert_with_key(|key| {
            self.groups.push(key.clone());
            GroupId(self.groups.len() as u32)
        })
    }
}

/// A group's server, policy and mode.
fn names(groups: &[(String, Rules)], GroupId(id): GroupId) -> [&str; 3] {
    match id.checked_sub(1).map(|index| &groups[index as usize]) {
        Some((server, rules)) => [server, &rules.policy, &rules.mode],
        None => ["(unknown)"; 3],
    }
}

impl Sum {
    pub(super) fn findings(&self) -> u64 {
        self.masked.saturating_add(self.monitored)
    }

    pub(super) fn add(&mut self, more: &Self) {
        self.started += more.started;
        self.ended += more.ended;
        self.masked = self.masked.saturating_add(more.masked);
        self.monitored = self.monitored.saturating_add(more.monitored);
        self.other = self.other.saturating_add(more.other);
        self.seen = match (self.seen, more.seen) {
            (Some(ours), Some(theirs)) => Some((ours.0.min(theirs.0), ours.1.max(theirs.1))),
            (ours, theirs) => ours.or(theirs),
        };
    }
}

impl<const N: usize> Breakdown<N> {
    fn add(&mut self, names: [&str; N], sum: &Sum) {
        let mut key = names.map(str::to_owned);
        if self.0.len() >= MAX_ROWS && !self.0.contains_key(&key) {
            key = [OTHERS; N].map(str::to_owned);
        }
        self.0.entry(key).or_default().add(sum);
    }
}

impl<const N: usize> Default for Breakdown<N> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}
