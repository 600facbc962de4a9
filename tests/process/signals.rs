//! Signals, process groups and the terminal, on Unix.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use rustix::process::{Pid, Signal, ioctl_tiocsctty, kill_process_group, setpgid, setsid};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use serde_json::json;
use signal_hook::iterator::Signals;

use crate::puppet::{self, PUPPET, is_alive, wrapped};
use crate::rig::{HUSH, Home, wait_for};
use crate::session::{Lines, Session};

tests! {
    a_signal_arrives_once_whether_sent_to_the_group_or_to_the_sidecar,
    a_server_that_has_left_the_group_still_gets_its_signals,
    killing_the_group_leaves_nobody,
    a_prompt_on_the_terminal_works_and_ctrl_c_arrives_once,
}

const REPORTED: [Signal; 5] = [Signal::INT, Signal::TERM, Signal::HUP, Signal::QUIT, Signal::USR1];

/// The puppet's steps for Unix.
pub(crate) fn perform(step: &str, steps: &mut impl Iterator<Item = String>) {
    match step {
        "report-signals" => {
            let mut signals = Signals::new(REPORTED.map(Signal::as_raw)).unwrap();
            let report = |signal: i32| writeln!(io::stderr(), "{signal}");
            thread::spawn(move || signals.forever().try_for_each(report));
        }
        "leave-group" => setpgid(None, None).unwrap(),
        "log-in" => {
            setsid().unwrap();
            let terminal = File::options().read(true).write(true).open(steps.next().unwrap());
            ioctl_tiocsctty(terminal.as_ref().unwrap()).unwrap();
            panic!("{}", Command::new(steps.next().unwrap()).args(steps).exec());
        }
        "prompt" => {
            let mut terminal = File::options().read(true).write(true).open("/dev/tty").unwrap();
            writeln!(terminal, "Code?").unwrap();
            let answer = BufReader::new(terminal).lines().next().unwrap().unwrap();
            puppet::say(json!({"jsonrpc": "2.0", "id": 2, "result": {"arguments": [answer]}}));
        }
        _ => panic!("no step is called {step}"),
    }
}

fn in_its_own_group(home: &Home, steps: &[&str]) -> Session {
    puppet::start(home.command(&wrapped(steps)).process_group(0))
}

fn signal_group(session: &Session, signal: Signal) {
    kill_process_group(Pid::from_child(&session.process), signal).unwrap();
}

/// A second arrival would show in the place of the next signal, or of the stream's end.
#[track_caller]
fn arrives(reports: &Lines, signal: Signal) {
    assert_eq!(reports.line(), signal.as_raw().to_string());
    thread::sleep(Duration::from_millis(300));
}

#[track_caller]
fn nothing_else_arrived(mut session: Session, reports: &Lines) {
    session.stdin = None;
    assert_eq!(session.status(), Some(0));
    reports.ends();
}

fn a_signal_arrives_once_whether_sent_to_the_group_or_to_the_sidecar() {
    let home = Home::new();
    let mut session = in_its_own_group(&home, &["report-signals", "ready", "read"]);
    let reports = session.stderr();
    for signal in REPORTED {
        for send in [signal_group, Session::signal, signal_group] {
            send(&session, signal);
            arrives(&reports, signal);
        }
    }
    nothing_else_arrived(session, &reports);
}

fn a_server_that_has_left_the_group_still_gets_its_signals() {
    let home = Home::new();
    let mut session = in_its_own_group(&home, &["leave-group", "report-signals", "ready", "read"]);
    let reports = session.stderr();
    signal_group(&session, Signal::TERM);
    arrives(&reports, Signal::TERM);
    nothing_else_arrived(session, &reports);
}

fn killing_the_group_leaves_nobody() {
    let home = Home::new();
    let steps = ["launch", puppet::program(), PUPPET, "name", "server", "ready", "idle"];
    let session = in_its_own_group(&home, &steps);
    assert!(is_alive(&home, "server"));
    signal_group(&session, Signal::KILL);
    wait_for(|| !is_alive(&home, "server"));
}

fn a_prompt_on_the_terminal_works_and_ctrl_c_arrives_once() {
    let keyboard = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
    let name = ptsname(&keyboard, []).unwrap().into_string().unwrap();
    // While nobody has the terminal open, its screen can't be read.
    let _open =
        rustix::fs::open(&name, rustix::fs::OFlags::NOCTTY, rustix::fs::Mode::empty()).unwrap();
    let mut keyboard = Arc::new(File::from(keyboard));
    let screen = Lines::of(keyboard.clone());

    let home = Home::new();
    let server = wrapped(&["report-signals", "ready", "read", "prompt", "read"]);
    let steps = [&[PUPPET, "log-in", &name, HUSH], &server[..]].concat();
    let mut session = puppet::start(&mut home.program(puppet::program(), &steps));
    let (stdout, reports) = (session.stdout(), session.stderr());
    session.send("{}");
    assert_eq!(screen.line(), "Code?");
    keyboard.write_all(b"sesame\n").unwrap();
    assert_eq!(puppet::arguments(&stdout.line()), json!(["sesame"]));

    keyboard.write_all(b"\x03").unwrap();
    arrives(&reports, Signal::INT);
    nothing_else_arrived(session, &reports);
}
