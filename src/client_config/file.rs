//! Reads a configuration file, and replaces it in one step.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::tree::Syntax;

const BOM: &str = "\u{feff}";

pub(crate) struct ConfigFile {
    /// With links resolved, so that a link into a dotfiles folder stays a link.
    path: PathBuf,
    syntax: Syntax,
    content: String,
}

impl ConfigFile {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let is_toml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        let syntax = if is_toml { Syntax::Toml } else { Syntax::Json };
        let path = fs::canonicalize(path)?;
        Ok(Self { content: fs::read_to_string(&path)?, path, syntax })
    }

    pub(crate) fn text(&self) -> &str {
        self.content.strip_prefix(BOM).unwrap_or(&self.content)
    }

    pub(super) fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// A client that reads the file meanwhile sees all of the old text or all of the new.
    pub(crate) fn replace(&self, text: &str) -> Result<()> {
        let old = fs::metadata(&self.path)?;
        ensure!(!old.permissions().readonly(), "it is read-only");
        let folder = self.path.parent().context("it is not a file")?;
        let mut new = tempfile::NamedTempFile::new_in(folder).context("can't write beside it")?;
        if self.content.starts_with(BOM) {
            new.write_all(BOM.as_bytes())?;
        }
        new.write_all(text.as_bytes())?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(new.as_file(), Some(old.uid()), Some(old.gid()))
                .context("can't keep its owner")?;
        }
        new.as_file().set_permissions(old.permissions())?;
        new.as_file().sync_all()?;
        // Some clients keep their state in this file and save it often.
        ensure!(fs::read(&self.path)? == self.content.as_bytes(), "it just changed; try again");
        new.persist(&self.path)?;
        Ok(())
    }
}
