//! Who ends when the client, the sidecar or the server does, and who doesn't.

use std::io;
use std::thread;
use std::time::Duration;

use crate::puppet::{self, PUPPET, is_alive, wrapped};
use crate::rig::{HUSH, Home, Outcome, wait_for};
use crate::session::Session;

tests! {
    a_client_that_closes_its_pipes_takes_the_server_with_it_quietly,
    a_killed_client_takes_the_server_with_it_though_its_pipes_are_held,
    a_killed_sidecar_takes_the_server_with_it,
    a_killed_verify_takes_the_server_with_it,
    a_browser_outlives_a_server_that_exits,
    a_command_whose_reader_has_left_does_not_complain,
}

/// A server that opens a browser, and that nothing but a signal ends.
const STUBBORN: &[&str] = &["browse", "name", "server", "ready", "chatter"];

#[track_caller]
fn only_the_browser_is_left(home: &Home) {
    wait_for(|| !is_alive(home, "server"));
    // Whatever ended the server would have reached the browser by now.
    thread::sleep(Duration::from_millis(300));
    assert!(is_alive(home, "browser"));
    home.write("stop", "");
    wait_for(|| !is_alive(home, "browser"));
}

fn a_client_that_closes_its_pipes_takes_the_server_with_it_quietly() {
    let home = Home::new();
    let mut session = puppet::start(&mut home.command(&wrapped(STUBBORN)));
    assert!(is_alive(&home, "server"));
    (session.stdin, session.process.stdout) = (None, None);
    assert_eq!(session.status(), Some(if cfg!(windows) { 1 } else { 128 + 15 }));
    only_the_browser_is_left(&home);
    session.stderr().ends();
}

fn a_killed_client_takes_the_server_with_it_though_its_pipes_are_held() {
    let home = Home::new();
    let steps = [&[PUPPET, "launch", HUSH], &wrapped(STUBBORN)[..]].concat();
    let mut client = puppet::start(&mut home.program(puppet::program(), &steps));
    assert!(is_alive(&home, "server"));
    client.process.kill().unwrap();
    only_the_browser_is_left(&home);
    client.stderr().ends();
}

fn a_killed_sidecar_takes_the_server_with_it() {
    let home = Home::new();
    let mut session = puppet::start(&mut home.command(&wrapped(STUBBORN)));
    assert!(is_alive(&home, "server"));
    session.process.kill().unwrap();
    only_the_browser_is_left(&home);
}

fn a_killed_verify_takes_the_server_with_it() {
    let home = Home::new();
    let args = [&["verify"], &wrapped(&["read", "name", "server", "idle"])[..]].concat();
    let mut verify = Session::spawn(&mut home.command(&args));
    wait_for(|| is_alive(&home, "server"));
    verify.process.kill().unwrap();
    wait_for(|| !is_alive(&home, "server"));
}

fn a_browser_outlives_a_server_that_exits() {
    let home = Home::new();
    let mut session = puppet::start(&mut home.command(&wrapped(&["browse", "ready"])));
    assert_eq!(session.status(), Some(0));
    only_the_browser_is_left(&home);
}

fn a_command_whose_reader_has_left_does_not_complain() {
    for command in ["filter", "schema", "demo"] {
        let (_, closed) = io::pipe().unwrap();
        let outcome = Outcome::of(Home::new().command(&[command]).stdout(closed), "a line\n");
        assert_eq!(outcome.stderr, "", "{command}");
    }
}
