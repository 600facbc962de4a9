//! The measurements, each of which prints its tables as Markdown.

mod awkward;
mod growth;
mod latency;
mod markdown;
mod memory;
mod recorder;
mod scan;
mod throughput;

use anyhow::Result;

use crate::args::{Options, Section};
use crate::programs::Programs;
use recorder::Recorder;

/// Measures and prints the chosen sections.
pub(crate) fn print(options: &Options, programs: &Programs) -> Result<()> {
    let mut recorder = Recorder::new(options, programs);
    for section in &options.sections {
        let measure = match section {
            Section::Throughput => throughput::speeds,
            Section::Latency => latency::delays,
            Section::Memory => memory::peaks,
            Section::Growth => growth::tenfold,
            Section::Awkward => awkward::costs,
            Section::Audit => throughput::audit,
            Section::Scan => scan::compare,
        };
        measure(&mut recorder)?;
    }
    recorder.finish()
}
