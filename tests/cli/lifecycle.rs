//! Every way in which the client, the server and the sidecar can end.

use rustix::process::Signal;

use crate::rig::{Home, wait_for};
use crate::session::Session;

const DONE: &str = r#"{"jsonrpc":"2.0","id":1,"result":{}}"#;
/// Waits for ever, and lets the shell run its traps meanwhile.
const IDLE: &str = "while :; do sleep 0.05; done";

#[test]
fn signals_reach_the_server_and_its_last_words_the_client() {
    let home = Home::new();
    for (signal, name) in [(Signal::TERM, "TERM"), (Signal::HUP, "HUP"), (Signal::USR1, "USR1")] {
        let script = format!("trap 'printf {name} >&2; exit 5' {name}; echo '{DONE}'; {IDLE}");
        let mut session = Session::start(&home, &[], &script);
        session.stdout().line();
        session.signal(signal);
        assert_eq!((session.stderr().line(), session.status()), (name.into(), Some(5)));
    }
}

#[test]
fn a_server_may_answer_after_the_end_of_its_input() {
    let home = Home::new();
    let mut session = Session::start(&home, &[], &format!("cat; sleep 2.6; echo '{DONE}'"));
    session.stdin = None;
    assert_eq!((session.stdout().line(), session.status()), (DONE.into(), Some(0)));
}

#[test]
fn a_stubborn_server_does_not_outlive_its_client() {
    let home = Home::new();
    let mut session = Session::start(&home, &[], &format!("trap 'echo asked >&2' TERM; {IDLE}"));
    (session.stdin, session.process.stdout) = (None, None);
    assert_eq!((session.stderr().line(), session.status()), ("asked".into(), Some(128 + 9)));
}

#[test]
fn a_grandchild_that_holds_the_pipes_is_not_waited_for() {
    let home = Home::new();
    for grandchild in ["cat <&3", "yes '' >&2"] {
        let mut session =
            Session::start(&home, &[], &format!("exec 3<&0; {grandchild} & echo '{DONE}'; exit 6"));
        assert_eq!((session.stdout().line(), session.status()), (DONE.into(), Some(6)));
    }
}

#[test]
fn a_slow_client_gets_all_that_an_exited_server_wrote() {
    let home = Home::new();
    let mut session =
        Session::start(&home, &[], &format!("yes '{DONE}' | head -n 2500; touch exited"));
    wait_for(|| home.path("exited").exists());
    let stdout = session.stdout();
    (0..2500).for_each(|_| assert_eq!(stdout.line(), DONE));
    stdout.ends();
}

#[test]
fn a_server_that_closes_its_stdout_looks_the_same_wrapped() {
    let home = Home::new();
    let mut session = Session::start(&home, &[], "exec >&-; read go; exit 3");
    session.stdout().ends();
    session.send("{}");
    assert_eq!(session.status(), Some(3));
}

#[test]
fn a_server_that_is_slow_to_obey_a_signal_still_has_its_last_frames_delivered() {
    let home = Home::new();
    let last = "sleep 2.2; head -n 2000 frames; touch exited; exit 5";
    home.write("frames", format!("{DONE}\n").repeat(2000));
    let mut session =
        Session::start(&home, &[], &format!("trap '{last}' TERM; echo ready >&2; {IDLE}"));
    let stderr = session.stderr();
    stderr.line();
    session.signal(Signal::TERM);
    wait_for(|| home.path("exited").exists());
    std::thread::sleep(std::time::Duration::from_millis(300));
    let stdout = session.stdout();
    (0..2000).for_each(|_| assert_eq!(stdout.line(), DONE));
    assert_eq!(session.status(), Some(5));
}

#[test]
#[cfg(target_os = "linux")]
fn frames_that_a_full_disk_loses_are_reported() {
    let home = Home::new();
    let mut command = home.command(&["--", "echo", DONE]);
    command.stdout(std::fs::File::create("/dev/full").unwrap());
    crate::rig::Outcome::of(&mut command, "").exits(1).says("can't write to stdout");
}
