//! What all the services of one layer share.

use std::fmt;
use std::sync::Arc;

use super::credentials::{CredentialCache, Histories};
use super::endpoints::Endpoints;
use super::sessions::Sessions;
use crate::Hush;

pub(super) struct Shared {
    pub(super) hush: Hush,
    pub(super) sessions: Arc<Sessions>,
    pub(super) endpoints: Arc<Endpoints>,
    pub(super) credentials: CredentialCache,
    pub(super) histories: Histories,
}

impl Shared {
    pub(super) fn new(hush: &Hush) -> Self {
        Self {
            hush: hush.clone(),
            sessions: Arc::default(),
            endpoints: Arc::default(),
            credentials: CredentialCache::default(),
            histories: Histories::default(),
        }
    }
}

impl fmt::Debug for Shared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpLayer").field("sessions", &self.sessions.len()).finish()
    }
}
