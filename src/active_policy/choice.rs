//! Chooses between `--policy`, the managed policy and the default.

use std::env;
use std::path::{Path, PathBuf};

use mcp_hush_core::{Policy, PolicyError, Sources};
use mcp_hush_tower::System;

/// Names the managed policy where the system's own place has none.
const VARIABLE: &str = "MCP_HUSH_MANAGED_POLICY";

pub(crate) struct Choice {
    pub(crate) policy: Policy,
    /// The preset's name or the file's path.
    pub(crate) source: PathBuf,
    /// Whether `--policy` was given, and the managed policy's lock set it aside.
    pub(crate) is_overruled: bool,
}

/// A managed policy that can't be loaded is an error even with `option`: it may be locked.
pub(crate) fn choose(option: Option<&Path>, sources: &dyn Sources) -> Result<Choice, PolicyError> {
    if let Some(source) = managed_file() {
        let policy = Policy::from_file(&source, sources)?;
        if policy.is_locked() || option.is_none() {
            let is_other = |option| sources.identity(option) != sources.identity(&source);
            return Ok(Choice { policy, is_overruled: option.is_some_and(is_other), source });
        }
    }
    let source = System.resolve(option.unwrap_or(Path::new("default")));
    Ok(Choice { policy: Policy::load(&source, sources)?, source, is_overruled: false })
}

/// A file that may be there, in a folder that can't be read, counts as being there.
fn managed_file() -> Option<PathBuf> {
    Some(system_file()).filter(|file| file.try_exists().unwrap_or(true)).or_else(named_file)
}

/// Where a managed policy is, or could appear.
pub(super) fn managed_places() -> impl Iterator<Item = PathBuf> {
    [system_file()].into_iter().chain(named_file())
}

fn named_file() -> Option<PathBuf> {
    env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// The place that only an administrator can write to.
fn system_file() -> PathBuf {
    let folder = if cfg!(windows) {
        // Clients pass few variables on to a server.
        env::var_os("ProgramData").unwrap_or_else(|| r"C:\ProgramData".into())
    } else if cfg!(target_os = "macos") {
        "/Library/Application Support".into()
    } else {
        "/etc".into()
    };
    Path::new(&folder).join("mcp-hush").join("policy.yaml")
}
