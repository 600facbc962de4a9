//! Finds the servers in a configuration.
//!
//! Clients copy one another's formats, so every file is read with the lists and shapes of all.

use anyhow::{Context, Result};

use super::clients::{CLIENTS, List};
use super::entry::{Entry, Obstacle};
use super::tree::{Node, Value};

const URL_KEYS: [&str; 5] = ["url", "serverUrl", "httpUrl", "baseUrl", "uri"];
/// Goose lists its own parts among its servers, under these types.
const BUILT_IN: [&str; 3] = ["builtin", "platform", "frontend"];

pub(crate) struct Server<'a> {
    pub(crate) name: &'a str,
    /// The project that it belongs to, in a file that has several.
    pub(crate) project: Option<&'a str>,
    pub(crate) kind: Kind<'a>,
    node: &'a Node,
}

pub(crate) enum Kind<'a> {
    Local(Entry<'a>),
    Remote,
    /// It runs on this machine, by a command that this file doesn't decide.
    Hidden(Obstacle),
}

impl Server<'_> {
    pub(crate) fn label(&self) -> String {
        match self.project {
            Some(project) => format!("{} (in {project})", self.name),
            None => self.name.into(),
        }
    }

    /// Its own program and arguments, if it has a command.
    pub(crate) fn words(&self) -> Vec<&str> {
        if let Kind::Local(entry) = &self.kind { entry.words() } else { Vec::new() }
    }

    /// Calls `each` with the name and the value of every variable, header and other setting.
    pub(crate) fn for_each_setting(&self, mut each: impl FnMut(&str, &str)) {
        self.node.for_each_text("", &mut each);
    }
}

/// Nothing if the file has no list of servers, not even an empty one.
pub(super) fn find<'a>(root: &'a Node, source: &'a str) -> Result<Option<Vec<Server<'a>>>> {
    if let Some(node) = root.get("server").and_then(|server| server.get("mcp_config")) {
        let name = root.get("name").and_then(Node::text).unwrap_or("extension");
        let kind = Kind::Hidden(Obstacle::Extension);
        return Ok(Some(vec![Server { name, project: None, kind, node }]));
    }
    let (mut servers, mut has_list, mut done) = (Vec::new(), false, Vec::new());
    for list in CLIENTS.iter().flat_map(|client| client.lists) {
        if done.contains(&list) {
            continue;
        }
        done.push(list);
        let (List::Own(path) | List::Mixed(path)) = *list;
        for (node, project) in follow(root, path) {
            let entries = match list {
                List::Own(_) => entries(node).with_context(|| {
                    format!("`{path}` must map each server's name to its settings")
                })?,
                List::Mixed(_) => mixed_entries(node, path.is_empty()),
            };
            has_list |= matches!(list, List::Own(_)) || !entries.is_empty();
            for (name, node) in entries {
                let kind = kind(node, source).with_context(|| format!("server `{name}`"))?;
                servers.extend(kind.map(|kind| Server { name, project, kind, node }));
            }
        }
    }
    Ok(has_list.then_some(servers))
}

/// The nodes at `path`, each with the key that `*` stood for.
fn follow<'a>(root: &'a Node, path: &str) -> Vec<(&'a Node, Option<&'a str>)> {
    let mut found = vec![(root, None)];
    for key in path.split_terminator('/') {
        let step = |(node, project): (&'a Node, _)| match key {
            "*" => node.members().iter().map(|it| (&it.node, Some(it.key.as_str()))).collect(),
            _ => Vec::from_iter(node.get(key).map(|node| (node, project))),
        };
        found = found.into_iter().flat_map(step).collect();
    }
    found
}

fn entries(list: &Node) -> Option<Vec<(&str, &Node)>> {
    // Continue's list holds entries that name themselves, or a block from its hub.
    let named = |item| {
        let name = ["name", "uses"].into_iter().find_map(|key| Node::get(item, key)?.text());
        Some((name?, item))
    };
    match &list.value {
        Value::Nothing => Some(Vec::new()),
        Value::Table(members) => Some(members.iter().map(|it| (&*it.key, &it.node)).collect()),
        Value::List(items) => items.iter().map(named).collect(),
        Value::Text(_) | Value::Other => None,
    }
}

/// The members that look like servers. At the top of a file all must, or it is a file of other
/// settings, of which some may have a command too.
fn mixed_entries(list: &Node, is_top: bool) -> Vec<(&str, &Node)> {
    let is_server = |node: &Node| {
        let has = |key: &str| node.get(key).is_some_and(|it| it.members().is_empty());
        ["command", "cmd", "url"].into_iter().any(has)
            || (!is_top && (has("type") || node.is_indirect))
    };
    let members = list.members().iter().filter(|it| !it.key.starts_with('$'));
    let (servers, others): (Vec<_>, Vec<_>) =
        members.map(|it| (&*it.key, &it.node)).partition(|(_, node)| is_server(node));
    if is_top && !others.is_empty() { Vec::new() } else { servers }
}

fn kind<'a>(node: &'a Node, source: &'a str) -> Result<Option<Kind<'a>>> {
    if let Some(entry) = Entry::read(node, source)? {
        return Ok(Some(Kind::Local(entry)));
    }
    let holders = [Some(node), node.get("transport")];
    let has_url = |it: &Node| URL_KEYS.iter().any(|key| it.get(key).and_then(Node::text).is_some());
    if holders.into_iter().flatten().any(has_url) {
        return Ok(Some(Kind::Remote));
    }
    let written = |key: &str| node.get(key).map(|it| &source[it.span.clone()]);
    let is_built_in =
        node.get("type").and_then(Node::text).is_some_and(|it| BUILT_IN.contains(&it));
    let is_off = written("enabled") == Some("false") || written("disabled") == Some("true");
    let is_note = matches!(node.value, Value::Text(_) | Value::Nothing);
    Ok((!is_built_in && !is_off && !is_note).then_some(Kind::Hidden(Obstacle::NoCommand)))
}
