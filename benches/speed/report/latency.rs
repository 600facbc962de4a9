//! How long a client waits, by the wall clock, for a frame that `cat` echoes.

use std::io::{BufRead, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::markdown::{cell, table};
use super::recorder::{Recorder, Target, ratio};
use crate::process::Process;
use crate::rig::Rig;
use crate::subject::Peer;
use crate::workload::catalogue;

/// Where the scheduler puts each process sways a whole run, so there are many short ones.
const STARTS: usize = 41;
const TRIPS: usize = 200;

pub(super) fn delays(recorder: &mut Recorder) -> Result<()> {
    let rig = Rig::new(recorder.programs, catalogue::typical(0))?;
    let (mut sidecar, mut cats) = (rig.hush(None), Command::new("sh"));
    sidecar.args(["--", "cat"]);
    cats.args(["-c", "cat | cat | cat"]);
    let mut commands = [sidecar, cats, recorder.programs.peer(Peer::Relay)];

    let mut samples: [Vec<Delays>; 3] = Default::default();
    for _ in 0..STARTS {
        for (command, samples) in commands.iter_mut().zip(&mut samples) {
            samples.push(echo(command)?);
        }
    }
    let start = samples.each_ref().map(|runs| median(runs.iter().map(|run| run.first_reply)));
    let trip = samples.each_ref().map(|runs| median(runs.iter().map(|run| run.round_trip)));

    let columns = ["Measure", "Against", "Sidecar, µs", "Other, µs", "Ratio", "Target", "Holds"];
    table("Latency, median", &columns)?;
    for (measure, other, ours, theirs, ceiling) in [
        ("Round trip", r"`cat \| cat \| cat`", trip[0], trip[1], 1.3),
        ("Start to first reply", r"`cat \| cat \| cat`", start[0], start[1], 4.0),
        ("Start to first reply", "`relay` with no server", start[0], start[2], 4.0),
    ] {
        let micros = |time: Option<Duration>| cell(time.map(|it| it.as_secs_f64() * 1e6), 1);
        let cells = [measure.into(), other.into(), micros(ours), micros(theirs)];
        recorder.judge(&cells, ratio(ours, theirs), Target::AtMost(ceiling))?;
    }
    Ok(())
}

struct Delays {
    first_reply: Duration,
    round_trip: Duration,
}

/// Sends requests and responses by turns, so that each echoed response ends a request in flight.
fn echo(command: &mut Command) -> Result<Delays> {
    let frames = (0..TRIPS / 2).flat_map(|id| {
        [
            r#""method":"tools/call","params":{"name":"search","arguments":{"query":"open orders"}}"#,
            r#""result":{"content":[{"type":"text","text":"There are 12 open orders."}]}"#,
        ]
        .map(|members| format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},{members}}}\n"))
    });
    let frames: Vec<_> = frames.collect();
    let (mut reply, mut times) = (String::new(), vec![Instant::now()]);
    let (mut process, mut stdin) = Process::start(command)?;
    for frame in &frames {
        stdin.write_all(frame.as_bytes())?;
        reply.clear();
        process.stdout.read_line(&mut reply)?;
        times.push(Instant::now());
        ensure!(reply == *frame, "{command:?} did not echo a frame");
    }
    drop(stdin);
    process.finish(String::new())?.succeeded()?;
    let trips = times[1..].windows(2).map(|pair| pair[1] - pair[0]);
    Ok(Delays { first_reply: times[1] - times[0], round_trip: median(trips).unwrap_or_default() })
}

fn median(times: impl Iterator<Item = Duration>) -> Option<Duration> {
    let mut times: Vec<_> = times.collect();
    times.sort();
    times.get(times.len() / 2).copied()
}
