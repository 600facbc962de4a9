//! Remembers what short names mean, since a server logs the same few over and over.

use mcp_hush_detect::Name;

use crate::json::Value;

/// Far more than the distinct keys of one server, and small enough for a processor's cache.
const SLOTS: usize = 1024;

/// What has been worked out about a string. Each part is left out until it is needed.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    pub(super) name: Option<Name>,
    /// Whether it is known to need no change, on any channel.
    pub(super) is_harmless: bool,
    /// Whether it is also too ordinary to be learned from output.
    pub(super) is_ordinary: bool,
}

/// A string of up to 32 bytes as it was sent, and the epoch in which it was judged.
#[derive(Clone, Copy, Default)]
struct CacheKey {
    words: [u64; 4],
    epoch: u64,
}

impl CacheKey {
    #[inline(always)]
    fn slot(&self) -> usize {
        let mixed = self.words.iter().fold(0, |mixed, word| mixed ^ word);
        ((mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize
    }

    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        let pairs = self.words.iter().zip(&other.words);
        pairs.fold(self.epoch ^ other.epoch, |bits, (a, b)| bits | a ^ b) == 0
    }
}

/// Keeps the latest two entries for each hash.
pub(super) struct Memo {
    slots: Box<[(CacheKey, Facts)]>,
    stamps: [u64; 2],
    epoch: u64,
}

impl Default for Memo {
    fn default() -> Self {
        Self { slots: vec![Default::default(); SLOTS].into(), stamps: [0; 2], epoch: 0 }
    }
}

impl Memo {
    /// Forgets everything if the policy or the known values aren't those of the last use.
    #[inline]
    pub(super) fn serve(&mut self, stamps: [u64; 2]) {
        self.epoch += u64::from(self.stamps != stamps);
        self.stamps = stamps;
    }

    /// Nothing if `string` is too long to be remembered.
    #[inline(always)]
    fn cache_key(&self, string: Value<'_>) -> Option<CacheKey> {
        Some(CacheKey { words: string.words()?, epoch: self.epoch })
    }

    #[inline(always)]
    fn find(&self, cache_key: &CacheKey) -> Option<usize> {
        let slot = cache_key.slot();
        [slot, slot ^ 1].into_iter().find(|slot| self.slots[*slot].0.is(cache_key))
    }

    #[inline(always)]
    pub(super) fn get(&self, string: Value<'_>) -> &Facts {
        let slot = self.cache_key(string).and_then(|cache_key| self.find(&cache_key));
        slot.map_or(&Facts { name: None, is_harmless: false, is_ordinary: false }, |slot| {
            &self.slots[slot].1
        })
    }

    pub(super) fn update(&mut self, string: Value<'_>, change: impl FnOnce(&mut Facts)) {
        let Some(cache_key) = self.cache_key(string) else { return };
        let slot = self.find(&cache_key).unwrap_or_else(|| {
            let slot = cache_key.slot();
            self.slots[slot ^ 1] =
                std::mem::replace(&mut self.slots[slot], (cache_key, Facts::default()));
            slot
        });
        change(&mut self.slots[slot].1);
    }
}
