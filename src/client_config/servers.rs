//! Where each client keeps its list of servers.

use anyhow::{Result, ensure};

use super::tree::{Node, Value};

/// In order: most clients, VS Code, Zed, Codex.
const LISTS: [&str; 4] = ["mcpServers", "servers", "context_servers", "mcp_servers"];

pub(super) struct Server<'a> {
    pub(super) name: &'a str,
    /// The name, with the project if it belongs to one.
    pub(super) label: String,
    pub(super) node: &'a Node,
}

pub(super) fn find(root: &Node) -> Result<Vec<Server<'_>>> {
    let mut scopes = vec![(root, None)];
    // VS Code's settings and workspace files nest the list, and Claude Code has one per project.
    let settings = root.member("settings").map_or(root, |settings| &settings.node);
    scopes.extend(settings.member("mcp").map(|mcp| (&mcp.node, None)));
    let projects = root.member("projects").map_or(&[][..], |projects| projects.node.members());
    scopes.extend(projects.iter().map(|project| (&project.node, Some(&project.key))));

    let (mut servers, mut has_list) = (Vec::new(), false);
    for (scope, project) in scopes {
        for list in LISTS.iter().filter_map(|key| scope.member(key)) {
            let is_table = matches!(list.node.value, Value::Table { .. });
            ensure!(is_table, "`{}` must map each server's name to its settings", list.key);
            has_list = true;
            servers.extend(list.node.members().iter().map(|server| Server {
                name: &server.key,
                label: match project {
                    Some(project) => format!("{} (in {project})", server.key),
                    None => server.key.clone(),
                },
                node: &server.node,
            }));
        }
    }
    ensure!(has_list, "it lists no MCP servers (under `{}`)", LISTS.join("`, `"));
    Ok(servers)
}
