//! Logs that are read at rest, as `check` and `learn` do.

use std::sync::mpsc;
use std::time::Instant;

use mcp_hush_core::{Connection, Engine, Outlet, Policy, Position};

/// Cleans frames with no level or rate rules. A policy in monitor mode is enforced all the same.
pub(crate) struct Capture {
    engine: Engine,
    connection: Connection,
    outlet: Outlet,
    cleaned: mpsc::Receiver<Log>,
}

pub(crate) struct Log {
    pub(crate) logger: Option<String>,
    /// JSON text.
    pub(crate) data: String,
}

impl Capture {
    pub(crate) fn new(policy: Policy) -> Self {
        let mut engine = Engine::new(policy.enforcing());
        let (sender, cleaned) = mpsc::channel();
        engine.on_log(move |log| {
            let _ = sender.send(Log { logger: log.logger.map(Into::into), data: log.data.into() });
        });
        let (connection, outlet) = (Connection::new(Position::Capture), Outlet::default());
        Self { engine, connection, outlet, cleaned }
    }

    /// The logs in a frame or a batch that the policy lets pass, cleaned.
    pub(crate) fn logs(&mut self, frame: &str) -> Vec<Log> {
        let Self { engine, connection, outlet, cleaned } = self;
        connection.server_frame(engine, outlet, frame.as_bytes(), Instant::now());
        cleaned.try_iter().collect()
    }
}
