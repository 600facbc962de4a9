//! What ten times as much of something costs the sidecar.

use std::time::Duration;

use anyhow::Result;

use super::markdown::{code, milliseconds, row, table};
use super::recorder::{Recorder, Target, ratio};
use crate::rig::Rig;
use crate::subject::Interface;
use crate::workload::growth::{self, RUNS};
use crate::workload::{Channel, Workload, catalogue};

/// Ten, with room for noise and for caches that the larger case outgrows.
const LINEAR: Target = Target::AtMost(12.0);

/// The traffic under which rules and known values grow.
const TRAFFIC_BYTES: usize = 4_000_000;

/// Large enough that a quadratic cost would dwarf the start of the process.
const LINE_BYTES: usize = 300_000;

type Generator = fn(usize) -> Workload;

pub(super) fn tenfold(recorder: &mut Recorder) -> Result<()> {
    let rows: [(&str, usize, Generator); 6] = [
        ("Megabytes of input", 4, |count| catalogue::typical(count * 1_000_000)),
        ("Custom rules", 100, |count| catalogue::custom_rules(TRAFFIC_BYTES, count)),
        ("Known values", 100, |count| catalogue::known_values(TRAFFIC_BYTES, count)),
        ("Masked keys in one object", 5_000, growth::masked_keys),
        ("Requests in flight", 900, growth::requests_in_flight),
        ("Learned secrets", 300, growth::learned_secrets),
    ];
    let columns = ["What grows", "N", "N, ms", "10 N, ms", "Ratio", "Target", "Holds"];
    table("Growth, in CPU time", &columns)?;
    for (label, count, generate) in rows {
        let [small, large] = pair(recorder, label, count, generate)?;
        let cells = [label.into(), count.to_string(), milliseconds(small), milliseconds(large)];
        recorder.judge(&cells, ratio(large, small), LINEAR)?;
    }
    long_lines(recorder)
}

fn long_lines(recorder: &mut Recorder) -> Result<()> {
    let mut heading = vec!["Repeated text".to_owned()];
    heading.extend(Channel::ALL.map(|channel| format!("{channel:?}")));
    table(
        &format!("One line of 3 MB against one of 0.3 MB, in CPU time (target {LINEAR})"),
        &heading,
    )?;
    for unit in RUNS {
        let mut cells = vec![code(unit)];
        for channel in Channel::ALL {
            let label = format!("{unit:?} on {channel:?}");
            let generate = |bytes| growth::long_line(unit, channel, bytes);
            let [small, large] = pair(recorder, &label, LINE_BYTES, generate)?;
            cells.push(recorder.marked(ratio(large, small), LINEAR));
        }
        row(&cells)?;
    }
    Ok(())
}

/// The sidecar's CPU time for `count` of something, and for ten times that.
fn pair(
    recorder: &mut Recorder,
    label: &str,
    count: usize,
    generate: impl Fn(usize) -> Workload,
) -> Result<[Option<Duration>; 2]> {
    let mut subjects = Vec::new();
    for count in [count, count * 10] {
        subjects.push((format!("{label}, {count}"), Rig::new(recorder.programs, generate(count))?));
    }
    let times = recorder.best(&subjects, |rig| rig.interface(Interface::Sidecar));
    Ok([times[0], times[1]])
}
