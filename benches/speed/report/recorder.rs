//! Repeats runs, and keeps count of the failed ones and of missed targets.

use std::fmt;
use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::markdown::{cell, row};
use crate::args::Options;
use crate::programs::Programs;

pub(super) struct Recorder<'a> {
    pub(super) options: &'a Options,
    pub(super) programs: &'a Programs,
    failures: Vec<String>,
    missed: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtLeast(floor) => write!(f, "≥ {floor}"),
            Self::AtMost(ceiling) => write!(f, "≤ {ceiling}"),
        }
    }
}

impl<'a> Recorder<'a> {
    pub(super) fn new(options: &'a Options, programs: &'a Programs) -> Self {
        Self { options, programs, failures: Vec::new(), missed: 0 }
    }

    /// Fails if any run did.
    pub(super) fn finish(self) -> Result<()> {
        writeln!(io::stderr(), "\nTargets missed: {}", self.missed)?;
        ensure!(self.failures.is_empty(), "these runs failed:\n{}", self.failures.join("\n"));
        Ok(())
    }

    /// The least CPU time of each of `subjects`, or none if a run of it fails. They take turns, so
    /// that a busy spell of the machine falls on all alike.
    pub(super) fn best<S>(
        &mut self,
        subjects: &[(String, S)],
        run: impl Fn(&S) -> Result<Duration>,
    ) -> Vec<Option<Duration>> {
        let mut times = vec![Some(Duration::MAX); subjects.len()];
        for _ in 0..self.options.runs {
            for ((label, subject), time) in subjects.iter().zip(&mut times) {
                *time = time.and_then(|best| Some(self.note(label, run(subject))?.min(best)));
            }
        }
        times
    }

    /// Keeps a failure for the end, so that the other figures still appear.
    pub(super) fn note<T>(&mut self, label: &str, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.failures.push(format!("{label}: {error:#}"))).ok()
    }

    fn holds(&mut self, figure: Option<f64>, target: Target) -> bool {
        let holds = figure.is_some_and(|figure| match target {
            Target::AtLeast(floor) => figure >= floor,
            Target::AtMost(ceiling) => figure <= ceiling,
        });
        self.missed += usize::from(!holds);
        holds
    }

    /// The cell for a figure, in bold if it misses its target.
    pub(super) fn marked(&mut self, figure: Option<f64>, target: Target) -> String {
        let cell = cell(figure, 1);
        if self.holds(figure, target) { cell } else { format!("**{cell}**") }
    }

    /// Prints a row that ends with a figure, its target, and whether that holds.
    pub(super) fn judge(
        &mut self,
        cells: &[String],
        figure: Option<f64>,
        target: Target,
    ) -> Result<()> {
        let verdict = if self.holds(figure, target) { "yes" } else { "**no**" };
        row(&[cells, &[cell(figure, 2), target.to_string(), verdict.into()]].concat())
    }
}

pub(super) fn ratio(time: Option<Duration>, to: Option<Duration>) -> Option<f64> {
    Some(time?.div_duration_f64(to?))
}
