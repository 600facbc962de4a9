//! The command line.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use crate::subject::{Interface, Peer};
use crate::workload::Workload;
use crate::workload::catalogue::Kind;

/// Times mcp-hush beside its peers, and prints Markdown tables.
#[derive(Parser)]
#[command(bin_name = "cargo bench -p mcp-hush --bench speed --")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) role: Option<Role>,
    #[command(flatten)]
    pub(crate) options: Options,
    /// Cargo adds this.
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

/// What this program does other than report.
#[derive(Subcommand)]
pub(crate) enum Role {
    /// Saves a workload with its policy and environment, for profiling
    Write { workload: Kind, folder: PathBuf },
    /// Plays the server of a saved workload
    Serve { folder: PathBuf },
    /// Runs a saved workload through the library; prints the output, and nanoseconds on stderr
    Host { interface: Interface, folder: PathBuf },
    #[command(hide = true)]
    Value,
    #[command(hide = true)]
    Relay,
}

/// The parts of the report.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Section {
    /// Each workload through each interface and peer
    Throughput,
    /// The round trip, and the time to the first reply
    Latency,
    /// Peak resident memory
    Memory,
    /// Ten times the input, rules, known values, keys, requests, secrets, and length of a line
    Growth,
    /// Awkward text against prose
    Awkward,
    /// The audit on against off
    Audit,
    /// `mcp-hush scan` on log files
    Scan,
}

#[derive(Args)]
pub(crate) struct Options {
    /// The tables to print
    #[arg(long, value_delimiter = ',', default_values_t = all::<Section>(), value_enum)]
    pub(crate) sections: Vec<Section>,
    /// The rows of the throughput table
    #[arg(long, value_delimiter = ',', default_values_t = all::<Kind>(), value_enum)]
    pub(crate) workloads: Vec<Kind>,
    /// Its columns for mcp-hush
    #[arg(long, value_delimiter = ',', default_values_t = all::<Interface>(), value_enum)]
    pub(crate) interfaces: Vec<Interface>,
    /// Its other columns; give the flag alone for none
    #[arg(long, value_delimiter = ',', default_values_t = all::<Peer>(), value_enum, num_args = 0..)]
    pub(crate) peers: Vec<Peer>,
    /// Builds those peers first, which takes minutes once
    #[arg(long)]
    pub(crate) build_peers: bool,
    /// Takes the built peers from this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "build_peers")]
    pub(crate) peers_folder: Option<PathBuf>,
    /// Compares `scan` with this gitleaks
    #[arg(long, value_name = "PROGRAM")]
    pub(crate) gitleaks: Option<PathBuf>,
    /// Times this build of the command; the library is still the checkout's
    #[arg(long, value_name = "PROGRAM")]
    pub(crate) binary: Option<PathBuf>,
    /// How many of the awkward texts to list, costliest first
    #[arg(long, value_name = "N", default_value_t = 8)]
    pub(crate) awkward_rows: usize,
    /// How many runs to take the best of
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u8).range(1..))]
    pub(crate) runs: u8,
    /// The size of each workload of the throughput table
    #[arg(long, global = true, default_value_t = 20, value_parser = value_parser!(u16).range(1..))]
    megabytes: u16,
    /// A log of your own, for the workloads `file` and `file-frames`
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) log_file: Option<PathBuf>,
}

impl Options {
    pub(crate) fn bytes(&self) -> usize {
        usize::from(self.megabytes) * 1_000_000
    }

    pub(crate) fn generate(&self, kind: Kind) -> Result<Workload> {
        let file = if kind.needs_file() { self.read_log_file()? } else { String::new() };
        Ok(kind.generate(self.bytes(), &file))
    }

    fn read_log_file(&self) -> Result<String> {
        let path = self.log_file.as_ref().context("that workload needs --log-file")?;
        let bytes = fs::read(path).with_context(|| format!("can't read {}", path.display()))?;
        ensure!(!bytes.trim_ascii().is_empty(), "{} is empty", path.display());
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

fn all<T: ValueEnum>() -> Vec<T> {
    T::value_variants().to_vec()
}
