//! Finds the clients' files on this machine.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};
use std::{env, fmt, fs, io};

use wildmatch::WildMatch;

use super::clients::{CLIENTS, Client};

/// A configuration file to read.
pub(crate) struct Place {
    pub(crate) path: PathBuf,
    /// The client that it was found for. Nothing if the user named it.
    pub(crate) client: Option<&'static str>,
}

impl Place {
    /// The files that the user named, or else those that `find` finds.
    pub(crate) fn named_or(paths: &[PathBuf], find: fn() -> Vec<Self>) -> Vec<Self> {
        let named = paths.iter().map(|path| Self { path: path.clone(), client: None });
        if paths.is_empty() { find() } else { named.collect() }
    }

    /// Every client's user-level configuration, and its extensions' manifests.
    pub(crate) fn of_user() -> Vec<Self> {
        find(|client| [client.user, client.extensions].concat())
    }

    /// Those of the user, and of the project in the working directory.
    pub(crate) fn of_user_and_project() -> Vec<Self> {
        find(|client| [client.user, client.extensions, client.project].concat())
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(f)?;
        self.client.map_or(Ok(()), |client| write!(f, " ({client})"))
    }
}

/// The files and folders in which clients keep their servers' logs.
pub(crate) fn logs() -> Vec<PathBuf> {
    find(|client| client.logs.to_vec()).into_iter().map(|place| place.path).collect()
}

/// The folder in which a client starts the servers of this file. Nothing for a user-level file.
pub(super) fn project_root(file: &Path) -> Option<PathBuf> {
    let identity = fs::canonicalize(file).ok();
    if Place::of_user().iter().any(|place| fs::canonicalize(&place.path).ok() == identity) {
        return None;
    }
    let file = real(file);
    let patterns = CLIENTS.iter().flat_map(|client| client.project);
    let ends_with = |pattern: &&&str| {
        let mut parts = pattern.rsplit('/').zip(file.iter().rev());
        parts.all(|(glob, name)| WildMatch::new(glob).matches(&name.to_string_lossy()))
    };
    let depth = patterns.filter(ends_with).map(|pattern| pattern.split('/').count()).max();
    file.ancestors().nth(depth.unwrap_or(1)).map(Into::into)
}

/// Absolute, with the links and `..` among its folders resolved as far as they exist.
pub(super) fn real(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.into());
    let resolved = path.ancestors().skip(1).find_map(|folder| {
        Some(fs::canonicalize(folder).ok()?.join(path.strip_prefix(folder).ok()?))
    });
    resolved.unwrap_or(path)
}

fn find(patterns: impl Fn(&Client) -> Vec<&'static str>) -> Vec<Place> {
    let (mut places, mut seen) = (Vec::new(), HashSet::new());
    for client in CLIENTS {
        for path in patterns(client).into_iter().flat_map(expand) {
            if seen.insert(fs::canonicalize(&path).unwrap_or_else(|_| path.clone())) {
                places.push(Place { path, client: Some(client.name) });
            }
        }
    }
    places
}

/// The paths that exist and match. A pattern may start with `~` or a [`folder`], and a part of it
/// may hold `*`.
pub(super) fn expand(pattern: &str) -> Vec<PathBuf> {
    let mut parts = pattern.split('/').peekable();
    let start = parts.next_if(|part| part.starts_with(['~', '$']));
    let mut paths: Vec<PathBuf> = start.map_or(Some(PathBuf::new()), folder).into_iter().collect();
    for part in parts {
        paths = paths.iter().flat_map(|path| children(path, part)).collect();
    }
    // What can't be reached is kept, so that reading it fails aloud.
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    paths.retain(|path| path.try_exists().unwrap_or_else(is_denied));
    paths
}

fn children(folder: &Path, name: &str) -> Vec<PathBuf> {
    if !name.contains('*') {
        return vec![folder.join(name)];
    }
    let glob = WildMatch::new(name);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| glob.matches(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// `$APP` and `$CACHE` are where this system keeps settings and caches. Others are variables.
fn folder(name: &str) -> Option<PathBuf> {
    let variable = |name: &str| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    let in_home = |path: &str| Some(env::home_dir()?.join(path));
    match (name, env::consts::OS) {
        ("~", _) => env::home_dir(),
        ("$APP", "windows") => variable("APPDATA"),
        ("$APP", "macos") => in_home("Library/Application Support"),
        ("$APP", _) => variable("XDG_CONFIG_HOME").or_else(|| in_home(".config")),
        ("$CACHE", "macos") => in_home("Library/Caches"),
        ("$CACHE", _) => variable("XDG_CACHE_HOME").or_else(|| in_home(".cache")),
        _ => variable(&name[1..]),
    }
}
