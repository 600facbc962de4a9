//! The conversation that `verify` holds with a server.

use std::process::Command;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use mcp_hush_core::Level;
use serde_json::{Value, json};

use super::calls::Call;
use super::observed::{Observed, Observer};
use super::server::{Line, Server};
use crate::guard::launch;
use crate::guard::shutdown::GRACE;

const INITIALIZE_REVISION: &str = "2025-11-25";
/// Has no `initialize`: each request carries the revision and the log level.
const STATELESS_REVISION: &str = "2026-07-28";
/// The levels at which filtering is tried, after `debug` has shown what there is to filter.
pub(super) const FILTER_LEVELS: [Level; 2] = [Level::Warning, Level::Emergency];
/// JSON-RPC's code.
const METHOD_NOT_FOUND: i64 = -32601;
/// Logs often trail the response that they belong to.
const SETTLE: Duration = Duration::from_millis(200);

struct Client {
    server: Server,
    observer: Observer,
    timeout: Duration,
    last_id: u64,
    stateless: bool,
    /// The level that stateless requests ask for.
    level: &'static str,
}

/// Runs the server once, and notes how it logs.
pub(super) fn probe(
    command: Command,
    observer: Observer,
    calls: &[Call],
    timeout: Duration,
) -> Result<Observed> {
    let program = command.get_program().to_owned();
    let server = Server::start(command).map_err(|it| anyhow!(launch::failure(&program, &it)))?;
    let level = Level::Debug.name();
    let mut client = Client { server, observer, timeout, last_id: 0, stateless: false, level };

    let capabilities = client.initialize()?;
    client.observer.seen.declares_logging = capabilities.get("logging").is_some();
    client.set_level(Level::Debug)?;
    for feature in ["tools", "resources", "prompts"] {
        if capabilities.get(feature).is_some() {
            client.request(&format!("{feature}/list"), json!({}))?;
        }
    }
    client.call(calls)?;
    for call in calls {
        client.call(&call.variants())?;
    }
    client.listen(SETTLE);
    for level in FILTER_LEVELS {
        client.set_level(level)?;
        client.call(calls)?;
        client.listen(SETTLE);
    }

    client.observer.level = None;
    let reply = client.ask_for_level("loudest")?;
    client.observer.seen.invalid_level_error = reply["error"]["code"].as_i64();
    client.server.close_input();
    client.listen(GRACE);
    Ok(client.observer.finish())
}

impl Client {
    /// Gives the server's capabilities.
    fn initialize(&mut self) -> Result<Value> {
        let me = json!({"name": "mcp-hush verify", "version": env!("CARGO_PKG_VERSION")});
        let params =
            json!({"protocolVersion": INITIALIZE_REVISION, "capabilities": {}, "clientInfo": me});
        let mut reply = self.request("initialize", params)?;
        if reply.get("result").is_some() {
            self.send(json!({"method": "notifications/initialized"}));
        } else {
            self.stateless = true;
            reply = self.request("server/discover", json!({}))?;
        }
        let capabilities = reply.pointer("/result/capabilities");
        capabilities.cloned().context("the server refused both `initialize` and `server/discover`")
    }

    fn set_level(&mut self, level: Level) -> Result<()> {
        let reply = self.ask_for_level(level.name())?;
        self.observer.seen.refused_a_level |= reply.get("error").is_some();
        self.observer.level = Some(level);
        Ok(())
    }

    fn ask_for_level(&mut self, level: &'static str) -> Result<Value> {
        self.level = level;
        if self.stateless {
            self.request("server/discover", json!({}))
        } else {
            self.request("logging/setLevel", json!({"level": level}))
        }
    }

    fn call(&mut self, calls: &[Call]) -> Result<()> {
        for Call { tool, arguments } in calls {
            let meta = json!({"progressToken": self.last_id + 1});
            let params = json!({"name": tool, "arguments": arguments, "_meta": meta});
            let reply = self.request("tools/call", params)?;
            ensure!(reply["error"]["code"] != METHOD_NOT_FOUND, "the server has no tools to call");
        }
        Ok(())
    }

    fn request(&mut self, method: &str, mut params: Value) -> Result<Value> {
        if self.stateless {
            let meta = &mut params["_meta"];
            meta["io.modelcontextprotocol/protocolVersion"] = STATELESS_REVISION.into();
            meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
            meta["io.modelcontextprotocol/logLevel"] = self.level.into();
        }
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        let deadline = Instant::now() + self.timeout;
        loop {
            match self.receive(deadline) {
                Ok(replies) => {
                    if let Some(reply) = replies.into_iter().find(|it| it["id"] == self.last_id) {
                        return Ok(reply);
                    }
                }
                Err(RecvTimeoutError::Timeout) => {
                    let seconds = self.timeout.as_secs();
                    bail!(
                        "no answer to `{method}` in {seconds} s; if it needs longer, use --timeout"
                    )
                }
                Err(RecvTimeoutError::Disconnected) => bail!(
                    "the server ended before it answered `{method}`; \
                     run it with `mcp-hush -- COMMAND` to see why"
                ),
            }
        }
    }

    fn listen(&mut self, time: Duration) {
        let deadline = Instant::now() + time;
        while self.receive(deadline).is_ok() {}
    }

    /// Takes one line, answers the server's requests in it, and gives its responses.
    fn receive(&mut self, deadline: Instant) -> Result<Vec<Value>, RecvTimeoutError> {
        let mut frames = match self.server.next(deadline)? {
            Line::Stdout(line) => self.observer.stdout(&line),
            Line::Stderr(line) => {
                self.observer.stderr(&line);
                Vec::new()
            }
        };
        for request in frames.extract_if(.., |frame| frame.get("method").is_some()) {
            let Some(id) = request.get("id") else { continue };
            let refusal = json!({"code": METHOD_NOT_FOUND, "message": "Method not found"});
            self.send(if request["method"] == "ping" {
                json!({"id": id, "result": {}})
            } else {
                json!({"id": id, "error": refusal})
            });
        }
        Ok(frames)
    }

    fn send(&mut self, mut frame: Value) {
        frame["jsonrpc"] = "2.0".into();
        let line = format!("{frame}\n");
        self.observer.sent(line.as_bytes());
        self.server.send(line);
    }
}
