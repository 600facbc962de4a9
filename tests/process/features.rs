//! One pass through each feature that depends on the system's files, paths or sockets.

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use crate::puppet::{self, PUPPET, is_alive, wrapped};
use crate::rig::{Home, Outcome, log, token, wait_for};
use crate::session::Session;

tests! {
    two_runs_share_an_audit_file_that_a_report_can_read_meanwhile,
    a_policy_is_reloaded_when_it_is_rewritten_or_replaced,
    a_wrapped_entry_starts_its_server_and_unwraps_to_what_it_was,
    the_proxy_guards_a_server_that_it_starts,
}

fn echoing(home: &Home, flags: &[&str]) -> Session {
    puppet::start(&mut home.command(&[flags, &wrapped(&["ready", "echo"])].concat()))
}

fn two_runs_share_an_audit_file_that_a_report_can_read_meanwhile() {
    let home = Home::new();
    let file = home.path("audit.jsonl");
    let sessions = [(); 2].map(|()| echoing(&home, &["--audit", file.to_str().unwrap()]));
    for mut session in sessions {
        session.send(&log(json!("mail ada@example.org")));
        assert!(session.stdout().line().contains("[REDACTED:email]"));
        session.stdin = None;
        assert_eq!(session.status(), Some(0));
        home.run(&["report", "audit.jsonl"]).exits(0).says("email");
    }
    let audit = home.read("audit.jsonl");
    assert_eq!(audit.matches(r#""type":"end""#).count(), 2, "{audit}");
    assert!(!audit.contains("ada@"));
}

fn a_policy_is_reloaded_when_it_is_rewritten_or_replaced() {
    let home = Home::new();
    home.write("policy.yaml", "version: 1\r\n");
    let mut session = echoing(&home, &["--policy", "policy.yaml"]);
    let (stdout, stderr) = (session.stdout(), session.stderr());
    for (file, id) in [("policy.yaml", "staff"), ("policy.tmp", "employee")] {
        home.write(file, format!("mask:\r\n  custom: [{{id: {id}, pattern: 'EMP-\\d'}}]\r\n"));
        fs::rename(home.path(file), home.path("policy.yaml")).unwrap();
        assert_eq!(stderr.line(), "mcp-hush: the policy was reloaded");
        session.send(&log(json!("EMP-1")));
        assert!(stdout.line().contains(&format!("[REDACTED:{id}]")));
    }
}

fn a_wrapped_entry_starts_its_server_and_unwraps_to_what_it_was() {
    let home = Home::new();
    let entry = json!({"command": puppet::program(), "args": [PUPPET, "echo"]});
    let config = format!("{:#}", json!({"mcpServers": {"a": entry}})).replace('\n', "\r\n");
    home.write("my client/config.json", &config);
    home.write("my policy.yaml", r"mask: {custom: [{id: staff, pattern: 'EMP-\d'}]}");
    home.run(&["wrap", "my client/config.json", "--policy", "my policy.yaml"]).exits(0);
    home.run(&["status", "my client/config.json"]).exits(0).says("guarded");

    let written: Value = serde_json::from_str(&home.read("my client/config.json")).unwrap();
    let entry = &written["mcpServers"]["a"];
    let args: Vec<_> = entry["args"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
    let mut elsewhere = home.program(entry["command"].as_str().unwrap(), &args);
    elsewhere.current_dir(home.path("my client"));
    Outcome::of(&mut elsewhere, log(json!("EMP-1"))).exits(0).says("[REDACTED:staff]");

    home.run(&["unwrap", "my client/config.json"]).exits(0);
    assert_eq!(home.read("my client/config.json"), config);
}

fn the_proxy_guards_a_server_that_it_starts() {
    let home = Home::new();
    let free = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let flags = ["proxy", "--listen", "127.0.0.1:0", "--upstream", &format!("http://{free}")];
    let server = wrapped(&["name", "server", "serve", &free]);
    let mut proxy = Session::spawn(&mut home.command(&[&flags[..], &server].concat()));
    let stderr = proxy.stderr();
    let address = std::iter::repeat_with(|| stderr.line())
        .find_map(|line| line.strip_prefix("mcp-hush: listening on http://").map(String::from))
        .unwrap();

    let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).to_string() + "\n";
    let head = format!("POST /mcp HTTP/1.1\r\nhost: {address}\r\ncontent-length: {}", body.len());
    let (mut client, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
    write!(client, "{head}\r\ncontent-type: application/json\r\nconnection: close\r\n\r\n{body}")
        .unwrap();
    client.read_to_string(&mut reply).unwrap();
    assert!(reply.contains("refused [REDACTED:") && !reply.contains(&token()), "{reply}");

    assert!(is_alive(&home, "server"));
    proxy.process.kill().unwrap();
    wait_for(|| !is_alive(&home, "server"));
}
