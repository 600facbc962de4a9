//! What a byte of awkward text costs the sidecar, as a multiple of a byte of prose.

use anyhow::Result;

use super::markdown::{cell, code, paragraph, row, table};
use super::recorder::{Recorder, Target};
use crate::rig::Rig;
use crate::subject::Interface;
use crate::workload::awkward::{Layout, PROSE, TEXTS};
use crate::workload::catalogue;

const CEILING: Target = Target::AtMost(30.0);

/// At the ceiling this takes many times as long as the start of the process.
const BYTES: usize = 500_000;

/// The time of the start is taken off each figure, so it is the best of many.
const STARTS: usize = 20;

pub(super) fn costs(recorder: &mut Recorder) -> Result<()> {
    let mut rows = TEXTS.iter().map(|text| (text, Vec::new())).collect::<Vec<_>>();
    let mut speeds = Vec::new();
    let empty = Rig::new(recorder.programs, catalogue::typical(0))?;
    let starts = (0..STARTS).map(|_| empty.interface(Interface::Sidecar));
    let start = starts.collect::<Result<Vec<_>>>()?.into_iter().min().unwrap_or_default();
    for layout in Layout::ALL {
        let per_byte = |recorder: &mut Recorder, text: &str, bytes| {
            let rig = Rig::new(recorder.programs, layout.generate(text, bytes))?;
            let bytes = rig.work.input().len() as f64;
            let subjects = [(format!("{text:?}, {}", layout.name()), rig)];
            let time = recorder.best(&subjects, |rig| rig.interface(Interface::Sidecar))[0];
            anyhow::Ok(time.map(|time| time.saturating_sub(start).as_secs_f64() / bytes))
        };
        let prose = per_byte(recorder, PROSE, recorder.options.bytes())?;
        speeds.push(cell(prose.map(|seconds| 1e-6 / seconds), 0));
        for (text, multiples) in &mut rows {
            let cost = per_byte(recorder, text, BYTES)?;
            multiples.push(cost.zip(prose).map(|(cost, prose)| cost / prose));
        }
    }
    let worst = |multiples: &[Option<f64>]| {
        multiples.iter().map(|multiple| multiple.unwrap_or(f64::INFINITY)).fold(0.0, f64::max)
    };
    rows.sort_by(|(_, one), (_, other)| worst(other).total_cmp(&worst(one)));

    let heading = [&["Repeated text"][..], &Layout::ALL.map(Layout::name)].concat();
    table(
        &format!("Awkward text, as a multiple of the cost of prose (target {CEILING})"),
        &heading,
    )?;
    row(&[vec!["(prose, in MB/s)".into()], speeds].concat())?;
    let shown = recorder.options.awkward_rows.min(rows.len());
    for (rank, (text, multiples)) in rows.iter().enumerate() {
        let cells = multiples.iter().map(|&multiple| recorder.marked(multiple, CEILING));
        let cells: Vec<_> = [code(text)].into_iter().chain(cells).collect();
        if rank < shown {
            row(&cells)?;
        }
    }
    paragraph(&format!("These are the {shown} costliest of {} texts.", rows.len()))
}
