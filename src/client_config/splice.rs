//! The changes to the text that wrap and unwrap one entry. Each has an exact inverse.

use std::ops::Range;

use super::entry::{Call, Entry};
use super::syntax::Syntax;
use super::tree::{Member, Node};

/// How an `args` list opens if wrapping had to add it. The space is how unwrapping tells it from a
/// list that was there and empty, into which words go straight after the bracket.
const ADDED_LIST: &str = "[ ";
/// What follows `--` if wrapping had to put the program in quotes, so that unwrapping takes them off.
const ADDED_QUOTES: &str = " ";

pub(super) struct Splice {
    range: Range<usize>,
    text: String,
}

/// The text with the splices made.
pub(super) fn apply(old: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| splice.range.start);
    let (mut text, mut copied) = (String::with_capacity(old.len()), 0);
    for splice in splices {
        text.push_str(&old[copied..splice.range.start]);
        text.push_str(&splice.text);
        copied = splice.range.end;
    }
    text + &old[copied..]
}

impl Entry<'_> {
    /// Puts `new` in front of the server, in place of the sidecar that may be there.
    pub(super) fn wrap(&self, new: &Call<'_>, syntax: Syntax) -> Vec<Splice> {
        let words = new.options.iter().chain(&["--"]);
        let mut literals: Vec<String> = words.map(|word| syntax.quote(word)).collect();
        let program = Splice { range: self.program.span.clone(), text: syntax.quote(new.program) };
        if let Some(old) = self.sidecar() {
            let range = self.args[0].span.start..self.args[old.options.len()].span.end;
            return vec![program, Splice { range, text: literals.join(&self.separator()) }];
        }
        let written = &self.source[self.program.span.clone()];
        if self.program.text() == Some(written) && self.needs_quotes(written) {
            literals.last_mut().into_iter().for_each(|dashes| dashes.push_str(ADDED_QUOTES));
            literals.push(syntax.quote(written));
        } else {
            literals.push(written.into());
        }
        if self.is_one_list() {
            literals.insert(0, program.text);
            return vec![Splice { text: literals.join(&self.separator()), ..program }];
        }
        vec![program, self.prepend(&literals, syntax)]
    }

    pub(super) fn unwrap(&self, old: &Call<'_>, syntax: Syntax) -> Vec<Splice> {
        let index = old.options.len() + 1;
        let (program, list) = (&self.args[index], self.list.expect("a sidecar has arguments"));
        let cut = |range| Splice { range, text: String::new() };
        if self.is_one_list() {
            return vec![cut(self.program.span.start..program.span.start)];
        }
        let after_dashes = &self.source[self.args[index - 1].span.end..];
        let was_plain = syntax == Syntax::Yaml
            && after_dashes.strip_prefix(ADDED_QUOTES).is_some_and(|rest| rest.starts_with(','));
        let plain = program.text().filter(|text| was_plain && self.needs_quotes(text));
        let text = plain.unwrap_or(&self.source[program.span.clone()]).to_owned();
        let mut splices = vec![Splice { range: self.program.span.clone(), text }];

        let (at, opening) = self.place_for_list(syntax);
        let was_added = self.source.get(at..self.args[0].span.start) == Some(&opening);
        match (self.args.get(index + 1), list.node.is_bracketed) {
            (None, true) if was_added => splices.push(cut(at..list.node.span.end)),
            (_, true) => splices.extend((0..=index).map(|index| self.remove(index))),
            (Some(next), false) => splices.push(cut(self.args[0].span.start..next.span.start)),
            // The client has written the file anew, with its list on lines.
            (None, false) => {
                splices.push(Splice {
                    range: list.key_span.end..program.span.end,
                    text: ": []".into(),
                });
            }
        }
        splices
    }

    /// Whether the program is the first item of the arguments' list.
    fn is_one_list(&self) -> bool {
        self.list.is_some_and(|list| std::ptr::eq(list, self.command))
    }

    /// Whether a program that YAML takes without quotes on a line would need them in the arguments.
    fn needs_quotes(&self, program: &str) -> bool {
        let is_on_a_line = !self.table.is_bracketed && !self.is_one_list();
        is_on_a_line
            && self.list.is_none_or(|list| list.node.is_bracketed)
            && (program.starts_with(':') || program.contains([',', '[', ']', '{', '}', '?']))
    }

    fn prepend(&self, literals: &[String], syntax: Syntax) -> Splice {
        let (at, text) = match (self.list, self.args.first()) {
            (None, _) => {
                let (at, opening) = self.place_for_list(syntax);
                (at, format!("{opening}{} ]", literals.join(", ")))
            }
            (Some(list), None) => (list.node.span.start + 1, literals.join(", ")),
            (Some(Member { node: list, .. }), Some(first)) => {
                // Between brackets this is before a comment on the first argument.
                let inside = list.span.start + 1;
                let at = match list.is_bracketed {
                    true => inside + self.space_at(inside).len(),
                    false => first.span.start,
                };
                (at, literals.join(&self.separator()) + &self.separator())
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
        match self.list.map(|list| (&list.node, list.node.items())) {
            Some((Node { is_bracketed: false, .. }, [first, ..])) => {
                [self.newline(), self.line_before(first.span.start)].concat()
            }
            Some((list, _)) if self.space_at(list.span.start + 1).contains('\n') => {
                [",", self.space_at(list.span.start + 1)].concat()
            }
            _ => ", ".into(),
        }
    }

    /// Where a missing `args` member goes, and its text up to the first argument.
    fn place_for_list(&self, syntax: Syntax) -> (usize, String) {
        let (indent, newline) = (self.line_before(self.command.key_span.start), self.newline());
        let (key, end) = (syntax.args_key(), self.command.node.span.end);
        if !self.table.is_bracketed {
            // In TOML the indent includes the front of a dotted key. In YAML it may hold a dash.
            let indent = if syntax == Syntax::Yaml { &indent.replace('-', " ") } else { indent };
            let rest = &self.source[end..];
            let line_end = end + rest.find(['\r', '\n']).unwrap_or(rest.len());
            (line_end, format!("{newline}{indent}{key}{ADDED_LIST}"))
        } else if indent.trim().is_empty() {
            (end, format!(",{newline}{indent}{key}{ADDED_LIST}"))
        } else {
            (end, format!(", {key}{ADDED_LIST}"))
        }
    }

    fn line_before(&self, end: usize) -> &str {
        self.source[..end].rsplit('\n').next().unwrap_or_default()
    }

    fn newline(&self) -> &'static str {
        if self.source.contains("\r\n") { "\r\n" } else { "\n" }
    }

    fn space_at(&self, start: usize) -> &str {
        let rest = &self.source[start..];
        &rest[..rest.len() - rest.trim_start().len()]
    }
}
