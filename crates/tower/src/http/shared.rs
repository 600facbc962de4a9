//! What all the services of one layer share.

use std::sync::Arc;

use super::credentials::CredentialCache;
use super::endpoints::Endpoints;
use super::sessions::Sessions;
use crate::Hush;

pub(super) struct Shared {
    pub(super) hush: Hush,
    pub(super) sessions: Arc<Sessions>,
    pub(super) endpoints: Arc<Endpoints>,
    pub(super) credentials: CredentialCache,
}

impl Shared {
    pub(super) fn new(hush: &Hush) -> Self {
        Self {
            hush: hush.clone(),
            sessions: Arc::default(),
            endpoints: Arc::default(),
            credentials: CredentialCache::default(),
        }
    }
}
