//! The sidecar's streams. `cat` serves as a server that says whatever the client does.

use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use serde_json::{Value, json};

use crate::rig::{Home, Outcome, log, token};
use crate::session::{Lines, Session};

const DONE: &str = r#"{"result": {"z":1.10,"to":"ada@example.org"}, "jsonrpc":"2.0","id":1}"#;

#[test]
fn each_channel_gets_its_treatment() {
    let home = Home::new();
    home.write(
        "out",
        format!("{}\nbanner bo@example.org\n{DONE}", log(json!("ada@example.org")).trim_end()),
    );
    let mut command = home.command(&[
        "--",
        "sh",
        "-c",
        "echo \"key $FEED_KEY $0\" >&2; cat out; exit 42",
        "walnutlantern",
    ]);
    command.args(["--token", "walnutlantern"]).env("FEED_KEY", token());
    let outcome = Outcome::of(&mut command, "").exits(42);
    assert_eq!(outcome.stdout, format!("{}\n{DONE}", log(json!("[REDACTED:email]")).trim_end()));
    let mut stderr: Vec<&str> = outcome.stderr.lines().collect();
    stderr.sort_unstable();
    assert_eq!(
        stderr,
        ["banner [REDACTED:email]", "key [REDACTED:known_value] [REDACTED:known_value]"]
    );
}

#[test]
fn the_clients_bytes_reach_the_server_unchanged() {
    let (home, sent) = (Home::new(), b"{ \"id\":1e0,\"method\":\"x\"}\r\n\n\xff no frame\nlast");
    Outcome::of(&mut home.command(&["--", "sh", "-c", "cat > got"]), sent).exits(0);
    assert_eq!(std::fs::read(home.path("got")).unwrap(), sent);
}

#[test]
fn a_secret_from_a_request_is_masked_on_stderr() {
    let home = Home::new();
    let mut session = Session::start(&home, &[], "read call; echo tried walnutlantern >&2");
    session.send(r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"arguments":{"password":"walnutlantern"}}}"#);
    assert_eq!(session.stderr().line(), "tried [REDACTED:known_value]");
}

#[test]
fn answers_and_notices_arrive_while_the_server_is_silent() {
    let home = Home::new();
    home.write("p.yaml", "rate: {logs: {per_second: 0.01, burst: 1}}");
    let mut session = Session::start(&home, &["--policy", "p.yaml"], "cat");
    let stdout = session.stdout();
    let next = || serde_json::from_str::<Value>(&stdout.line()).unwrap();
    session
        .send(r#"{"jsonrpc":"2.0","id":7,"method":"logging/setLevel","params":{"level":"loud"}}"#);
    assert_eq!(next()["error"]["code"], -32602);
    session.send(&[log(json!(1)).trim_end(); 3].join("\n"));
    assert_eq!(next()["params"]["data"], 1);
    assert_eq!(next()["params"]["data"]["count"], 2);
}

#[test]
fn sockets_serve_as_well_as_pipes_even_if_they_do_not_block() {
    let ((mut to_sidecar, stdin), (from_sidecar, stdout)) =
        (UnixStream::pair().unwrap(), UnixStream::pair().unwrap());
    stdin.set_nonblocking(true).unwrap();
    stdout.set_nonblocking(true).unwrap();
    let home = Home::new();
    let sidecar = home
        .command(&["--", "cat"])
        .stdin(OwnedFd::from(stdin))
        .stdout(OwnedFd::from(stdout))
        .spawn();
    let large = json!({"jsonrpc": "2.0", "id": 1, "result": "elm ".repeat(500_000)}).to_string();
    writeln!(to_sidecar, "{large}").unwrap();
    drop(to_sidecar);
    assert!(Lines::of(from_sidecar).line() == large);
    assert!(sidecar.unwrap().wait().unwrap().success());
}

#[test]
fn an_unread_stderr_stalls_nothing_and_its_losses_are_counted() {
    let home = Home::new();
    let script =
        format!("yes \"$(printf %0999d 0 | tr 0 .)\" | head -n 4000; echo '{DONE}'; read end");
    let mut session = Session::start(&home, &[], &script);
    assert_eq!(session.stdout().line(), DONE);
    let (stderr, mut lines) = (session.stderr(), 0);
    while lines < 4000 {
        let line = stderr.line();
        lines += line
            .strip_prefix("mcp-hush: ")
            .map_or(1, |rest| rest.split(' ').next().unwrap().parse().unwrap());
    }
    assert_eq!(lines, 4000);
}

#[test]
fn stray_text_is_never_put_inside_a_line_of_stderr() {
    let home = Home::new();
    let script = format!(
        "printf 'Continue? ' >&2; read go; echo stray; echo '{DONE}'; read go; echo yes >&2"
    );
    let mut session = Session::start(&home, &[], &script);
    let mut prompt = [0; 10];
    std::io::Read::read_exact(session.process.stderr.as_mut().unwrap(), &mut prompt).unwrap();
    assert_eq!(&prompt, b"Continue? ");
    session.send("{}");
    session.stdout().line();
    session.send("{}");
    let stderr = session.stderr();
    assert_eq!([stderr.line(), stderr.line()], ["yes", "stray"]);
}

#[test]
fn a_server_that_dies_inside_a_frame_leaks_none_of_it() {
    let home = Home::new();
    home.write("out", &log(json!(format!("{} and more", token())))[..100]);
    let outcome = home
        .run(&["--", "sh", "-c", "cat out; kill -9 $$"])
        .exits(128 + 9)
        .never_says(&token()[4..10]);
    assert_eq!(outcome.says("no whole JSON-RPC message").stdout, "");
}

#[test]
fn a_line_past_the_limit_ends_the_connection_from_either_side() {
    let home = Home::new();
    home.write("p.yaml", "limits: {frame_bytes: 1000}");
    let run = |script: &str, input: &str| {
        Outcome::of(&mut home.command(&["--policy", "p.yaml", "--", "sh", "-c", script]), input)
            .exits(1)
            .says("limits.frame_bytes")
    };
    assert_eq!(run(&format!("echo '{DONE}'; exec cat /dev/zero"), "").stdout, format!("{DONE}\n"));
    assert_eq!(run("cat", &"x".repeat(1001)).stdout, "");
}

#[test]
fn a_bad_policy_or_command_starts_nothing() {
    let home = Home::new();
    home.write("p.yaml", "version: 1\nmaks: {}");
    home.run(&["--policy", "p.yaml", "--", "touch", "started"])
        .exits(2)
        .says("p.yaml:2: unknown field `maks`");
    assert!(!home.path("started").exists());
    home.run(&["--", "no-such-server --token walnutlantern"])
        .exits(127)
        .says("no-such-server")
        .never_says("walnut");
    home.run(&["--", "./p.yaml"]).exits(126);
}

#[test]
fn the_hash_key_is_withheld_from_the_server() {
    let home = Home::new();
    home.write("p.yaml", "mask: {hash_key: {env: HUSH_KEY}}");
    let mut command = home.command(&[
        "--policy",
        "p.yaml",
        "--",
        "sh",
        "-c",
        "echo ${HUSH_KEY-unset} $OTHER >&2",
    ]);
    assert_eq!(
        Outcome::of(command.env("HUSH_KEY", "k").env("OTHER", "kept"), "").stderr,
        "unset kept\n"
    );
}

#[test]
fn a_changed_policy_is_taken_up_unless_it_is_bad_empty_or_missing() {
    let home = Home::new();
    home.write("base.yaml", "version: 1");
    home.write("p.yaml", "extends: base.yaml");
    let mut session = Session::start(&home, &["--policy", "p.yaml"], "cat");
    let (stdout, stderr) = (session.stdout(), session.stderr());
    let mut is_masked = || {
        session.send(&log(json!("EMP-1")));
        stdout.line().contains("[REDACTED:staff]")
    };
    assert!(!is_masked());
    home.write("base.yaml", "mask: {custom: [{id: staff, pattern: 'EMP-\\d'}]}");
    assert_eq!(stderr.line(), "mcp-hush: the policy was reloaded");
    assert!(is_masked());
    for (text, cause) in [
        (Some("mask: {custom: [{id: st"), "base.yaml:"),
        (Some("# staff\n"), "is empty"),
        (None, "can't read"),
    ] {
        match text {
            Some(text) => home.write("base.yaml", text),
            None => std::fs::remove_file(home.path("base.yaml")).unwrap(),
        }
        let complaint = stderr.line();
        assert!(
            complaint.contains(cause) && complaint.ends_with("the last good policy stays"),
            "{complaint}"
        );
        assert!(is_masked());
    }
}
