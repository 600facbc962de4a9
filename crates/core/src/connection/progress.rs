//! Which progress frames pass.

use std::collections::hash_map::Entry;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use governor::Quota;

use super::id::Id;
use super::requests::MOST_TRACKED;
use crate::event::Reason;
use crate::json::{Value, pick};
use crate::rate::Limiter;

/// Clients reset their timeout on progress, so after this long a repeated value passes.
const HEARTBEAT: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Track {
    /// The requests and tasks that use the token.
    holders: u32,
    /// The highest value that passed, and when the last frame did.
    last: Option<(f64, Instant)>,
    /// Whether a final step has been let past the rate limit.
    finished: bool,
    limiter: Limiter,
}

#[derive(Default)]
pub(super) struct Tracks {
    live: HashMap<Id, Track>,
    /// Tokens that no known request holds, but that may still be live.
    unknown: HashMap<Id, Track>,
    /// Whether a request or task has been forgotten.
    pub(super) incomplete: bool,
}

impl Tracks {
    pub(super) fn hold(&mut self, token: Id) {
        self.live.entry(token).or_default().holders += 1;
    }

    pub(super) fn release(&mut self, token: Id) {
        if let Entry::Occupied(mut track) = self.live.entry(token) {
            track.get_mut().holders -= 1;
            if track.get().holders == 0 {
                track.remove();
            }
        }
    }

    /// Judges a progress frame's `params`. If `accepts_any_token`, any token may be live.
    pub(super) fn admit(
        &mut self,
        params: Value<'_>,
        accepts_any_token: bool,
        quota: Option<Quota>,
        now: Instant,
    ) -> Result<(), Reason> {
        let [token, value, total] = pick!(params, "progressToken", "progress", "total");
        let token = token.and_then(Id::of).ok_or(Reason::Stale)?;
        let value = value.and_then(Value::number).ok_or(Reason::Stale)?;
        let (track, is_known) = match self.live.get_mut(&token) {
            Some(track) => (track, true),
            None if accepts_any_token || self.incomplete => {
                if self.unknown.len() >= MOST_TRACKED {
                    self.unknown.clear();
                }
                (self.unknown.entry(token).or_default(), false)
            }
            None => return Err(Reason::Stale),
        };
        let (highest, when) = track.last.unwrap_or((f64::NEG_INFINITY, now));
        if is_known && value <= highest && now.saturating_duration_since(when) < HEARTBEAT {
            return Err(Reason::Stale);
        }
        if track.limiter.admits(quota, now) {
            track.finished = false;
        } else if total.and_then(Value::number) == Some(value) && !track.finished {
            track.finished = true;
        } else {
            return Err(Reason::Rate);
        }
        track.last = Some((value.max(highest), now));
        Ok(())
    }
}
