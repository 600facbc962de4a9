//! What the handling of one frame needs beside the connection.

use std::time::Instant;

use super::outlet::Outlet;
use crate::clean::Workspace;
use crate::engine::Engine;
use crate::event::{Change, Channel, Reason};
use crate::verdict::Verdict;

pub(super) struct Turn<'a> {
    pub(super) engine: &'a Engine,
    pub(super) outlet: &'a mut Outlet,
    pub(super) workspace: &'a mut Workspace,
    pub(super) now: Instant,
}

impl Turn<'_> {
    pub(super) fn drop(&self, channel: Channel, reason: Reason) -> Verdict {
        self.engine.report(channel, Change::Dropped(reason));
        Verdict::Drop(reason)
    }
}
