//! Plays both the client and the server around one connection.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use mcp_hush_core::{
    ClientVerdict, Connection, Engine, Outlet, Policy, Position, Sources, Verdict,
};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// A made-up value in the shape of a GitHub token, built here so that no scanner finds one.
pub(crate) fn token() -> String {
    ["gh", "p_", "w3Kd8Qm1Zx7Lr4Tv9N", "b2Hs6Yc0Jf5Pg8Ua1E"].concat()
}

pub(crate) fn prose(bytes: usize) -> String {
    "alder birch cedar damson elm fir gorse ".chars().cycle().take(bytes).collect()
}

#[track_caller]
pub(crate) fn assert_gone(secret: &str, output: impl ToString) {
    let output = output.to_string();
    let piece = (0..=secret.len() - 6).map(|at| &secret[at..at + 6]).find(|it| output.contains(it));
    assert_eq!(piece, None, "in {output}");
}

pub(crate) fn notification(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "method": method, "params": params})
}

pub(crate) fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": method, "params": params})
}

pub(crate) fn result(id: impl Into<Value>, result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "result": result})
}

pub(crate) fn error(id: impl Into<Value>, error: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "error": error})
}

pub(crate) fn log_at(level: &str, data: impl Into<Value>) -> Value {
    notification("notifications/message", json!({"level": level, "data": data.into()}))
}

pub(crate) fn log(data: impl Into<Value>) -> Value {
    log_at("info", data)
}

/// A log frame around `params` text that need not be valid.
pub(crate) fn raw_log(params: impl AsRef<[u8]>) -> Vec<u8> {
    [br#"{"jsonrpc":"2.0","method":"notifications/message","params":"#, params.as_ref(), b"}"]
        .concat()
}

pub(crate) fn call(id: impl Into<Value>, arguments: Value) -> Value {
    request(id, "tools/call", json!({"name": "work", "arguments": arguments}))
}

pub(crate) fn done(id: impl Into<Value>) -> Value {
    result(id, json!({"content": []}))
}

pub(crate) fn cancel(id: impl Into<Value>) -> Value {
    notification("notifications/cancelled", json!({"requestId": id.into()}))
}

/// A request of revision 2026-07-28.
pub(crate) fn modern(id: impl Into<Value>, method: &str, level: Option<&str>) -> Value {
    let mut meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28"});
    if let Some(level) = level {
        meta["io.modelcontextprotocol/logLevel"] = level.into();
    }
    request(id, method, json!({"_meta": meta}))
}

/// Files and variables that exist only in memory.
#[derive(Default)]
pub(crate) struct Disk(HashMap<PathBuf, Vec<u8>>);

impl Disk {
    pub(crate) fn with(mut self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.0.insert(name.into(), content.as_ref().into());
        self
    }
}

impl Sources for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(&self.identity(path)).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let mut plain = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                plain.pop();
            } else {
                plain.push(part);
            }
        }
        plain
    }

    fn variable(&self, name: &str) -> Option<Vec<u8>> {
        self.read(format!("${name}").as_ref()).ok()
    }
}

pub(crate) struct Link {
    pub(crate) engine: Engine,
    pub(crate) connection: Connection,
    pub(crate) outlet: Outlet,
    pub(crate) now: Instant,
    events: Arc<Mutex<Vec<String>>>,
}

impl Link {
    pub(crate) fn new(policy: &str) -> Self {
        Self::at(Position::Intercepting, policy)
    }

    pub(crate) fn at(position: Position, policy: &str) -> Self {
        Self::of(
            position,
            Policy::from_yaml(policy, &Disk::default().with("$KEY", "Jefe")).unwrap(),
        )
    }

    pub(crate) fn of(position: Position, policy: Policy) -> Self {
        let (mut engine, events) = (Engine::new(policy), Arc::<Mutex<Vec<String>>>::default());
        let seen = events.clone();
        engine.on_event(move |event| seen.lock().unwrap().push(event.to_string()));
        let (connection, outlet) = (Connection::new(position), Outlet::default());
        Self { engine, connection, outlet, now: Instant::now(), events }
    }

    /// Sends a frame from the client, and returns mcp-hush's own answer if it gave one.
    pub(crate) fn ask(&mut self, frame: Value) -> Option<Value> {
        let receipt = self.connection.client_frame(
            &self.engine,
            &mut self.outlet,
            frame.to_string().as_bytes(),
        );
        (receipt == ClientVerdict::Answered).then(|| self.own_frames().remove(0))
    }

    pub(crate) fn verdict(&mut self, line: impl AsRef<[u8]>) -> Verdict {
        self.connection.server_frame(&self.engine, &mut self.outlet, line.as_ref(), self.now)
    }

    /// What the client gets of one line, without mcp-hush's own frames.
    pub(crate) fn line(&mut self, line: impl AsRef<[u8]>) -> Option<Vec<u8>> {
        match self.verdict(&line) {
            Verdict::Forward => Some(line.as_ref().into()),
            Verdict::Replace(new) => Some(new),
            Verdict::Drop(_) => None,
        }
    }

    pub(crate) fn text(&mut self, line: impl AsRef<[u8]>) -> String {
        String::from_utf8(self.line(line).unwrap()).unwrap()
    }

    /// All that the client gets when the server sends these.
    pub(crate) fn emit(&mut self, frames: impl IntoIterator<Item = Value>) -> Vec<Value> {
        let mut received = Vec::new();
        for frame in frames {
            let line = self.line(frame.to_string());
            received.extend(self.own_frames());
            received.extend(line.map(|line| serde_json::from_slice::<Value>(&line).unwrap()));
        }
        received
    }

    /// The `data` of each log that the client gets.
    pub(crate) fn data(&mut self, frames: impl IntoIterator<Item = Value>) -> Vec<Value> {
        self.emit(frames).iter().filter_map(|frame| frame["params"].get("data").cloned()).collect()
    }

    pub(crate) fn cleaned(&mut self, data: impl Into<Value>) -> Value {
        self.data([log(data)]).remove(0)
    }

    /// Lets time pass, and returns the frames that mcp-hush sends then.
    pub(crate) fn wait(&mut self, milliseconds: u64) -> Vec<Value> {
        self.now += Duration::from_millis(milliseconds);
        self.connection.tick(&self.engine, &mut self.outlet, self.now);
        self.own_frames()
    }

    pub(crate) fn own_frames(&mut self) -> Vec<Value> {
        let frames = String::from_utf8(std::mem::take(self.outlet.frames())).unwrap();
        frames.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Returns the capabilities that the client is told.
    pub(crate) fn initialize(&mut self, capabilities: Value) -> Value {
        self.ask(request("init", "initialize", json!({"protocolVersion": "2025-11-25"})));
        self.emit([result("init", json!({"capabilities": capabilities}))])[0]["result"]["capabilities"].take()
    }

    pub(crate) fn stderr(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(self.outlet.stderr())).into()
    }

    pub(crate) fn events(&self) -> Vec<String> {
        std::mem::take(&mut self.events.lock().unwrap())
    }
}
