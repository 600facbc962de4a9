//! The copy of a request's body, from which the layer learns.

use std::io::{self, Read};
use std::sync::Arc;

use flate2::bufread::{MultiGzDecoder, ZlibDecoder};
use parking_lot::Mutex;
use tower::BoxError;

use super::headers::Coding;
use super::inbound::Inbound;
use super::reply::mentions_json_rpc;
use crate::FrameTooLong;

/// The most that the official servers take by default. It bounds the copy of what may be another
/// route's upload, and what a small compressed request can make the layer hold.
const USUAL_BYTES: usize = 4 * 1024 * 1024;

/// A compressed request that the layer can't read.
#[derive(Debug, thiserror::Error)]
#[error(
    "a compressed request can be examined only if it is valid gzip or deflate of up to 4 MiB; \
     send this one uncompressed"
)]
struct Undecodable;

/// Gathers a request's body, and hands it over when dropped.
pub(super) struct BodyCopy {
    bytes: Vec<u8>,
    coding: Coding,
    is_mcp: bool,
    inbound: Arc<Mutex<Inbound>>,
}

impl BodyCopy {
    pub(super) fn new(inbound: Arc<Mutex<Inbound>>, coding: Coding, is_mcp: bool) -> Self {
        Self { bytes: Vec::new(), coding, is_mcp, inbound }
    }

    /// Nothing once the copy has been given up.
    pub(super) fn add(mut self, chunk: &[u8]) -> Result<Option<Self>, BoxError> {
        let length = self.bytes.len() + chunk.len();
        if length > USUAL_BYTES {
            self.is_mcp = self.is_mcp || [&self.bytes, chunk].into_iter().any(mentions_json_rpc);
            let limit = self.inbound.lock().hush.engine().policy().frame_bytes();
            if !self.is_mcp || length > limit {
                return self.give_up(FrameTooLong { limit }).map(|()| None);
            }
        }
        self.bytes.extend_from_slice(chunk);
        Ok(Some(self))
    }

    /// The body has ended.
    pub(super) fn finish(mut self) -> Result<(), BoxError> {
        let decoded = match self.coding {
            _ if self.bytes.is_empty() => return Ok(()),
            Coding::Identity => return Ok(()),
            Coding::Gzip => decode(MultiGzDecoder::new(&*self.bytes)),
            Coding::Deflate => decode(ZlibDecoder::new(&*self.bytes)),
            Coding::Other => None,
        };
        let Some(decoded) = decoded else { return self.give_up(Undecodable) };
        (self.bytes, self.coding) = (decoded, Coding::Identity);
        Ok(())
    }

    /// A server must not act on an MCP request whose secrets it could then log unmasked.
    fn give_up(mut self, error: impl Into<BoxError>) -> Result<(), BoxError> {
        self.bytes = Vec::new();
        let is_refused = self.is_mcp && self.inbound.lock().hush.enforces();
        if is_refused { Err(error.into()) } else { Ok(()) }
    }
}

impl Drop for BodyCopy {
    fn drop(&mut self) {
        let is_plain = self.coding == Coding::Identity;
        let body = if is_plain { std::mem::take(&mut self.bytes) } else { Vec::new() };
        self.inbound.lock().receive(body.into());
    }
}

fn decode(decoder: impl Read) -> Option<Vec<u8>> {
    let mut decoded = Vec::new();
    io::copy(&mut decoder.take(USUAL_BYTES as u64 + 1), &mut decoded).ok()?;
    (decoded.len() <= USUAL_BYTES).then_some(decoded)
}
