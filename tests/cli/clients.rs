//! `wrap`, `unwrap` and `status` across a machine's clients and a team's projects.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::rig::{Home, Outcome, token, utf16};
use crate::wrap::hush;

const ONE_SERVER: &str = r#"{"mcpServers": {"a": {"command": "srv"}}}"#;

fn status(outcome: &Outcome, member: &str) -> BTreeMap<String, Value> {
    let servers = serde_json::from_str::<Value>(&outcome.stdout).unwrap()["servers"].take();
    let row = |it: &Value| (it["name"].as_str().unwrap().to_owned(), it[member].clone());
    servers.as_array().unwrap().iter().map(row).collect()
}

fn args(home: &Home, file: &str) -> Value {
    let entry = serde_json::from_str::<Value>(&home.read(file)).unwrap()["mcpServers"]["a"].take();
    json!([entry["command"], entry["args"]])
}

#[test]
fn one_command_guards_every_client() {
    let app = match std::env::consts::OS {
        "windows" => "AppData/Roaming",
        "macos" => "Library/Application Support",
        _ => ".config",
    };
    let secret = token();
    let entry = format!(r#"{{"NAME": {{"command": "srv", "env": {{"KEY": "{secret}"}}}}}}"#);
    let under = |key: &str| format!(r#"{{"{key}": {entry}}}"#);
    let files = [
        ("APP/Claude/claude_desktop_config.json", under("mcpServers")),
        (
            "AppData/Local/Packages/Claude_x1/LocalCache/Roaming/Claude/claude_desktop_config.json",
            under("mcpServers"),
        ),
        (".claude.json", under("mcpServers")),
        (".cursor/mcp.json", under("mcpServers")),
        ("APP/Code/User/mcp.json", under("servers")),
        (".config/zed/settings.json", under("context_servers")),
        (".codex/config.toml", "[mcp_servers.NAME]\ncommand = 'srv'".into()),
        (".gemini/settings.json", under("mcpServers")),
        (".codeium/windsurf/mcp_config.json", under("mcpServers")),
        (".config/devin/mcp_config.json", under("mcpServers")),
        (".cline/data/settings/cline_mcp_settings.json", under("mcpServers")),
        (".config/opencode/opencode.jsonc", r#"{"mcp": {"NAME": {"command": ["srv"]}}}"#.into()),
        (".config/goose/config.yaml", "extensions:\n  NAME:\n    cmd: srv\n".into()),
        (".continue/config.yaml", "mcpServers:\n- name: NAME\n  command: srv\n".into()),
        (".copilot/mcp-config.json", under("mcpServers")),
        (".kiro/settings/mcp.json", under("mcpServers")),
        (".lmstudio/mcp.json", under("mcpServers")),
        (".config/amp/settings.json", under("amp.mcpServers")),
        // These are about other things.
        ("APP/Code/User/settings.json", "// mine\n{\"editor.tabSize\": 2}".into()),
        (".config/opencode/opencode.json", String::new()),
    ];
    let home = Home::new();
    let files: Vec<_> = (0..)
        .zip(files)
        .map(|(n, (path, text))| (path.replace("APP", app), text.replace("NAME", &format!("s{n}"))))
        .collect();
    files.iter().for_each(|(path, text)| home.write(path, text));
    let all = |state: &str| (0..18).map(|n| (format!("s{n}"), json!(state))).collect();

    assert_eq!(status(&home.run(&["status", "--json"]).exits(1), "state"), all("unguarded"));
    home.run(&["wrap", "--policy", "pci"]).exits(0).says("(Goose)").never_says(&secret);
    let guarded = home.run(&["status", "--json"]).exits(0).never_says(&secret);
    assert_eq!(
        (status(&guarded, "state"), status(&guarded, "policy")),
        (all("guarded"), all("pci"))
    );
    home.run(&["status"]).exits(0).says("18 of 18 local servers guarded").never_says(&secret);
    home.run(&["unwrap"]).exits(0);
    files.iter().for_each(|(path, text)| assert_eq!(&home.read(path), text));
}

#[test]
fn one_unusable_file_does_not_keep_the_others_bare() {
    let home = Home::new();
    home.write(".claude.json", utf16(ONE_SERVER));
    home.write(".cursor/mcp.json", ONE_SERVER);
    home.run(&["wrap"]).exits(2).says(".claude.json: it isn't UTF-8");
    assert_eq!(args(&home, ".cursor/mcp.json")[0], hush());
    home.run(&["status"]).exits(2).says("guarded").never_says("ok  ");
}

#[test]
fn a_file_under_git_gets_no_path_of_this_machine() {
    let home = Home::new();
    for file in ["shop/.git/HEAD", "shop/hush.yaml", "shop/api/main.py"] {
        home.write(file, "");
    }
    home.write("shop/.cursor/mcp.json", ONE_SERVER);
    home.write("shop/.mcp.json", ONE_SERVER.replace("\"srv\"", r#""srv", "cwd": "api""#));
    let files = ["shop/.cursor/mcp.json", "shop/.mcp.json"];
    let flags = ["--policy", "shop/hush.yaml", "--audit", "state/audit.jsonl"];
    home.run(&[&["wrap"][..], &files, &flags].concat()).exits(0).says("on their PATH");
    for (file, policy) in files.into_iter().zip(["hush.yaml", "../hush.yaml"]) {
        let words =
            ["--name", "a", "--policy", policy, "--audit", "~/state/audit.jsonl", "--", "srv"];
        assert_eq!(args(&home, file), json!(["mcp-hush", words]));
    }

    let mut command = home.command(&["status", "--json"]);
    command.current_dir(home.path("shop"));
    let folder = std::path::Path::new(&hush()).parent().unwrap().to_owned();
    Outcome::of(command.env("PATH", folder), "").exits(0).says("hush.yaml");
    Outcome::of(command.env("PATH", home.path("shop")), "").exits(1).says("isn't on PATH");
}

#[test]
fn wrapping_again_takes_this_machine_out_of_a_shared_file_but_not_of_the_users_own() {
    let home = Home::new();
    home.write(".git/HEAD", "");
    home.write("hush.yaml", "");
    let words = json!(["--policy", home.path("hush.yaml"), "--", "srv"]);
    let old = json!({"mcpServers": {"a": {"command": hush(), "args": words}}}).to_string();
    for file in [".mcp.json", ".cursor/mcp.json"] {
        home.write(file, &old);
        home.run(&["wrap", file]).exits(0);
    }
    assert_eq!(
        args(&home, ".mcp.json"),
        json!(["mcp-hush", ["--policy", "hush.yaml", "--", "srv"]])
    );
    assert_eq!(home.read(".cursor/mcp.json"), old);
}

#[cfg(unix)]
#[test]
fn the_path_written_outlasts_an_upgrade_and_is_never_in_a_cache() {
    let home = Home::new();
    home.write("mcp.json", ONE_SERVER);
    let [link, cached] = ["bin", ".npm/_npx/1f/node_modules/.bin"].map(|folder| {
        std::fs::create_dir_all(home.path(folder)).unwrap();
        let link = home.path(folder).join("mcp-hush");
        std::os::unix::fs::symlink(hush(), &link).unwrap();
        link
    });
    let mut command = home.program(cached, &["wrap", "mcp.json"]);
    Outcome::of(command.env("PATH", "/nowhere"), "").exits(2).says("launcher's cache");
    Outcome::of(command.env("PATH", home.path("bin")), "").exits(0);
    assert_eq!(args(&home, "mcp.json")[0], json!(link));
    let mut command = home.program("mcp-hush", &["wrap", "mcp.json"]);
    Outcome::of(command.env("PATH", home.path("bin")), "").exits(0).says("needs no change");

    std::fs::remove_file(link).unwrap();
    home.run(&["status", "mcp.json"]).exits(1).says("broken").says("is gone");
}

#[test]
fn status_tells_the_policy_that_a_server_would_really_get() {
    let home = Home::new();
    let entry =
        |words: &[&str]| json!({"command": hush(), "args": ([words, &["--", "srv"]].concat())});
    let servers = json!({
        "plain": entry(&[]),
        "jira": entry(&["--name", "jira", "--policy", "pci"]),
        "lost": entry(&["--policy=absent.yaml"]),
        "far": {"url": "https://example.org/mcp"},
    });
    home.write("mcp.json", json!({"mcpServers": servers}).to_string());
    let own = home.run(&["status", "mcp.json", "--json"]).exits(1).says("absent.yaml");
    assert_eq!(
        json!(status(&own, "state")),
        json!({"plain": "guarded", "jira": "guarded", "lost": "broken", "far": "remote"})
    );
    assert_eq!(
        json!(status(&own, "policy")),
        json!({"plain": "default", "jira": "pci", "lost": null, "far": null})
    );

    home.write("managed.yaml", "locked: true\nservers: [{name: jira, policy: {mode: monitor}}]");
    let mut command = home.command(&["status", "mcp.json", "--json"]);
    let locked = Outcome::of(command.env("MCP_HUSH_MANAGED_POLICY", "managed.yaml"), "").exits(0);
    assert_eq!(status(&locked, "policy")["jira"], "managed.yaml");
    assert!(status(&locked, "note")["jira"].as_str().unwrap().contains("monitor mode"));
}

#[test]
fn a_sidecar_that_a_launcher_fetches_is_not_wrapped_twice() {
    let home = Home::new();
    let registry = "--registry=https://ada:tulip-42@example.org";
    let entry = json!({"command": "npx", "args": [registry, "mcp-hush@1", "--", "srv"]});
    home.write("mcp.json", json!({"mcpServers": {"a": entry}}).to_string());
    home.run(&["wrap", "mcp.json"]).exits(0).says("already wrapped");
    home.run(&["wrap", "mcp.json", "--audit", "a.jsonl"]).says("--audit").never_says("tulip");
    home.run(&["unwrap", "mcp.json"]).exits(0);
    assert_eq!(args(&home, "mcp.json"), json!(["srv", []]));
}
