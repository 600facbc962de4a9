//! The entries under `servers`: additions to a policy, for some servers and for some time.

use std::fmt;
use std::time::SystemTime;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use wildmatch::WildMatch;

use super::error::PolicyError;
use super::layers::{Layers, Sources};

/// One entry under `servers`. [`Policy::with`](super::Policy::with) applies it.
#[derive(Clone)]
pub struct Exception {
    name: String,
    until: Option<SystemTime>,
    /// The whole policy, with the entry on top.
    pub(super) layers: Layers,
}

impl Exception {
    /// Those of later files come first, as in any list.
    pub(super) fn all(layers: &Layers, sources: &dyn Sources) -> Result<Vec<Self>, PolicyError> {
        let entries = layers.entries(|f| f.servers.as_ref());
        let exceptions = entries.map(|(entry, index, layer)| {
            let fault = |key, message: &str| layer.fault(&["servers", &index, key], message);
            let until = entry.until.as_deref().map(|text| {
                let message = "write a date or a time, as in 2027-03-01 or 2027-03-01T17:00:00Z";
                parse_time(text).ok_or_else(|| fault("until", message))
            });
            let added = layer.inner(&["servers", &index, "policy"], &entry.policy);
            if let Some(key) = entry.policy.top_level_key() {
                return Err(added.fault(&[key], "this is for all servers; move it to the top"));
            }
            Ok(Self {
                name: entry.name.clone(),
                until: until.transpose()?,
                layers: layers.with(added, sources)?,
            })
        });
        exceptions.collect()
    }

    /// The glob for servers' names.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// When it lapses.
    pub fn until(&self) -> Option<SystemTime> {
        self.until
    }

    /// Whether it is for the server with this name.
    pub fn matches(&self, server: &str) -> bool {
        WildMatch::new(&self.name).matches(server)
    }

    /// Whether its time is over.
    pub fn has_lapsed(&self, now: SystemTime) -> bool {
        self.until.is_some_and(|until| until <= now)
    }
}

/// Without an offset it is in UTC, as YAML has it, so that it is one moment on every machine.
fn parse_time(text: &str) -> Option<SystemTime> {
    let in_utc = || TimeZone::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    text.parse::<Timestamp>().ok().or_else(in_utc)?.try_into().ok()
}

impl fmt::Debug for Exception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Exception").field("name", &self.name).finish_non_exhaustive()
    }
}
