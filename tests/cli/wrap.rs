use serde_json::{Value, json};

use crate::rig::{HUSH, Home, token};

/// The binary as `wrap` names it.
pub(crate) fn hush() -> String {
    std::path::absolute(HUSH).unwrap().display().to_string()
}

/// Wraps twice and unwraps, as it is and as Windows saves it. Returns the wrapped text.
fn round_trip(name: &str, original: &str) -> String {
    let windows = format!("\u{feff}{}", original.replace('\n', "\r\n"));
    let [windows, plain] = [&windows, original].map(|original| {
        let home = Home::new();
        home.write(name, original);
        home.run(&["wrap", name]).exits(0);
        let wrapped = home.read(name);
        home.run(&["wrap", name]).exits(0).says("needs no change");
        home.run(&["wrap", name, "--policy", "default"]).exits(0).says("is now default");
        home.run(&["unwrap", name]).exits(0);
        assert_eq!(home.read(name), original);
        assert_eq!(std::fs::read_dir(home.path("")).unwrap().count(), 1, "a file was left behind");
        wrapped
    });
    assert_eq!(windows, format!("\u{feff}{}", plain.replace('\n', "\r\n")));
    let literals = [json!(hush()).to_string(), format!("'{}'", hush())];
    literals.iter().fold(plain, |text, literal| text.replace(literal, "\"HUSH\""))
}

#[test]
fn every_json_client_is_understood() {
    let bare = json!({"s": {"command": "npx", "args": ["-y", "pkg"], "env": {"K": "v"}}});
    let args = json!(["--name", "s", "--", "npx", "-y", "pkg"]);
    let wrapped = json!({"s": {"command": "HUSH", "args": args, "env": {"K": "v"}}});
    let layouts: [fn(&Value) -> Value; 9] = [
        |list| json!({"mcpServers": list}),
        |list| json!({"mcpServers": list, "projects": {"/a": {"mcpServers": list}, "/b": {}}}),
        |list| json!({"servers": list, "inputs": []}),
        |list| json!({"mcp": {"servers": list}}),
        |list| json!({"settings": {"mcp": {"servers": list}}}),
        |list| json!({"context_servers": list, "terminal": {"command": "sh"}}),
        |list| json!({"amp.mcpServers": list}),
        |list| json!({"mcpServers": list, "mcp": {"allowed": ["s"]}, "extensions": {"disabled": []}}),
        |list| list.clone(),
    ];
    for layout in layouts {
        for original in [format!("{}", layout(&bare)), format!("{:#}\n", layout(&bare))] {
            let text = round_trip("mcp.json", &original);
            assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), layout(&wrapped));
        }
    }
}

#[test]
fn comments_and_layout_stay() {
    let original = r#"{
  "context_servers": { // ours
    "a": { "command": { "path": "srv", "args": [], }, },
    "b": {
      "command": "s\u0072v" // no arguments
    },
    "c": { "args": [
        /* first */ "x",
      ], "command": "srv" },
    "d": { "url": "https://example.org/mcp" },
  },
}"#;
    let wrapped = r#"{
  "context_servers": { // ours
    "a": { "command": { "path": "HUSH", "args": ["--name", "a", "--", "srv"], }, },
    "b": {
      "command": "HUSH",
      "args": [ "--name", "b", "--", "s\u0072v" ] // no arguments
    },
    "c": { "args": [
        "--name",
        "c",
        "--",
        "srv",
        /* first */ "x",
      ], "command": "HUSH" },
    "d": { "url": "https://example.org/mcp" },
  },
}"#;
    assert_eq!(round_trip("settings.json", original), wrapped);
}

#[test]
fn every_toml_table_form_is_understood() {
    let original = r#"[mcp_servers]
a = { command = "srv" }
b.command = 'C:\srv' # dotted
[mcp_servers.c]
command = "srv"
args = [ ]
[mcp_servers.d]
  command = "srv""#;
    let wrapped = r#"[mcp_servers]
a = { command = "HUSH", args = [ "--name", "a", "--", "srv" ] }
b.command = "HUSH" # dotted
b.args = [ "--name", "b", "--", 'C:\srv' ]
[mcp_servers.c]
command = "HUSH"
args = ["--name", "c", "--", "srv" ]
[mcp_servers.d]
  command = "HUSH"
  args = [ "--name", "d", "--", "srv" ]"#;
    assert_eq!(round_trip("config.toml", original), wrapped);
}

#[test]
fn a_command_inside_a_transport_or_in_one_list_is_understood() {
    let cline = r#"{"mcpServers": {"a": {"transport": {"type": "stdio", "command": "srv"}}}}"#;
    let wrapped = r#""command": "HUSH", "args": [ "--name", "a", "--", "srv" ]}}}}"#;
    assert!(round_trip("cline.json", cline).ends_with(wrapped));
    let opencode =
        r#"{"mcp": {"a": {"type": "local", "command": ["srv"]}, "b": {"enabled": false}}}"#;
    let wrapped = opencode.replace(r#""srv""#, r#""HUSH", "--name", "a", "--", "srv""#);
    assert_eq!(round_trip("opencode.jsonc", opencode), wrapped);
}

#[test]
fn yaml_keeps_its_comments_and_its_style() {
    let original = r#"# café
extensions:
  developer: {type: builtin, enabled: true}
  a:
    cmd: npx # mine
    args:
    - -y
    - 8080 # port
  b: {cmd: 'srv', args: []}
mcpServers:
  - command: "srv"  # first
    name: c
  - name: d
    url: https://example.org/mcp
"#;
    let wrapped = r#"# café
extensions:
  developer: {type: builtin, enabled: true}
  a:
    cmd: "HUSH" # mine
    args:
    - "--name"
    - "a"
    - "--"
    - npx
    - -y
    - 8080 # port
  b: {cmd: "HUSH", args: ["--name", "b", "--", 'srv']}
mcpServers:
  - command: "HUSH"  # first
    args: [ "--name", "c", "--", "srv" ]
    name: c
  - name: d
    url: https://example.org/mcp
"#;
    assert_eq!(round_trip("config.yaml", original), wrapped);
}

#[test]
fn a_plain_yaml_command_is_quoted_between_brackets_and_plain_again_after() {
    for program in ["${HOME}/bin/srv", ":srv", "srv?"] {
        for args in ["", "    args: [x]\n"] {
            let entry = |command: &str| format!("extensions:\n  a:\n    cmd: {command}\n{args}");
            let quoted = format!("\"{program}\"");
            assert!(round_trip("config.yaml", &entry(program)).contains(&quoted));
            round_trip("config.yaml", &entry(&quoted));
        }
    }
}

#[test]
fn yaml_that_the_client_wrote_anew_still_unwraps() {
    let home = Home::new();
    let entry =
        "extensions:\n  a:\n    cmd: mcp-hush\n    args:\n    - --\n    - a,b\n    timeout: 5\n";
    home.write("config.yaml", entry);
    home.run(&["unwrap", "config.yaml"]).exits(0);
    let bare = "extensions:\n  a:\n    cmd: a,b\n    args: []\n    timeout: 5\n";
    assert_eq!(home.read("config.yaml"), bare);
    home.run(&["wrap", "config.yaml"]).exits(0);
    assert!(home.read("config.yaml").contains(r#""--" , "a,b"]"#));
}

#[test]
fn files_wrapped_by_the_first_release_unwrap_to_what_they_were() {
    let json = "{\"servers\": {\n  \"a\": {\n    \"command\": PROGRAM\n  }\n}}";
    let toml = "[mcp_servers.a]\ncommand = PROGRAM # ours\n";
    let args = r#"[ "--name", "a", "--policy", "/etc/p.yaml", "--", "srv" ]"#;
    for (name, layout, old, new) in [
        ("mcp.json", json, "PROGRAM", format!("\"/opt/1.0/mcp-hush\",\n    \"args\": {args}")),
        ("c.toml", toml, "PROGRAM # ours", format!("\"/opt/1.0/mcp-hush\" # ours\nargs = {args}")),
    ] {
        let home = Home::new();
        home.write(name, layout.replace(old, &new));
        home.run(&["unwrap", name]).exits(0);
        assert_eq!(home.read(name), layout.replace("PROGRAM", "\"srv\""));
    }
}

#[test]
fn each_local_server_that_stays_unguarded_is_named() {
    let debugged = r#"{"servers": {"s": {"command": "node", "dev": {"debug": {"type": "node"}}}}}"#;
    for (name, text, cause) in [
        ("mcp.json", debugged, "`dev.debug`"),
        ("zed.json", r#"{"context_servers": {"s": {"settings": {}}}}"#, "an extension starts it"),
        (
            "manifest.json",
            r#"{"name": "s", "server": {"mcp_config": {"command": "node"}}}"#,
            "extension",
        ),
        ("a.yaml", "mcpServers:\n- uses: s", "no command or URL"),
        ("a.yaml", "x: &x [a]\nextensions:\n  s: {cmd: srv, args: *x}", "YAML anchor"),
        ("a.yaml", "x: &x {args: [a]}\nextensions:\n  s: {<<: *x, cmd: srv}", "YAML anchor"),
    ] {
        let home = Home::new();
        home.write(name, text);
        home.run(&["wrap", name]).exits(1).says("unguarded s: ").says(cause);
        home.run(&["status", name]).exits(1).says(cause);
        home.run(&["unwrap", name]).exits(0);
        assert_eq!(home.read(name), text);
    }
}

#[test]
fn wrapping_again_changes_only_the_options_given() {
    let home = Home::new();
    let args = ["--audit", "/a.jsonl", "--policy=pci", "--", "srv", "--policy", "its own"];
    let config = json!({"mcpServers": {"s": {"command": "/old/mcp-hush", "args": args}}});
    home.write("mcp.json", config.to_string());
    home.write("policy.yaml", "");
    home.run(&["wrap", "mcp.json", "--policy", "policy.yaml"]).exits(0).says("was pci, and is now");
    home.run(&["wrap", "mcp.json"]).exits(0).says("already wrapped");
    let policy = home.path("policy.yaml");
    let args =
        json!(["--audit", "/a.jsonl", "--policy", policy, "--", "srv", "--policy", "its own"]);
    let config: Value = serde_json::from_str(&home.read("mcp.json")).unwrap();
    assert_eq!(config["mcpServers"]["s"], json!({"command": hush(), "args": args}));
}

#[test]
fn a_dry_run_writes_nothing_and_shows_no_secret() {
    let (home, secret) = (Home::new(), token());
    let server = json!({"command": "srv", "args": [secret], "env": {"K": secret}});
    let config = json!({"mcpServers": {"a\x1b[2J": server, "r": {"url": secret}}}).to_string();
    home.write("mcp.json", &config);
    let outcome = home.run(&["wrap", "mcp.json", "--dry-run"]).exits(0);
    outcome.says(&hush()).says("r: remote").never_says(&secret).never_says("\x1b");
    assert_eq!(home.read("mcp.json"), config);
}

#[test]
fn a_command_with_arguments_in_it_is_reported_and_not_broken() {
    let home = Home::new();
    let config = r#"{"mcpServers": {"a": {"command": "npx -y pkg"}}}"#;
    home.write("mcp.json", config);
    home.run(&["wrap", "mcp.json"]).exits(1).says("move them to `args`");
    assert_eq!(home.read("mcp.json"), config);
    round_trip("mcp.json", r#"{"mcpServers": {"a": {"command": "C:\\Program Files\\srv.exe"}}}"#);
}

#[test]
fn a_broken_file_is_explained_and_left_alone() {
    let cases = [
        ("a.json", "{\"mcpServers\": {\n\"k\": \"hunter2\" \"b\": 1}}", "line 2"),
        ("a.json", "", "empty"),
        ("a.json", r#"{"theme": "hunter2"}"#, "no MCP servers"),
        ("a.json", r#"{"servers": ["hunter2"]}"#, "`servers` must map"),
        ("a.json", r#"{"servers": {"s": {"command": "x", "args": "hunter2"}}}"#, "`s`: `args`"),
        ("a.yaml", "extensions:\n  a: [hunter2\nb: 1", "not YAML"),
        ("a.yaml", "# nothing yet\n", "no MCP servers"),
        ("a.toml", "[mcp_servers.a]\nkey = hunter2\n", "line 2"),
    ];
    for (name, text, cause) in cases {
        let home = Home::new();
        home.write(name, text);
        home.run(&["wrap", name]).exits(2).says(name).says(cause).never_says("hunter2");
        assert_eq!(home.read(name), text);
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::fs;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let home = Home::new();
    home.write("real", r#"{"mcpServers": {"a": {"command": "srv"}}}"#);
    fs::set_permissions(home.path("real"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", home.path("mcp.json")).unwrap();
    fs::hard_link(home.path("real"), home.path("twin")).unwrap();
    let inode = fs::metadata(home.path("real")).unwrap().ino();
    home.run(&["wrap", "mcp.json"]).exits(0);
    assert!(home.path("mcp.json").is_symlink() && home.read("twin").contains(HUSH));
    // The owner and the ACLs belong to the inode.
    assert_eq!(fs::metadata(home.path("real")).unwrap().ino(), inode);
    assert_eq!(fs::metadata(home.path("real")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn what_would_stop_the_servers_is_refused_or_pointed_out() {
    let (home, config) = (Home::new(), r#"{"mcpServers": {"a": {"command": "srv"}}}"#);
    home.write("mcp.json", config);
    home.write("bad.yaml", "maks: {}");
    home.run(&["wrap", "mcp.json", "--policy", "bad.yaml"]).exits(2).says("bad.yaml:1");
    home.write("no", "a file, where a folder would have to be");
    home.run(&["wrap", "mcp.json", "--audit", "no/audit.jsonl"]).exits(2).says("folder");
    home.write("lost.yaml", "audit: {file: no/audit.jsonl}");
    home.run(&["wrap", "mcp.json", "--policy", "lost.yaml"]).exits(2).says("folder");
    assert_eq!(home.read("mcp.json"), config);
    home.run(&["wrap", "mcp.json", "--policy", "gdpr"]).exits(0).says("needs HUSH_KEY");
    assert!(home.read("mcp.json").contains(r#""--policy", "gdpr""#));
}
