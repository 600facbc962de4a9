//! Puts the sidecar into an MCP client's configuration, and takes it out again.
//!
//! The parsers only say where things are. Changes are splices into the original text, each with an
//! exact inverse, so comments and layout survive and no backup (a second copy of the file's secrets)
//! is needed.

mod entry;
mod file;
mod servers;
mod tree;

use anyhow::{Context, Result, ensure};

pub(crate) use file::ConfigFile;

/// The state that every local server's entry should end in.
pub(crate) enum Goal {
    Wrapped(Sidecar),
    Bare,
}

/// How the sidecar is to be called. An option that is `None` keeps the value that it has.
pub(crate) struct Sidecar {
    pub(crate) program: String,
    pub(crate) policy: Option<String>,
    pub(crate) audit: Option<String>,
}

/// What happens to one entry. The words are the new start of its command line.
pub(crate) enum Outcome {
    Wrapped(Vec<String>),
    Updated(Vec<String>),
    Unwrapped,
    AlreadyWrapped,
    AlreadyBare,
    /// It has no command.
    Remote,
    /// Its command is a whole line, which only the client knows how to split.
    ShellLine,
}

/// A file's new text, and what became of each server in it.
pub(crate) struct Plan {
    pub(crate) text: String,
    pub(crate) servers: Vec<(String, Outcome)>,
}

impl ConfigFile {
    pub(crate) fn plan(&self, goal: &Goal) -> Result<Plan> {
        let (old, syntax) = (self.text(), self.syntax());
        let root = syntax.parse(old)?;
        let (mut servers, mut splices) = (Vec::new(), Vec::new());
        for server in servers::find(&root)? {
            let entry = entry::Entry::read(old, syntax, &server)
                .with_context(|| format!("server `{}`", server.label))?;
            let outcome = match (entry, goal) {
                (None, _) => Outcome::Remote,
                (Some(entry), Goal::Wrapped(sidecar)) => entry.wrap(sidecar, &mut splices),
                (Some(entry), Goal::Bare) => entry.unwrap(&mut splices),
            };
            servers.push((server.label, outcome));
        }

        splices.sort_by_key(|splice| splice.range.start);
        let (mut text, mut copied) = (String::with_capacity(old.len()), 0);
        for splice in splices {
            text.push_str(&old[copied..splice.range.start]);
            text.push_str(&splice.text);
            copied = splice.range.end;
        }
        text.push_str(&old[copied..]);
        ensure!(syntax.parse(&text).is_ok(), "its layout can't be edited safely; edit it by hand");
        Ok(Plan { text, servers })
    }
}
