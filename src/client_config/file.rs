//! Reads a configuration file, and writes it back.

use std::fs::{self, OpenOptions};
use std::io::{Read, Seek, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::entry::Entry;
use super::places::Place;
use super::project::Project;
use super::servers::{self, Server};
use super::syntax::Syntax;
use super::tree::Node;

const BOM: &str = "\u{feff}";

pub(crate) struct ConfigFile {
    path: PathBuf,
    /// A file that was found, not named, may be about other things than servers.
    must_list_servers: bool,
    content: String,
    root: Node,
    pub(super) syntax: Syntax,
    /// Nothing for a user-level file.
    pub(super) project: Option<Project>,
}

impl ConfigFile {
    pub(crate) fn read(Place { path, client }: &Place) -> Result<Self> {
        let content = String::from_utf8(fs::read(path)?).ok();
        let content = content.context("it isn't UTF-8, which clients expect; save it as that")?;
        let syntax = Syntax::of(path);
        Ok(Self {
            path: path.clone(),
            must_list_servers: client.is_none(),
            root: syntax.parse(without_bom(&content))?,
            content,
            syntax,
            project: Project::of(path),
        })
    }

    pub(crate) fn text(&self) -> &str {
        without_bom(&self.content)
    }

    pub(crate) fn servers(&self) -> Result<Vec<Server<'_>>> {
        match servers::find(&self.root, self.text())? {
            None if self.must_list_servers && self.text().trim().is_empty() => bail!("it is empty"),
            None if self.must_list_servers => bail!("it lists no MCP servers"),
            servers => Ok(servers.unwrap_or_default()),
        }
    }

    /// Where the client starts this entry's server, if that can be told.
    pub(crate) fn folder_of(&self, entry: &Entry<'_>) -> Option<PathBuf> {
        self.project.as_ref()?.folder_of(entry)
    }

    /// Writes into the file itself, which alone keeps its owner, ACLs and links on every system.
    pub(crate) fn replace(&self, text: &str) -> Result<()> {
        ensure!(!fs::metadata(&self.path)?.permissions().readonly(), "it is read-only");
        let mut file = OpenOptions::new().read(true).write(true).open(&self.path)?;
        let mut old = Vec::new();
        file.read_to_end(&mut old)?;
        // Some clients keep their state in this file and save it often.
        ensure!(old == self.content.as_bytes(), "it just changed; try again");

        // The file is valid after each step, since blank lines mean nothing. A full disk stops the
        // first, before anything is overwritten.
        let mut new = [&self.content[..self.content.len() - self.text().len()], text].concat();
        let length = new.len();
        let room = "\n".repeat(length.saturating_sub(old.len()));
        if let Err(error) = file.write_all(room.as_bytes()).and_then(|()| file.sync_all()) {
            file.set_len(old.len() as u64)?;
            return Err(error.into());
        }
        new += &"\n".repeat(old.len().saturating_sub(length));
        file.rewind()?;
        file.write_all(new.as_bytes())?;
        file.set_len(length as u64)?;
        Ok(file.sync_all()?)
    }
}

fn without_bom(content: &str) -> &str {
    content.strip_prefix(BOM).unwrap_or(content)
}
