//! How fast each workload goes through each interface and peer.

use anyhow::Result;

use super::markdown::{cell, megabytes_per_second, row, table};
use super::recorder::{Recorder, Target, ratio};
use crate::rig::{Rig, Setup};
use crate::subject::{Interface, Peer, name};
use crate::workload::catalogue::Kind;

/// How many times the speed of a peer the sidecar must reach.
const TARGETS: &[(Kind, Peer, f64)] = &[
    (Kind::Typical, Peer::Hyperscan, 1.5),
    (Kind::Ids, Peer::Hyperscan, 1.5),
    (Kind::Text, Peer::Hyperscan, 1.5),
    (Kind::NonAscii, Peer::Hyperscan, 1.5),
    (Kind::Dirty, Peer::Hyperscan, 1.0),
    (Kind::Stderr, Peer::Hyperscan, 2.0),
    (Kind::Json, Peer::Hyperscan, 1.5),
    (Kind::Allowlist, Peer::Hyperscan, 1.5),
    (Kind::Debug, Peer::Hyperscan, 1.0),
    (Kind::File, Peer::Hyperscan, 1.0),
    (Kind::FileFrames, Peer::Hyperscan, 1.5),
    (Kind::Typical, Peer::Datadog, 4.0),
    (Kind::Typical, Peer::Value, 0.5),
    (Kind::Ids, Peer::Datadog, 2.0),
    (Kind::Text, Peer::Datadog, 2.0),
    (Kind::NonAscii, Peer::Datadog, 2.0),
    (Kind::Dirty, Peer::Datadog, 2.0),
    (Kind::Stderr, Peer::Datadog, 2.0),
    (Kind::Results, Peer::Relay, 0.7),
];

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Ours(Interface),
    Theirs(Peer),
}

impl Column {
    fn name(self) -> String {
        match self {
            Self::Ours(interface) => name(&interface),
            Self::Theirs(peer) => name(&peer),
        }
    }

    fn takes(self, kind: Kind) -> bool {
        match self {
            Self::Ours(interface) => interface.takes(kind),
            Self::Theirs(peer) => peer.takes(kind),
        }
    }
}

pub(super) fn speeds(recorder: &mut Recorder) -> Result<()> {
    let (options, programs) = (recorder.options, recorder.programs);
    let ours = options.interfaces.iter().copied().map(Column::Ours);
    let columns: Vec<_> = ours.chain(programs.peers.iter().copied().map(Column::Theirs)).collect();
    let mut heading = vec!["Workload".to_owned(), "Bytes a line".to_owned()];
    heading.extend(columns.iter().map(|column| column.name()));
    table("Throughput, in MB per second of CPU time", &heading)?;

    let mut ratios = Vec::new();
    for &kind in
        options.workloads.iter().filter(|it| options.log_file.is_some() || !it.needs_file())
    {
        let rig = Rig::new(programs, options.generate(kind)?)?;
        let able = columns.iter().filter(|column| column.takes(kind));
        let subjects: Vec<_> =
            able.map(|&column| (format!("{}, {}", name(&kind), column.name()), column)).collect();
        let times = recorder.best(&subjects, |column| match *column {
            Column::Ours(interface) => rig.interface(interface),
            Column::Theirs(peer) => rig.peer(peer),
        });
        let time = |column| Some(times[subjects.iter().position(|(_, it)| *it == column)?]);

        let bytes = rig.work.input().len();
        let mut cells = vec![name(&kind), (bytes / rig.work.input().lines().count()).to_string()];
        let speed =
            |&column| time(column).map_or("–".into(), |it| megabytes_per_second(bytes, it));
        cells.extend(columns.iter().map(speed));
        row(&cells)?;

        for &(_, peer, floor) in TARGETS.iter().filter(|target| target.0 == kind) {
            let both = time(Column::Theirs(peer)).zip(time(Column::Ours(Interface::Sidecar)));
            ratios.extend(both.map(|(theirs, ours)| (kind, peer, ratio(theirs, ours), floor)));
        }
    }

    ratios.sort_by_key(|(_, peer, ..)| *peer as usize);
    table(
        "The sidecar's speed against its peers",
        &["Workload", "Peer", "Ratio", "Target", "Holds"],
    )?;
    for (kind, peer, figure, floor) in ratios {
        recorder.judge(&[name(&kind), name(&peer)], figure, Target::AtLeast(floor))?;
    }
    Ok(())
}

pub(super) fn audit(recorder: &mut Recorder) -> Result<()> {
    table("The audit's cost", &["Workload", "Off, MB/s", "On, MB/s", "Ratio of CPU times"])?;
    for kind in [Kind::Typical, Kind::Dirty, Kind::Flood] {
        let rig = Rig::new(recorder.programs, recorder.options.generate(kind)?)?;
        let subjects =
            [false, true].map(|audit| (format!("{}, audit {audit}", name(&kind)), audit));
        let times = recorder
            .best(&subjects, |&audit| Ok(rig.sidecar(Setup { audit, ..Setup::default() })?.cpu));
        let [off, on] = [0, 1].map(|run| megabytes_per_second(rig.work.input().len(), times[run]));
        row(&[name(&kind), off, on, cell(ratio(times[1], times[0]), 2)])?;
    }
    Ok(())
}
