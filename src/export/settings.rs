//! The `OTEL_EXPORTER_OTLP_` variables. The server inherits the same ones, and they may be meant for
//! a collector of its own, so each counts only if the endpoint that it goes with is the policy's.

use std::env;

use crate::origin::Origin;

const PREFIX: &str = "OTEL_EXPORTER_OTLP_";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Signal {
    Logs,
    Metrics,
}

impl Signal {
    fn name(self) -> &'static str {
        match self {
            Self::Logs => "logs",
            Self::Metrics => "metrics",
        }
    }

    /// Its URL under the policy's address, which may be written with either signal's path.
    pub(super) fn url(self, endpoint: &str) -> String {
        let (base, query) = endpoint.split_at(endpoint.find('?').unwrap_or(endpoint.len()));
        let base = base.trim_end_matches('/');
        let base =
            base.strip_suffix("/v1/logs").or(base.strip_suffix("/v1/metrics")).unwrap_or(base);
        format!("{base}/v1/{}{query}", self.name())
    }
}

/// The variables for one signal.
pub(super) struct Settings<'a> {
    pub(super) collector: &'a Origin,
    pub(super) signal: Signal,
}

/// A variable that is set and meant for the policy's collector.
pub(super) struct Setting {
    pub(super) variable: String,
    pub(super) value: String,
}

/// The specification takes an empty variable for an unset one.
fn read(suffix: &str) -> Option<Setting> {
    let variable = format!("{PREFIX}{suffix}");
    let value = env::var(&variable).ok().filter(|value| !value.trim().is_empty())?;
    Some(Setting { variable, value })
}

impl Settings<'_> {
    /// The signal's own variable for `option`, such as `HEADERS`, or else the general one.
    pub(super) fn get(&self, option: &str) -> Option<Setting> {
        let signal = self.signal.name().to_uppercase();
        let general = self.is_ours("ENDPOINT");
        if let Some(own) = read(&format!("{signal}_{option}")) {
            let is_ours = self.is_ours(&format!("{signal}_ENDPOINT")).or(general);
            return is_ours.unwrap_or(true).then_some(own);
        }
        let others = ["LOGS_ENDPOINT", "METRICS_ENDPOINT", "TRACES_ENDPOINT"];
        let is_ours =
            general.unwrap_or_else(|| others.iter().all(|it| self.is_ours(it) != Some(false)));
        read(option).filter(|_| is_ours)
    }

    /// Whether a variable names the policy's collector. Nothing if it isn't set.
    fn is_ours(&self, endpoint: &str) -> Option<bool> {
        let origin = Origin::of(&read(endpoint)?.value);
        Some(origin.is_some_and(|origin| origin.is_same_place(self.collector)))
    }
}
