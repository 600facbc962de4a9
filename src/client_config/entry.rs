//! The command of one local server, and the sidecar in front of it.

use std::fmt;
use std::path::Path;

use anyhow::{Result, bail};

use super::clients::CLIENTS;
use super::program::{BARE_NAME, stem};
use super::tree::{Member, Node, Value};

/// Programs that fetch mcp-hush and run it.
const LAUNCHERS: [&str; 5] = ["npx", "bunx", "pnpm", "uvx", "pipx"];

pub(crate) struct Entry<'a> {
    pub(super) source: &'a str,
    /// The whole entry, and the table in it that holds the command.
    node: &'a Node,
    pub(super) table: &'a Node,
    /// The member that names the program.
    pub(super) command: &'a Member,
    pub(super) program: &'a Node,
    /// The member that holds the arguments. In OpenCode that is `command` again.
    pub(super) list: Option<&'a Member>,
    pub(super) args: &'a [Node],
}

/// How an entry calls the sidecar.
#[derive(Clone, PartialEq)]
pub(crate) struct Call<'a> {
    /// mcp-hush, or a launcher of it.
    pub(crate) program: &'a str,
    pub(super) is_launched: bool,
    /// The words before `--`.
    pub(super) options: Vec<&'a str>,
}

/// Why a local server can't be put behind the sidecar.
#[derive(Clone, Copy)]
pub(crate) enum Obstacle {
    Extension,
    NoCommand,
    ShellLine,
    Debugger,
    Indirect,
    UnknownFolder,
}

impl<'a> Entry<'a> {
    /// `None` for an entry without a command.
    pub(super) fn read(node: &'a Node, source: &'a str) -> Result<Option<Self>> {
        let mut shapes = CLIENTS.iter().flat_map(|client| client.shapes);
        let found = shapes.find_map(|shape| {
            let table = shape.within.map_or(Some(node), |key| node.get(key))?;
            let command = table.member(shape.program)?;
            let is_absent = matches!(command.node.value, Value::Table(_) | Value::Nothing);
            (!is_absent && command.node.text() != Some("")).then_some((table, command))
        });
        let Some((table, command)) = found else { return Ok(None) };
        let (program, list, args) = match (command.node.items(), table.member("args")) {
            ([program, args @ ..], _) => (program, Some(command), args),
            (_, list) => (&command.node, list, list.map_or(&[][..], |list| list.node.items())),
        };
        let entry = Self { source, node, table, command, program, list, args };
        let is_list = |list: &Member| matches!(list.node.value, Value::List(_));
        match (program.text(), list.is_none_or(is_list)) {
            _ if entry.is_indirect() => {}
            (None, _) => bail!("`{}` must be a string", command.key),
            (_, false) => bail!("`args` must be a list; write [] for none"),
            _ => {}
        }
        Ok(Some(entry))
    }

    pub(crate) fn sidecar(&self) -> Option<Call<'a>> {
        let program = self.program.text()?;
        let end = self.args.iter().position(|arg| arg.text() == Some("--"))?;
        self.args.get(end + 1)?;
        let options: Vec<&str> = self.args[..end].iter().map(|arg| self.word(arg)).collect();
        let is_launched =
            LAUNCHERS.contains(&stem(program)) && options.iter().any(|word| names_package(word));
        let is_this_program = std::env::current_exe().is_ok_and(|path| path == *program);
        (stem(program) == BARE_NAME || is_this_program || is_launched).then_some(Call {
            program,
            is_launched,
            options,
        })
    }

    /// The server's own program and arguments.
    pub(super) fn words(&self) -> Vec<&'a str> {
        let start = self.sidecar().map_or(0, |call| call.options.len() + 2);
        [self.program].into_iter().chain(self.args).skip(start).map(|it| self.word(it)).collect()
    }

    /// The folder that it asks to be started in.
    pub(super) fn folder(&self) -> Option<&'a str> {
        self.table.get("cwd")?.text()
    }

    pub(crate) fn obstacle(&self) -> Option<Obstacle> {
        if self.is_indirect() {
            Some(Obstacle::Indirect)
        } else if self.sidecar().is_some() {
            None
        } else if self.node.get("dev").is_some_and(|dev| dev.get("debug").is_some()) {
            Some(Obstacle::Debugger)
        } else {
            self.is_shell_line().then_some(Obstacle::ShellLine)
        }
    }

    /// `<<` brings in the members of another table, perhaps `args`.
    fn is_indirect(&self) -> bool {
        let list = self.list.map(|list| &list.node);
        [self.node, self.table, self.program].into_iter().chain(list).any(|node| node.is_indirect)
            || self.args.first().is_some_and(|first| first.is_indirect)
            || (list.is_none() && self.table.get("<<").is_some())
    }

    /// A path may hold spaces too, but not after a bare name or before a flag.
    fn is_shell_line(&self) -> bool {
        let program = self.word(self.program);
        program.split_once(' ').is_some_and(|(first, _)| {
            let is_line = !first.contains(['/', '\\', '$']) || program.contains(" -");
            is_line && !Path::new(program).exists()
        })
    }

    fn word(&self, node: &'a Node) -> &'a str {
        node.text().unwrap_or(&self.source[node.span.clone()])
    }
}

/// Whether a launcher's argument is this program, with or without a version.
fn names_package(word: &str) -> bool {
    word.split(['@', '=']).next() == Some(BARE_NAME)
}

impl<'a> Call<'a> {
    /// The start of the command line. A launcher's own words may hold a registry's password.
    pub(super) fn shown(&self) -> String {
        match self.options.iter().rposition(|word| self.is_launched && names_package(word)) {
            Some(package) => {
                format!("{} … {} --", self.program, self.options[package + 1..].join(" "))
            }
            None => format!("{} {} --", self.program, self.options.join(" ")),
        }
    }

    pub(crate) fn option(&self, flag: &str) -> Option<&'a str> {
        let mut words = self.options.iter().copied();
        while let Some(word) = words.next() {
            match word.split_once('=') {
                Some((name, value)) if name == flag => return Some(value),
                None if word == flag => return words.next(),
                _ => {}
            }
        }
        None
    }

    pub(super) fn set_option(&mut self, flag: &'a str, value: &'a str) {
        if self.option(flag) == Some(value) {
            return;
        }
        let options = &mut self.options;
        options.retain(|option| option.split_once('=').is_none_or(|(name, _)| name != flag));
        match options.iter().position(|&it| it == flag).and_then(|at| options.get_mut(at + 1)) {
            Some(old) => *old = value,
            None => options.extend([flag, value]),
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Extension => {
                "it is an extension, which the client starts itself; list it as a server instead"
            }
            Self::NoCommand => {
                "it has no command or URL, so an extension starts it; give it a `command`"
            }
            Self::ShellLine => "its `command` holds arguments too; move them to `args`",
            Self::Debugger => "`dev.debug` needs its own command; remove that when you are done",
            Self::Indirect => {
                "its command uses a YAML anchor, alias, tag or block; write it out plainly"
            }
            Self::UnknownFolder => {
                "no relative path is sure to work from its `cwd`; use a preset or a path from ~"
            }
        })
    }
}
