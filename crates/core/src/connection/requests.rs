//! The client's requests in flight, with their levels and their allowances of logs.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::id::Id;
use crate::level::Level;

/// Far more than any client has in flight; only requests that never end get this far.
pub(super) const MOST_TRACKED: usize = 10_000;

/// What the reply to a request needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Servers refuse a second `initialize`, and go on under the first.
    Initialize {
        is_first: bool,
    },
    Discover,
    SetLevel(Level),
    /// It names an invalid level, but had to reach the server all the same.
    InvalidLevel,
    /// `tasks/result`, which is answered once this task has ended.
    TaskResult(Id),
    Other,
}

pub(super) struct Request {
    /// Rises with each request.
    pub(super) serial: u64,
    pub(super) purpose: Purpose,
    pub(super) token: Option<Id>,
    level: Option<Level>,
    charged: u32,
}

#[derive(Default)]
pub(super) struct Requests {
    by_id: HashMap<Id, Request>,
    by_age: BTreeMap<u64, Id>,
    /// How many requests ask for each level.
    asking: [u32; Level::ALL.len()],
    /// For each level, the serials of those that have allowance left.
    with_allowance: [BTreeSet<u64>; Level::ALL.len()],
    last_serial: u64,
}

impl Requests {
    /// Adds a request whose id isn't in flight, and returns its serial.
    pub(super) fn add(
        &mut self,
        id: Id,
        purpose: Purpose,
        level: Option<Level>,
        token: Option<Id>,
    ) -> u64 {
        let serial = self.next_serial();
        self.by_id.insert(id, Request { serial, purpose, token, level, charged: 0 });
        self.by_age.insert(serial, id);
        if let Some(level) = level {
            self.asking[level as usize] += 1;
            self.with_allowance[level as usize].insert(serial);
        }
        serial
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    pub(super) fn next_serial(&mut self) -> u64 {
        self.last_serial += 1;
        self.last_serial
    }

    pub(super) fn remove(&mut self, id: Id) -> Option<Request> {
        let request = self.by_id.remove(&id)?;
        self.by_age.remove(&request.serial);
        if let Some(level) = request.level {
            self.asking[level as usize] -= 1;
            self.with_allowance[level as usize].remove(&request.serial);
        }
        Some(request)
    }

    /// Forgets the oldest request if there are too many.
    pub(super) fn evict_oldest(&mut self) -> Option<Request> {
        let (_, &oldest) =
            self.by_age.first_key_value().filter(|_| self.by_id.len() > MOST_TRACKED)?;
        self.remove(oldest)
    }

    #[inline]
    pub(super) fn lowest_level(&self) -> Option<Level> {
        Level::ALL.into_iter().find(|level| self.asking[*level as usize] > 0)
    }

    /// The oldest request that admits `level` and has allowance left.
    pub(super) fn request_to_charge(&self, level: Level) -> Option<Id> {
        let oldest =
            self.with_allowance[..=level as usize].iter().filter_map(BTreeSet::first).min()?;
        self.by_age.get(oldest).copied()
    }

    pub(super) fn charge(&mut self, request_to_charge: Id, allowance: u32) {
        let Some(request) = self.by_id.get_mut(&request_to_charge) else { return };
        request.charged += 1;
        if let Some(level) = request.level.filter(|_| request.charged >= allowance) {
            self.with_allowance[level as usize].remove(&request.serial);
        }
    }
}
