//! What is known of each MCP client. A new client is one more row.

/// Paths are [patterns](super::places::expand). One that a system doesn't have matches nothing.
pub(super) struct Client {
    pub(super) name: &'static str,
    /// The configurations that apply to all of a user's work.
    pub(super) user: &'static [&'static str],
    /// Those of a project, from its root.
    pub(super) project: &'static [&'static str],
    /// Manifests of servers that the client installs and updates itself.
    pub(super) extensions: &'static [&'static str],
    pub(super) lists: &'static [List],
    pub(super) shapes: &'static [Shape],
    /// Files and folders in which it keeps what its servers print.
    pub(super) logs: &'static [&'static str],
}

/// The keys that lead to a list of servers, with `/` between them and `*` for a project's name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum List {
    /// Every member is a server.
    Own(&'static str),
    /// Other settings stand there too, in this client or in another.
    Mixed(&'static str),
}

/// Where an entry has its command. The program may be a list that holds the arguments too.
pub(super) struct Shape {
    /// The member that holds the rest, unless the entry itself does.
    pub(super) within: Option<&'static str>,
    pub(super) program: &'static str,
}

const USUAL: Client = Client {
    name: "",
    user: &[],
    project: &[],
    extensions: &[],
    lists: &[List::Own("mcpServers")],
    shapes: &[COMMAND],
    logs: &[],
};

const COMMAND: Shape = Shape { within: None, program: "command" };

pub(super) const CLIENTS: &[Client] = &[
    Client {
        name: "Claude Desktop",
        user: &[
            "$APP/Claude/claude_desktop_config.json",
            "$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json",
        ],
        extensions: &[
            "$APP/Claude/Claude Extensions/*/manifest.json",
            "$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/Claude Extensions/*/manifest.json",
        ],
        logs: &[
            "~/Library/Logs/Claude/mcp*",
            "$APP/Claude/logs/mcp*",
            "$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/logs/mcp*",
        ],
        ..USUAL
    },
    Client {
        name: "Claude Code",
        user: &["~/.claude.json", "$CLAUDE_CONFIG_DIR/.claude.json"],
        project: &[".mcp.json"],
        // A plugin's file has its servers at the top.
        lists: &[List::Own("mcpServers"), List::Own("projects/*/mcpServers"), List::Mixed("")],
        logs: &[
            "$CACHE/claude-cli-nodejs/*/mcp-logs-*",
            "$LOCALAPPDATA/claude-cli-nodejs/Cache/*/mcp-logs-*",
            "~/.claude/debug",
            "$CLAUDE_CONFIG_DIR/debug",
        ],
        ..USUAL
    },
    Client {
        name: "Cursor",
        user: &["~/.cursor/mcp.json"],
        project: &[".cursor/mcp.json"],
        logs: &["$APP/Cursor/logs"],
        ..USUAL
    },
    Client {
        name: "VS Code",
        user: &[
            "$APP/Code/User/mcp.json",
            "$APP/Code/User/settings.json",
            "$APP/Code/User/profiles/*/mcp.json",
            "$APP/Code - Insiders/User/mcp.json",
        ],
        project: &[".vscode/mcp.json"],
        lists: &[List::Own("servers"), List::Own("mcp/servers"), List::Own("settings/mcp/servers")],
        logs: &["$APP/Code/logs", "$APP/Code - Insiders/logs"],
        ..USUAL
    },
    Client {
        name: "Zed",
        user: &[
            "~/.config/zed/settings.json",
            "$XDG_CONFIG_HOME/zed/settings.json",
            "$APPDATA/Zed/settings.json",
        ],
        project: &[".zed/settings.json"],
        lists: &[List::Own("context_servers")],
        shapes: &[COMMAND, Shape { within: Some("command"), program: "path" }],
        ..USUAL
    },
    Client {
        name: "Codex",
        user: &["~/.codex/config.toml", "$CODEX_HOME/config.toml"],
        project: &[".codex/config.toml"],
        lists: &[List::Own("mcp_servers")],
        logs: &["~/.codex/log", "$CODEX_HOME/log"],
        ..USUAL
    },
    Client {
        name: "Gemini CLI",
        user: &["~/.gemini/settings.json"],
        project: &[".gemini/settings.json"],
        ..USUAL
    },
    Client { name: "Windsurf", user: &["~/.codeium/windsurf/mcp_config.json"], ..USUAL },
    Client {
        name: "Devin",
        user: &["~/.config/devin/mcp_config.json", "$APPDATA/devin/mcp_config.json"],
        project: &[".devin/mcp_config.json", ".devin/mcp_config.local.json"],
        ..USUAL
    },
    Client {
        name: "Cline",
        user: &[
            "~/.cline/data/settings/cline_mcp_settings.json",
            "$APP/*/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
        ],
        shapes: &[COMMAND, Shape { within: Some("transport"), program: "command" }],
        ..USUAL
    },
    Client {
        name: "OpenCode",
        user: &[
            "~/.config/opencode/opencode.json",
            "~/.config/opencode/opencode.jsonc",
            "$XDG_CONFIG_HOME/opencode/opencode.json",
            "$XDG_CONFIG_HOME/opencode/opencode.jsonc",
        ],
        project: &["opencode.json", "opencode.jsonc"],
        lists: &[List::Mixed("mcp"), List::Own("mcp/servers")],
        logs: &["~/.local/share/opencode/log", "$XDG_DATA_HOME/opencode/log"],
        ..USUAL
    },
    Client {
        name: "Goose",
        user: &[
            "~/.config/goose/config.yaml",
            "$XDG_CONFIG_HOME/goose/config.yaml",
            "$APPDATA/Block/goose/config/config.yaml",
        ],
        lists: &[List::Mixed("extensions")],
        shapes: &[Shape { within: None, program: "cmd" }],
        logs: &[
            "~/.local/state/goose/logs",
            "$XDG_STATE_HOME/goose/logs",
            "$APPDATA/Block/goose/data/logs",
        ],
        ..USUAL
    },
    Client {
        name: "Continue",
        user: &["~/.continue/config.yaml"],
        project: &[".continue/mcpServers/*.yaml"],
        logs: &["~/.continue/logs"],
        ..USUAL
    },
    Client {
        name: "Copilot CLI",
        user: &["~/.copilot/mcp-config.json"],
        logs: &["~/.copilot/logs"],
        ..USUAL
    },
    Client {
        name: "Kiro",
        user: &["~/.kiro/settings/mcp.json"],
        project: &[".kiro/settings/mcp.json"],
        ..USUAL
    },
    Client { name: "LM Studio", user: &["~/.lmstudio/mcp.json"], ..USUAL },
    Client {
        name: "Amp",
        user: &["~/.config/amp/settings.json", "$XDG_CONFIG_HOME/amp/settings.json"],
        lists: &[List::Own("amp.mcpServers")],
        ..USUAL
    },
];
