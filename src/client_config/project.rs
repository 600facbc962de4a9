//! A project's configuration, which in a Git work tree has to work on every teammate's machine.

use std::env;
use std::path::{Path, PathBuf};

use mcp_hush_core::Policy;

use super::entry::{Entry, Obstacle};
use super::places::{project_root, real};

/// What VS Code and Cursor call the project's root.
const ROOT_VARIABLE: &str = "${workspaceFolder}";

pub(super) struct Project {
    root: PathBuf,
    work_tree: Option<PathBuf>,
}

impl Project {
    /// Nothing for a user-level file.
    pub(super) fn of(file: &Path) -> Option<Self> {
        let root = project_root(file)?;
        Some(Self { work_tree: work_tree(file), root })
    }

    pub(super) fn is_shared(&self) -> bool {
        self.work_tree.is_some()
    }

    /// Where the client starts this server, unless that depends on a variable.
    pub(super) fn folder_of(&self, entry: &Entry<'_>) -> Option<PathBuf> {
        let folder = entry.folder().unwrap_or_default().replacen(ROOT_VARIABLE, ".", 1);
        let folder = (!folder.contains(['$', '~', '%'])).then(|| self.root.join(folder))?;
        Some(folder.canonicalize().unwrap_or(folder))
    }

    /// An option's value, with an absolute path made relative or from `~` if the file is shared.
    pub(super) fn portable(&self, value: &str, entry: &Entry<'_>) -> Result<String, Obstacle> {
        let Some(tree) = self.work_tree.as_ref().filter(|_| Path::new(value).is_absolute()) else {
            return Ok(value.into());
        };
        let path = real(value.as_ref());
        if path.starts_with(tree) {
            let folder = self.folder_of(entry).filter(|folder| folder.starts_with(tree));
            return Ok(relative(&path, &folder.ok_or(Obstacle::UnknownFolder)?));
        }
        let home = env::home_dir().and_then(|home| home.canonicalize().ok());
        let home = home.filter(|home| path.starts_with(home));
        Ok(home.map_or(value.into(), |home| format!("~/{}", relative(&path, &home))))
    }
}

/// The top of the Git work tree that `path` is in.
pub(crate) fn work_tree(path: &Path) -> Option<PathBuf> {
    real(path).ancestors().skip(1).find(|folder| folder.join(".git").exists()).map(Into::into)
}

/// With `/`, which every system takes.
fn relative(path: &Path, from: &Path) -> String {
    let common = path.iter().zip(from).take_while(|(a, b)| a == b).count();
    let up = from.iter().skip(common).map(|_| "..".into());
    let parts: Vec<_> = up.chain(path.iter().skip(common).map(|it| it.to_string_lossy())).collect();
    let text = parts.join("/");
    let is_ambiguous = text.starts_with('-') || Policy::is_preset(&text);
    if is_ambiguous { format!("./{text}") } else { text }
}
