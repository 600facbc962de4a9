//! What only the `mcp-hush` command needs. It is no part of the API.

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
        self.all_clients().lend(self, work)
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

    /// Keeps no copy of the client's frames for [`Hush::mask`].
    pub fn keep_private(&self) {
        self.with_state(|_, state| state.is_overheard = false);
    }
}

#[doc(hidden)]
impl System {
    /// Teaches `engine` the secrets of this process.
    pub fn teach(self, engine: &mut Engine) {
        self.teach_secrets(engine);
    }
}
