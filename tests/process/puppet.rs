//! A program that does what its arguments say, one step after the other.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{self, Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, thread};

use serde_json::{Value, json};

use crate::rig::{Home, token, wait_for};
use crate::session::Session;

/// The first argument, which tells this executable to be the puppet.
pub(crate) const PUPPET: &str = "puppet";
pub(crate) const READY: &str = r#"{"jsonrpc":"2.0","id":1,"result":{}}"#;

pub(crate) fn program() -> &'static str {
    static OWN: LazyLock<String> =
        LazyLock::new(|| env::current_exe().unwrap().to_str().unwrap().into());
    &OWN
}

/// The sidecar's arguments for a puppet with these steps.
pub(crate) fn wrapped<'a>(steps: &[&'a str]) -> Vec<&'a str> {
    [&["--", program(), PUPPET], steps].concat()
}

/// Starts a command whose server has the step `ready`, and waits for that.
pub(crate) fn start(command: &mut Command) -> Session {
    let mut session = Session::spawn(command);
    let mut line = String::new();
    BufReader::new(session.process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line.trim_end(), READY);
    session
}

/// Whether the puppet that took the step `name NAME` is running.
pub(crate) fn is_alive(home: &Home, name: &str) -> bool {
    File::open(home.path(name)).is_ok_and(|file| file.try_lock().is_err())
}

/// The arguments that the step `arguments` has reported.
pub(crate) fn arguments(stdout: &str) -> Value {
    serde_json::from_str::<Value>(stdout).expect(stdout)["result"]["arguments"].take()
}

pub(crate) fn perform_if_asked() {
    let mut steps = env::args().skip(1);
    if steps.next().is_none_or(|first| first != PUPPET) {
        return;
    }
    let mut locks = Vec::new();
    while let Some(step) = steps.next() {
        match step.as_str() {
            "ready" => say(READY),
            "arguments" => {
                let arguments: Vec<String> = steps.by_ref().collect();
                say(json!({"jsonrpc": "2.0", "id": 1, "result": {"arguments": arguments}}));
            }
            "echo" => io::stdin().lines().map_while(Result::ok).for_each(say),
            "read" => drop(io::stdin().lines().next()),
            "exit" => process::exit(steps.next().unwrap().parse().unwrap()),
            "name" => {
                locks.push(File::create(steps.next().unwrap()).unwrap());
                locks.last().unwrap().lock().unwrap();
            }
            "idle" => until_stopped(|| {}),
            "chatter" => until_stopped(|| say(r#"{"jsonrpc":"2.0","method":"ping","id":2}"#)),
            "launch" => {
                let status = Command::new(steps.next().unwrap()).args(&mut steps).status().unwrap();
                process::exit(status.code().unwrap());
            }
            "browse" => browse(),
            "serve" => serve(&steps.next().unwrap()),
            #[cfg(unix)]
            _ => crate::signals::perform(&step, &mut steps),
            #[cfg(not(unix))]
            _ => panic!("no step is called {step}"),
        }
    }
    process::exit(0)
}

/// A puppet is stubborn, and doesn't mind if nobody listens.
pub(crate) fn say(line: impl std::fmt::Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// A failed test leaves nothing behind for longer than a minute.
fn until_stopped(act: impl Fn()) {
    for _ in 0..1200 {
        if fs::exists("stop").unwrap_or(true) {
            break;
        }
        act();
        thread::sleep(Duration::from_millis(50));
    }
}

/// Opens a stand-in for a browser: a puppet named `browser`, which on Windows has no console.
#[expect(clippy::zombie_processes, reason = "a browser is left to itself")]
fn browse() {
    let mut browser = program().into();
    if cfg!(windows) {
        let mut image = fs::read(program()).unwrap();
        let header = image.windows(4).position(|bytes| bytes == b"PE\0\0").unwrap();
        // The subsystem: 3 is the console, 2 is the graphical one.
        assert_eq!(std::mem::replace(&mut image[header + 92], 2), 3);
        browser = env::current_dir().unwrap().join("browser.exe");
        fs::write(&browser, image).unwrap();
    }
    let mut command = Command::new(browser);
    command.args([PUPPET, "name", "browser", "idle"]);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_for(|| fs::exists("browser").unwrap());
}

/// Answers every request over HTTP with an error that holds a token.
fn serve(address: &str) {
    let error = json!({"code": -32603, "message": format!("refused {}", token())});
    let body = json!({"jsonrpc": "2.0", "id": 1, "error": error}).to_string();
    for mut client in TcpListener::bind(address).unwrap().incoming().map(Result::unwrap) {
        // The request's body ends with a newline.
        if BufReader::new(&client).lines().map_while(Result::ok).any(|line| line.starts_with('{')) {
            let head = "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-type: application/json";
            write!(client, "{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
        }
    }
}
