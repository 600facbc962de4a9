//! The proxy with a server of its own. A shell script is the process, and the test answers for it.

use std::io::Write;

use rustix::process::Signal;
use serde_json::json;

use crate::ending::stop;
use crate::link::*;
use crate::rig::{Home, wait_for};
use crate::wire::Port;

const TRAPS: &str = "trap 'echo ended >&2; exit 7' TERM; trap 'echo reloaded >&2' HUP; echo up >&2
                     while :; do sleep 0.02; done";

fn running(script: &str) -> Link {
    Link::with("", &["--", "sh", "-c", script])
}

#[test]
fn its_console_is_cleaned_in_place_with_its_own_secrets_and_every_clients() {
    let own = "--api-key=walnut-grove-4412";
    let script = r#"while read -r line; do echo "out $line"; echo "err $line" >&2; done"#;
    let mut link = Link::with("", &["--", "sh", "-c", script, "server", own]);
    // One request is in flight, and the other was refused.
    let _pending = link.ask(POST, &call(json!({"password": SECRET})));
    let (mut client, mut server) = link.ask(&format!("{POST}\nx-api-key: cedar-hollow-9031"), "{}");
    server.message("HTTP/1.1 401 Unauthorized", "");
    client.head();

    let mut stdin = link.proxy.stdin.take().unwrap();
    writeln!(stdin, "walnut-grove-4412 and {SECRET} and cedar-hollow-9031").unwrap();
    let masked = ["[REDACTED:known_value]"; 3].join(" and ");
    assert_eq!(link.proxy.says("err "), masked);
    drop(stdin);
    assert_eq!(link.proxy.status(), Some(0));
    assert_eq!(link.proxy.home.read("stdout"), format!("out {masked}\n"));
}

#[test]
fn the_server_gets_sigterm_once_its_requests_have_finished_and_gives_its_status() {
    let mut link = running(TRAPS);
    link.proxy.says("up");
    let (mut client, mut server) = link.ask(POST, "{}");
    stop(&link.proxy);
    // Signals are handled in order, so the server would have ended by now.
    link.proxy.signal(Signal::HUP);
    link.proxy.says("reloaded");
    server.message(JSON, RESULT);
    assert_eq!(client.read().1, RESULT);
    assert_eq!(link.proxy.status(), Some(7));
    link.proxy.says("ended");
}

#[test]
fn sighup_is_the_servers_to_interpret() {
    let link = running(TRAPS);
    link.proxy.says("up");
    link.proxy.signal(Signal::HUP);
    link.proxy.says("reloaded");
    link.still_works();
}

#[test]
fn it_listens_only_once_the_server_does() {
    let number = Port::open(0).number();
    let proxy = Proxy::start(&format!("http://127.0.0.1:{number}"), "", &["--", "sh", "-c", TRAPS]);
    proxy.says("still waiting for the server");
    assert!(!proxy.home.read("stderr").contains("listening"));
    let link = Link { proxy, upstream: Port::open(number) };
    link.upstream.accept().ends();
    link.still_works();
}

#[test]
fn a_server_that_fails_to_start_gives_its_status_and_its_last_words() {
    let (home, url) = (Home::new(), Port::open(0).url());
    let run = |command: &[&str]| {
        home.run(&[&["proxy", "--listen", "0", "--upstream", &url, "--"], command].concat())
    };
    run(&["sh", "-c", "printf 'no db for ada@example.org' >&2; exit 3"])
        .exits(3)
        .says("no db for [REDACTED:email]");
    run(&["no-such-server"]).exits(127).says("can't start `no-such-server`");
}

#[test]
fn the_server_does_not_outlive_a_proxy_that_is_killed() {
    let link = running("echo pid $$ >&2; exec sleep 60");
    let pid = rustix::process::Pid::from_raw(link.proxy.says("pid ").parse().unwrap()).unwrap();
    link.proxy.signal(Signal::KILL);
    // Where nobody reaps orphans, it stays a zombie.
    let is_zombie =
        || std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|it| it.contains(") Z"));
    wait_for(|| rustix::process::test_kill_process(pid).is_err() || is_zombie());
}
