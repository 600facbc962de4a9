//! A running proxy, and the messages that tests send through it.

use std::fs::File;
use std::ops::{Deref, DerefMut};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::rig::{Home, log, wait_for};
use crate::session::Session;
use crate::wire::{Port, Wire};

pub(crate) const POST: &str =
    "POST /mcp HTTP/1.1\nhost: localhost\naccept: application/json, text/event-stream";
pub(crate) const JSON: &str = "HTTP/1.1 200 OK\ncontent-type: application/json\nconnection: close";
pub(crate) const RESULT: &str = r#"{"jsonrpc":"2.0","id":1,"result":{"for":"ada@example.org"}}"#;
/// A secret that only its name in a request gives away.
pub(crate) const SECRET: &str = "plum-orchard-77";

pub(crate) fn call(arguments: Value) -> String {
    let params = json!({"name": "work", "arguments": arguments});
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string()
}

pub(crate) fn log_event(text: &str) -> String {
    format!("data: {}\n", log(text.into()))
}

/// Its stdout and stderr are the files of those names in its home.
pub(crate) struct Proxy {
    pub(crate) home: Home,
    session: Session,
}

impl Proxy {
    pub(crate) fn command(home: &Home, upstream: &str, more: &[&str]) -> Command {
        home.command(
            &[&["proxy", "--listen", "127.0.0.1:0", "--upstream", upstream], more].concat(),
        )
    }

    pub(crate) fn spawn(home: Home, command: &mut Command) -> Self {
        let [stdout, stderr] =
            ["stdout", "stderr"].map(|name| File::create(home.path(name)).unwrap());
        let process = command.stdin(Stdio::piped()).stdout(stdout).stderr(stderr).spawn().unwrap();
        Self { home, session: Session::of(process) }
    }

    pub(crate) fn start(upstream: &str, policy: &str, more: &[&str]) -> Self {
        let home = Home::new();
        home.write("policy.yaml", format!("version: 1\n{policy}"));
        let mut command =
            Self::command(&home, upstream, &[&["--policy", "policy.yaml"], more].concat());
        Self::spawn(home, &mut command)
    }

    /// Waits for a whole line of stderr with this text, and returns the rest of it.
    #[track_caller]
    pub(crate) fn says(&self, text: &str) -> String {
        let rest =
            || Some(self.home.read("stderr").split_once(text)?.1.split_once('\n')?.0.to_owned());
        wait_for(|| rest().is_some());
        rest().unwrap()
    }

    pub(crate) fn port(&self) -> u16 {
        self.says("mcp-hush: listening on http://127.0.0.1:").parse().unwrap()
    }

    pub(crate) fn send(&self, head: &str, body: &str) -> Wire {
        let mut client = Wire::connect(self.port());
        client.message(head, body);
        client
    }
}

impl Deref for Proxy {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl DerefMut for Proxy {
    fn deref_mut(&mut self) -> &mut Session {
        &mut self.session
    }
}

/// A proxy, and the upstream that the test plays behind it.
pub(crate) struct Link {
    pub(crate) proxy: Proxy,
    pub(crate) upstream: Port,
}

impl Link {
    pub(crate) fn new(policy: &str) -> Self {
        Self::with(policy, &[])
    }

    pub(crate) fn with(policy: &str, more: &[&str]) -> Self {
        let upstream = Port::open(0);
        let proxy = Proxy::start(&upstream.url(), policy, more);
        proxy.port();
        if more.contains(&"--") {
            // The proxy has looked whether the port is open.
            upstream.accept().ends();
        }
        Self { proxy, upstream }
    }

    /// Sends a request that the upstream reads. Returns the client's end and the upstream's.
    pub(crate) fn ask(&self, head: &str, body: &str) -> (Wire, Wire) {
        let (client, mut server) = (self.proxy.send(head, body), self.upstream.accept());
        assert_eq!(server.read().1, body);
        (client, server)
    }

    /// The same, with an event stream begun in reply.
    pub(crate) fn stream(&self, head: &str, body: &str) -> (Wire, Wire) {
        let (mut client, mut server) = self.ask(head, body);
        server.begin_events();
        assert_eq!(client.head().status(), 200);
        (client, server)
    }

    #[track_caller]
    pub(crate) fn still_works(&self) {
        let (mut client, mut server) = self.ask(POST, &call(json!({})));
        server.message(JSON, RESULT);
        assert_eq!(client.read().1, RESULT);
    }
}
