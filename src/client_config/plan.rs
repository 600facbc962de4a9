//! Works out a configuration's new text.

use anyhow::{Result, ensure};

use super::entry::{Call, Entry, Obstacle};
use super::file::ConfigFile;
use super::program::{self, BARE_NAME};
use super::project::Project;
use super::servers::{self, Kind, Server};
use super::splice::{self, Splice};

/// The state that every local server's entry should end in.
pub(crate) enum Goal {
    Wrapped(Options),
    Bare,
}

/// Presets and absolute paths. An option that is `None` keeps the value that it has.
pub(crate) struct Options {
    pub(crate) policy: Option<String>,
    pub(crate) audit: Option<String>,
}

/// What happens to one entry. The words are the new start of its command line.
pub(crate) enum Outcome {
    Wrapped {
        words: String,
    },
    /// With `--policy` before and after.
    Updated {
        words: String,
        policy: [Option<String>; 2],
    },
    Unwrapped,
    AlreadyWrapped,
    AlreadyBare,
    Remote,
    Blocked(Obstacle),
}

/// A file's new text, and what became of each server in it.
pub(crate) struct Plan {
    pub(crate) text: String,
    pub(crate) servers: Vec<(String, Outcome)>,
}

impl ConfigFile {
    /// Whether other people's machines use it too.
    pub(crate) fn is_shared(&self) -> bool {
        self.project.as_ref().is_some_and(Project::is_shared)
    }

    pub(crate) fn plan(&self, goal: &Goal) -> Result<Plan> {
        let program = match goal {
            Goal::Wrapped(_) if !self.is_shared() => program::lasting_path()?,
            _ => BARE_NAME.into(),
        };
        let (old, mut servers, mut splices) = (self.servers()?, Vec::new(), Vec::new());
        for server in &old {
            let outcome = match (&server.kind, goal) {
                (Kind::Remote, _) => Ok(Outcome::Remote),
                (Kind::Hidden(obstacle), Goal::Wrapped(_)) => Err(*obstacle),
                (Kind::Hidden(_), Goal::Bare) => Ok(Outcome::AlreadyBare),
                (Kind::Local(entry), Goal::Wrapped(options)) => {
                    self.wrap(server.name, entry, &program.to_string_lossy(), options, &mut splices)
                }
                (Kind::Local(entry), Goal::Bare) => self.unwrap(entry, &mut splices),
            };
            servers.push((server.label(), outcome.unwrap_or_else(Outcome::Blocked)));
        }
        let text = splice::apply(self.text(), splices);
        ensure!(
            self.starts_the_same(&old, &text),
            "its layout can't be edited safely; edit it by hand"
        );
        Ok(Plan { text, servers })
    }

    fn wrap(
        &self,
        name: &str,
        entry: &Entry<'_>,
        program: &str,
        options: &Options,
        splices: &mut Vec<Splice>,
    ) -> Result<Outcome, Obstacle> {
        entry.obstacle().map_or(Ok(()), Err)?;
        let old = entry.sidecar();
        let old_value = |flag| old.as_ref().and_then(|call| call.option(flag));
        let mut values = Vec::new();
        for (flag, wish) in [("--policy", &options.policy), ("--audit", &options.audit)] {
            let Some(value) = wish.as_deref().or(old_value(flag)) else { continue };
            let portable = self.project.as_ref().map(|project| project.portable(value, entry));
            values.push((flag, portable.unwrap_or_else(|| Ok(value.into()))?));
        }
        let mut new = match &old {
            Some(old) if old.is_launched => old.clone(),
            Some(old) => Call { program, ..old.clone() },
            None => Call { program, is_launched: false, options: vec!["--name", name] },
        };
        values.iter().for_each(|(flag, value)| new.set_option(flag, value));
        if old.as_ref() == Some(&new) {
            return Ok(Outcome::AlreadyWrapped);
        }

        splices.extend(entry.wrap(&new, self.syntax));
        let words = new.shown();
        let policy = [old_value("--policy"), new.option("--policy")].map(|it| it.map(Into::into));
        Ok(if old.is_some() {
            Outcome::Updated { words, policy }
        } else {
            Outcome::Wrapped { words }
        })
    }

    fn unwrap(&self, entry: &Entry<'_>, splices: &mut Vec<Splice>) -> Result<Outcome, Obstacle> {
        let Some(old) = entry.sidecar() else { return Ok(Outcome::AlreadyBare) };
        entry.obstacle().map_or(Ok(()), Err)?;
        splices.extend(entry.unwrap(&old, self.syntax));
        Ok(Outcome::Unwrapped)
    }

    /// Whether `text` can be read, and gives each server the command that it had.
    fn starts_the_same(&self, old: &[Server<'_>], text: &str) -> bool {
        let Ok(root) = self.syntax.parse(text) else { return false };
        let Ok(new) = servers::find(&root, text) else { return false };
        new.iter().flatten().map(Server::words).eq(old.iter().map(Server::words))
    }
}
