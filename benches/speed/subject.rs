//! The things that are timed: the interfaces of mcp-hush, and its peers.

use clap::ValueEnum;

use crate::workload::catalogue::Kind;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Interface {
    /// `mcp-hush -- SERVER`
    Sidecar,
    /// `mcp-hush filter`
    Filter,
    /// The frame layer
    Frames,
    /// The stream wrapper
    Stream,
    /// The HTTP layer, on an event stream
    Http,
    /// `hush.writer`, with each line as one event
    Writer,
    /// `hush.mask`, with each line as one call
    Mask,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Peer {
    /// Hyperscan with 15 rules, on raw lines
    Hyperscan,
    /// Datadog's scanner with the same rules
    Datadog,
    /// VRL's `redact` with the same rules
    Vrl,
    /// A `serde_json::Value` parse and print
    Value,
    /// A relay that only validates each line
    Relay,
}

impl Interface {
    pub(crate) fn takes(self, kind: Kind) -> bool {
        match self {
            Self::Sidecar => true,
            // It has no rate rules.
            Self::Filter => kind != Kind::Flood,
            Self::Frames | Self::Stream | Self::Http => !kind.is_text(),
            // Each call stands alone, so these would need to know where a record ends.
            Self::Writer | Self::Mask => {
                kind.is_text() && !matches!(kind, Kind::Debug | Kind::File)
            }
        }
    }
}

impl Peer {
    pub(crate) fn masks(self) -> bool {
        matches!(self, Self::Hyperscan | Self::Datadog | Self::Vrl)
    }

    /// Some workloads time a feature that the scanners lack, and the baselines read only JSON.
    pub(crate) fn takes(self, kind: Kind) -> bool {
        use Kind::{Flood, Huge, Known, Results, Rules, Words, WordsStderr};
        if self.masks() {
            !matches!(kind, Words | WordsStderr | Results | Huge | Flood | Rules | Known)
        } else {
            !kind.is_text()
        }
    }
}

/// The name of a choice on the command line.
pub(crate) fn name(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
