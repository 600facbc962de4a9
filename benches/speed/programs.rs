//! Where the programs under test are.

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::args::Options;
use crate::subject::{Peer, name};

pub(crate) struct Programs {
    pub(crate) hush: PathBuf,
    /// This program, which also plays the server, the library's host and the baselines.
    pub(crate) own: PathBuf,
    /// The chosen peers that have been built.
    pub(crate) peers: Vec<Peer>,
    peers_folder: PathBuf,
}

impl Programs {
    /// Builds the peers first, if the options ask for that.
    pub(crate) fn find(options: &Options) -> Result<Self> {
        let package = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers");
        let built = package.join("target/release");
        let peers_folder = options.peers_folder.clone().unwrap_or(built);
        let mut peers = Vec::new();
        for &peer in &options.peers {
            let name = name(&peer);
            if peer.masks() && options.build_peers {
                let mut cargo = Command::new(env!("CARGO"));
                cargo.args(["build", "--release", "--locked", "--target-dir", "target"]);
                cargo.args(["--features", &name]).current_dir(&package);
                ensure!(cargo.status()?.success(), "{name} did not build");
            }
            if peer.masks() && !peers_folder.join(&name).exists() {
                writeln!(io::stderr(), "{name} is left out: add --build-peers")?;
            } else {
                peers.push(peer);
            }
        }
        let hush = options.binary.clone().unwrap_or(env!("CARGO_BIN_EXE_mcp-hush").into());
        Ok(Self { hush, own: env::current_exe()?, peers, peers_folder })
    }

    pub(crate) fn peer(&self, peer: Peer) -> Command {
        if peer.masks() {
            return Command::new(self.peers_folder.join(name(&peer)));
        }
        let mut command = Command::new(&self.own);
        command.arg(name(&peer));
        command
    }
}
