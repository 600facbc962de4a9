//! What only the `mcp-hush` command needs. It is no part of the API.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use mcp_hush_core::{Connection, Engine};

use crate::frames::Handle;
use crate::{Hush, System};

#[doc(hidden)]
impl Hush {
    /// Lends the engine.
    pub fn with_engine<T>(&self, work: impl FnOnce(&Engine) -> T) -> T {
        work(&self.engine())
    }

    /// Lends a connection that knows every client's secrets, to clean a server's console.
    pub fn with_all_clients<T>(&self, work: impl FnOnce(&Engine, &mut Connection) -> T) -> T {
        self.with_shared_connection(work)
    }

    /// Says that [`with_all_clients`](Self::with_all_clients) won't be called, which saves keeping requests.
    pub fn keep_clients_apart(&self) {
        self.all_clients().is_unused.store(true, Ordering::Relaxed);
    }

    /// Tells the listeners of lines that were dropped because stderr isn't read.
    pub fn count_unread(&self, lines: usize) {
        self.report_unread(lines);
    }
}

#[doc(hidden)]
impl Handle {
    /// Lends the connection, to clean the server's stderr with what its client has taught it.
    pub fn with_connection<T>(&self, work: impl FnOnce(&Engine, &mut Connection) -> T) -> T {
        self.with_state(|engine, state| work(engine, &mut state.connection))
    }
}

#[doc(hidden)]
impl System {
    /// Teaches `engine` the secrets of this process.
    pub fn teach(self, engine: &mut Engine) {
        self.teach_secrets(engine);
    }

    /// The path with the home folder in place of a leading `~`.
    pub fn resolve(self, path: &Path) -> PathBuf {
        self.expand_home(path)
    }
}
