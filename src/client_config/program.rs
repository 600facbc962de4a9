//! The name by which a configuration should call mcp-hush.

use std::env;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

/// What a shared file calls it, and each machine finds on its `PATH`.
pub(crate) const BARE_NAME: &str = "mcp-hush";

/// Parts of the paths where npx, pnpm, Yarn, Bun, uvx and pipx unpack what they run, for a while.
const CACHES: [&str; 9] = [
    "/_npx/",
    "/dlx/",
    "/dlx-",
    "/bunx-",
    "/archive-v",
    "/environments-v",
    "/pipx/.cache/",
    "/pipx/cache/",
    "cache/pipx/",
];

/// The path that this program was called by. Links stay, since an upgrade repoints them.
pub(crate) fn lasting_path() -> Result<PathBuf> {
    let this = env::current_exe().context("can't tell where mcp-hush is")?;
    let called = env::args_os().next().and_then(|name| which::which(name).ok());
    let called = called.filter(|path| path.canonicalize().ok() == this.canonicalize().ok());
    let installed = which::which_all(BARE_NAME).into_iter().flatten();
    let mut paths = [called.unwrap_or(this)].into_iter().chain(installed);
    let path = paths.find(|path| !is_cached(path)).context(
        "this mcp-hush runs from a launcher's cache, which is emptied in time; install it first",
    )?;
    Ok(path::absolute(path)?)
}

fn is_cached(path: &Path) -> bool {
    let path =
        path.to_string_lossy().replace('\\', "/").to_lowercase().replace("caches/", "cache/");
    CACHES.iter().any(|part| path.contains(part))
}

/// A program's name without its folder and Windows's ending.
pub(crate) fn stem(program: &str) -> &str {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program);
    name.trim_end_matches(".exe").trim_end_matches(".cmd")
}
