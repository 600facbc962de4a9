//! The sums behind a report.

use std::collections::{BTreeMap, BTreeSet};

use super::sum::Sum;
use super::timeline::Timeline;
use crate::audit::record::{Body, Record, Rules, VERIFY_NAME};

/// Names come from the files, so each table has a last row for whatever doesn't fit.
const MAX_ROWS: usize = 10_000;
/// A thousand machines, with ten servers each under five policies.
const MAX_GROUPS: usize = 50_000;
const OTHERS: &str = "(others)";

/// A server of one user on one machine, under one policy.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Group {
    pub(super) host: String,
    pub(super) user: String,
    pub(super) server: String,
    pub(super) rules: Rules,
}

/// What the sums need to know of a run between its records.
#[derive(Clone, Copy, Default)]
pub(super) struct RunState {
    /// Its index among the groups. Nothing until a record has been seen.
    group: Option<u32>,
    was_off_policy: bool,
}

/// Sums by `N` names.
pub(super) struct Breakdown<const N: usize>(pub(super) BTreeMap<[String; N], Sum>);

#[derive(Default)]
pub(super) struct Sums {
    /// The digests of the policies that runs should be under. Any will do if there is none.
    expected: BTreeSet<String>,
    groups: Vec<(Group, Sum)>,
    group_ids: BTreeMap<Group, u32>,
    pub(super) channels: Breakdown<1>,
    pub(super) detectors: Breakdown<1>,
    /// By server, channel, path and detector.
    pub(super) places: Breakdown<4>,
    /// By server, and the variable, option or file of a known value.
    pub(super) sources: Breakdown<2>,
    /// By action, reason and mode.
    pub(super) reasons: Breakdown<3>,
    pub(super) timeline: Timeline,
    /// They are in no other sum.
    pub(super) verify_runs: u64,
}

impl Sums {
    pub(super) fn new(expected: BTreeSet<String>) -> Self {
        Self { expected, ..Self::default() }
    }

    pub(super) fn add(&mut self, record: Record, run: &mut RunState) {
        let id = self.group_of(&record.body, run.group);
        let is_new = run.group.replace(id) != Some(id);
        let group = &self.groups[id as usize].0;
        if group.server == VERIFY_NAME {
            self.verify_runs += u64::from(matches!(record.body, Body::Start { .. }));
            return;
        }
        let is_off_policy = !run.was_off_policy && !self.is_expected(&group.rules);
        run.was_off_policy |= is_off_policy;
        let mut sum = Sum {
            entered: is_new.into(),
            off_policy: is_off_policy.into(),
            seen: Some((record.time, record.time)),
            ..Sum::default()
        };
        match &record.body {
            Body::Start { traffic, .. } => {
                (sum.started, sum.tracked) = (1, u64::from(*traffic == Some(false)));
            }
            Body::Policy { traffic, .. } => sum.with_traffic = u64::from(*traffic),
            Body::End { .. } => sum.ended = 1,
            Body::Change { channel, action, cause, source, path, count } => {
                if action == "masked" {
                    if group.rules.mode == "monitor" {
                        sum.monitored = *count;
                    } else {
                        sum.masked = *count;
                    }
                    self.detectors.add([cause], &sum);
                    self.places.add([&group.server, channel, path, cause], &sum);
                    if !source.is_empty() {
                        self.sources.add([&group.server, source], &sum);
                    }
                } else {
                    sum.other = *count;
                    self.reasons.add([action, cause, &group.rules.mode], &sum);
                }
                self.channels.add([channel], &sum);
            }
        }
        self.groups[id as usize].1.add(&sum);
        self.timeline.add(record.time, &sum);
    }

    pub(super) fn is_expected(&self, rules: &Rules) -> bool {
        self.expected.is_empty() || self.expected.contains(&rules.policy)
    }

    pub(super) fn total(&self) -> Sum {
        let mut total = Sum::default();
        self.groups.iter().for_each(|(_, sum)| total.add(sum));
        total
    }

    /// Sums the groups by the names that `names` gives, without those for which it gives none.
    pub(super) fn by<const N: usize>(
        &self,
        names: impl Fn(&Group) -> Option<[String; N]>,
    ) -> Breakdown<N> {
        let mut breakdown = Breakdown::default();
        for (group, sum) in self.groups.iter().filter(|(_, sum)| sum.seen.is_some()) {
            if let Some(names) = names(group) {
                breakdown.0.entry(names).or_default().add(sum);
            }
        }
        breakdown
    }

    fn group_of(&mut self, body: &Body, before: Option<u32>) -> u32 {
        let mut group = match (body, before) {
            (Body::Start { server, host, user, rules, .. }, _) => {
                let [server, host, user] = [server, host, user].map(String::clone);
                Group { host, user, server, rules: rules.clone() }
            }
            (Body::Policy { rules, .. }, _) => {
                let old = before.map(|id| self.groups[id as usize].0.clone());
                Group { rules: rules.clone(), ..old.unwrap_or_default() }
            }
            (_, Some(id)) => return id,
            (_, None) => Group::default(),
        };
        if self.groups.len() >= MAX_GROUPS && !self.group_ids.contains_key(&group) {
            group = self.others(group);
        }
        *self.group_ids.entry(group).or_insert_with_key(|group| {
            self.groups.push((group.clone(), Sum::default()));
            self.groups.len() as u32 - 1
        })
    }

    /// One of a few groups that tell only what the verdicts depend on.
    fn others(&self, Group { server, rules, .. }: Group) -> Group {
        let keep = |name: String, is_kept: bool| if is_kept { name } else { OTHERS.into() };
        let (is_verify, is_listed) = (server == VERIFY_NAME, self.expected.contains(&rules.policy));
        let rules = Rules {
            mode: if rules.mode == "monitor" { "monitor" } else { "enforce" }.into(),
            policy: keep(rules.policy, is_listed),
            ..Rules::default()
        };
        Group { host: OTHERS.into(), user: OTHERS.into(), server: keep(server, is_verify), rules }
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
