//! The splices that wrap and unwrap one server's entry.

use std::ops::Range;

use anyhow::{Context, Result, bail};

use super::servers::Server;
use super::tree::{Member, Node, Syntax, Value};
use super::{Outcome, Sidecar};

/// How an `args` list opens if wrapping had to add it. The space is how unwrapping tells it from a
/// list that was there and empty, into which words go straight after the bracket.
const ADDED_LIST: &str = "[ ";

pub(super) struct Splice {
    pub(super) range: Range<usize>,
    pub(super) text: String,
}

pub(super) struct Entry<'a> {
    source: &'a str,
    syntax: Syntax,
    name: &'a str,
    /// Whether members are separated by commas, as opposed to lines.
    braced: bool,
    command: &'a Member,
    program: &'a str,
    list: Option<&'a Node>,
    args: &'a [Node],
}

impl<'a> Entry<'a> {
    /// `None` for a server that the client doesn't start by a command.
    pub(super) fn read(
        source: &'a str,
        syntax: Syntax,
        server: &Server<'a>,
    ) -> Result<Option<Self>> {
        let Some(command) = server.node.member("command") else { return Ok(None) };
        // Zed's older form is `command: {path, args}`.
        let (table, command) = match command.node.member("path") {
            Some(path) => (&command.node, path),
            None => (server.node, command),
        };
        let program = command.node.text().context("`command` must be a string")?;
        if program.is_empty() {
            return Ok(None);
        }
        let list = table.member("args").map(|args| &args.node);
        let args = match list.map(|list| &list.value) {
            None => &[][..],
            Some(Value::List(args)) => args,
            Some(_) => bail!("`args` must be a list"),
        };
        let braced = matches!(table.value, Value::Table { braced: true, .. });
        Ok(Some(Self { source, syntax, name: server.name, braced, command, program, list, args }))
    }

    pub(super) fn wrap(&self, sidecar: &Sidecar, splices: &mut Vec<Splice>) -> Outcome {
        let old = self.sidecar_options();
        if old.is_none() && self.is_shell_line() {
            return Outcome::ShellLine;
        }
        let mut options = old.clone().unwrap_or_else(|| vec!["--name", self.name]);
        for (flag, value) in [("--policy", &sidecar.policy), ("--audit", &sidecar.audit)] {
            if let Some(value) = value {
                set_option(&mut options, flag, value);
            }
        }
        if old.as_ref() == Some(&options) && self.program == sidecar.program {
            return Outcome::AlreadyWrapped;
        }

        let range = self.command.node.span.clone();
        let program_literal = &self.source[range.clone()];
        splices.push(Splice { range, text: self.syntax.quote(&sidecar.program) });
        options.push("--");
        let mut literals: Vec<String> = options.iter().map(|o| self.syntax.quote(o)).collect();
        let words = [&*sidecar.program].into_iter().chain(options).map(str::to_owned).collect();
        if let Some(old) = old {
            let range = self.args[0].span.start..self.args[old.len()].span.end;
            splices.push(Splice { range, text: literals.join(&self.separator()) });
            return Outcome::Updated(words);
        }
        literals.push(program_literal.to_owned());
        splices.push(self.prepend(&literals));
        Outcome::Wrapped(words)
    }

    pub(super) fn unwrap(&self, splices: &mut Vec<Splice>) -> Outcome {
        let (Some(options), Some(list)) = (self.sidecar_options(), self.list) else {
            return Outcome::AlreadyBare;
        };
        let program = options.len() + 1;
        let text = self.source[self.args[program].span.clone()].to_owned();
        splices.push(Splice { range: self.command.node.span.clone(), text });

        let (at, opening) = self.place_for_list();
        let was_added = self.source.get(at..self.args[0].span.start) == Some(&opening);
        if was_added && self.args.len() == program + 1 {
            splices.push(Splice { range: at..list.span.end, text: String::new() });
        } else {
            splices.extend((0..=program).map(|index| self.remove(index)));
        }
        Outcome::Unwrapped
    }

    /// The words before `--`, if the entry runs the sidecar.
    fn sidecar_options(&self) -> Option<Vec<&'a str>> {
        let file_name = self.program.rsplit(['/', '\\']).next()?;
        let is_this_program = std::env::current_exe().is_ok_and(|path| path == *self.program);
        if file_name.trim_end_matches(".exe") != "mcp-hush" && !is_this_program {
            return None;
        }
        let end = self.args.iter().position(|arg| arg.text() == Some("--"))?;
        self.args.get(end + 1)?;
        self.args[..end].iter().map(Node::text).collect()
    }

    /// A path may hold spaces too, but not after a bare name or before a flag.
    fn is_shell_line(&self) -> bool {
        self.program.split_once(' ').is_some_and(|(first, _)| {
            let is_line = !first.contains(['/', '\\', '$']) || self.program.contains(" -");
            is_line && !std::path::Path::new(self.program).exists()
        })
    }

    fn prepend(&self, literals: &[String]) -> Splice {
        let (at, text) = match self.list {
            None => {
                let (at, opening) = self.place_for_list();
                (at, format!("{opening}{} ]", literals.join(", ")))
            }
            Some(list) if self.args.is_empty() => (list.span.start + 1, literals.join(", ")),
            Some(list) => {
                let (inside, separator) = (list.span.start + 1, self.separator());
                (inside + self.space_at(inside).len(), literals.join(&separator) + &separator)
            }
        };
        Splice { range: at..at, text }
    }

    /// Removes an argument with its comma, and leaves a comment that follows the comma.
    fn remove(&self, index: usize) -> Splice {
        let span = &self.args[index].span;
        let comma = span.end + self.space_at(span.end).len();
        let end = if self.source[comma..].starts_with(',') {
            comma + 1 + self.space_at(comma + 1).len()
        } else {
            self.args.get(index + 1).map_or(span.end, |next| next.span.start)
        };
        Splice { range: span.start..end, text: String::new() }
    }

    /// What goes between two arguments: a list with one on each line stays that way.
    fn separator(&self) -> String {
        let space = self.list.map_or("", |list| self.space_at(list.span.start + 1));
        format!(",{}", if space.contains('\n') { space } else { " " })
    }

    /// Where a missing `args` member goes, and its text up to the first argument.
    fn place_for_list(&self) -> (usize, String) {
        let before = &self.source[..self.command.key_start];
        let indent = &before[before.rfind('\n').map_or(0, |newline| newline + 1)..];
        let newline = if self.source.contains("\r\n") { "\r\n" } else { "\n" };
        let key = if self.syntax == Syntax::Json { "\"args\": " } else { "args = " };
        let end = self.command.node.span.end;
        if !self.braced {
            // In TOML the indent includes the front of a dotted key.
            let rest = &self.source[end..];
            let line_end = end + rest.find(['\r', '\n']).unwrap_or(rest.len());
            (line_end, format!("{newline}{indent}{key}{ADDED_LIST}"))
        } else if indent.trim().is_empty() {
            (end, format!(",{newline}{indent}{key}{ADDED_LIST}"))
        } else {
            (end, format!(", {key}{ADDED_LIST}"))
        }
    }

    fn space_at(&self, start: usize) -> &'a str {
        let rest = &self.source[start..];
        &rest[..rest.len() - rest.trim_start().len()]
    }
}

fn set_option<'a>(options: &mut Vec<&'a str>, flag: &'a str, value: &'a str) {
    options.retain(|option| option.split_once('=').is_none_or(|(name, _)| name != flag));
    match options.iter().position(|&option| option == flag).and_then(|at| options.get_mut(at + 1)) {
        Some(old) => *old = value,
        None => options.extend([flag, value]),
    }
}
