//! The sidecar's peak resident memory.

use std::time::Duration;

use anyhow::Result;

use super::markdown::{cell, row, table};
use super::recorder::{Recorder, Target};
use crate::rig::{Rig, Setup};
use crate::workload::growth::long_conversation;
use crate::workload::{Workload, catalogue};

/// Long enough for a sidecar with no backpressure to swallow more than the target allows.
const STALL: Duration = Duration::from_secs(2);

/// What the allocator may add to memory that is flat.
const FLAT: Target = Target::AtMost(1.2);

pub(super) fn peaks(recorder: &mut Recorder) -> Result<()> {
    table("Peak resident memory, in MiB", &["Case", "Peak", "Target", "Holds"])?;
    let cases = [
        ("A quiet connection: 100 frames", long_conversation(100), Duration::ZERO, 12.0),
        ("100 MB of logs behind a stalled client", catalogue::typical(100_000_000), STALL, 48.0),
        ("A result of 64 MiB", catalogue::results(1, 26..=26), Duration::ZERO, 400.0),
    ];
    for (label, work, stall, ceiling) in cases {
        let figure = peak(recorder, label, work, stall)?;
        recorder.judge(&[label.into()], figure, Target::AtMost(ceiling))?;
    }

    let mut peaks = Vec::new();
    for (label, frames) in [("100,000 frames", 100_000), ("A million frames", 1_000_000)] {
        let figure = peak(recorder, label, long_conversation(frames), Duration::ZERO)?;
        row(&[label, &cell(figure, 2), "", ""])?;
        peaks.push(figure);
    }
    let growth = peaks[0].zip(peaks[1]).map(|(short, long)| long / short);
    recorder.judge(&["The ratio of those two".into()], growth, FLAT)
}

fn peak(
    recorder: &mut Recorder,
    label: &str,
    work: Workload,
    stall: Duration,
) -> Result<Option<f64>> {
    let cost = Rig::new(recorder.programs, work)?.sidecar(Setup { stall, ..Setup::default() });
    Ok(recorder.note(label, cost).map(|cost| cost.peak_mib))
}
