//! The benchmarks. docs/performance.md gives the method, and `--help` the options.

mod args;
mod baselines;
mod host;
#[allow(unreachable_pub, reason = "the peers' package exports it")]
mod lines;
mod process;
mod programs;
mod report;
mod rig;
mod server;
mod subject;
mod workload;

use anyhow::Result;
use clap::Parser;

use crate::args::{Arguments, Role};
use crate::programs::Programs;

fn main() -> Result<()> {
    let Arguments { role, options, .. } = Arguments::parse();
    match role {
        Some(Role::Write { workload, folder }) => options.generate(workload)?.save(&folder)?,
        Some(Role::Serve { folder }) => server::replay(&folder)?,
        Some(Role::Host { interface, folder }) => host::run(interface, &folder)?,
        Some(Role::Value) => lines::each_line(baselines::value)?,
        Some(Role::Relay) => lines::each_line(baselines::relay)?,
        None => report::print(&options, &Programs::find(&options)?)?,
    }
    Ok(())
}
