//! Remembers what has been worked out about keys, since a server logs the same few over and over.
//! The detectors remember what a name means. This also knows that a key needs no scan.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use mcp_hush_detect::Name;

use crate::json::Value;

/// Far more than the distinct keys of one server, and small enough for a processor's cache.
const SLOTS: usize = 1024;

/// What has been worked out about a key.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    pub(super) name: Name,
    /// Whether only a known value could be found in it.
    pub(super) is_harmless: bool,
    /// Whether it is harmless, and its name [neutral](Name::is_neutral).
    pub(super) is_neutral: bool,
    /// Whether it is too ordinary to be learned from output.
    pub(super) is_ordinary: bool,
    /// The version of the known values of which it is sure to hold none, if there is one.
    pub(super) clear_of: Option<u32>,
}

/// It knows a key by a 64-bit hash with a random seed, and has two slots for each hash.
pub(super) struct Memo {
    slots: Box<[(u64, Facts); SLOTS]>,
    hasher: RandomState,
    /// Which of its slots the next new key takes if both are in use.
    takes_second: bool,
}

impl Default for Memo {
    fn default() -> Self {
        Self {
            slots: Box::new([Default::default(); SLOTS]),
            hasher: RandomState::default(),
            takes_second: false,
        }
    }
}

impl Memo {
    /// The hash of a key under the engine with this `stamp`. Nothing if the key is too long.
    #[inline(always)]
    pub(super) fn hash(&self, key: Value<'_>, stamp: u64) -> Option<u64> {
        let [first, second] = key.padded()?;
        Some(self.hasher.hash_one((first, second, stamp)))
    }

    #[inline(always)]
    pub(super) fn get(&self, hash: u64) -> Option<&Facts> {
        let [first, second] = slots(hash);
        let (known, facts) = &self.slots[if self.slots[first].0 == hash { first } else { second }];
        (*known == hash).then_some(facts)
    }

    pub(super) fn set(&mut self, hash: u64, facts: Facts) {
        let holds =
            |wanted: u64| slots(hash).into_iter().find(|&slot| self.slots[slot].0 == wanted);
        let slot = holds(hash).or(holds(0)).unwrap_or(slots(hash)[usize::from(self.takes_second)]);
        (self.slots[slot], self.takes_second) = ((hash, facts), !self.takes_second);
    }
}

#[inline(always)]
fn slots(hash: u64) -> [usize; 2] {
    [hash, hash >> 32].map(|bits| bits as usize % SLOTS)
}
