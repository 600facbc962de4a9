//! The two ways to make a [`HushService`].

use mcp_hush_core::Position;
use tower::Layer;

use super::{Handle, HushService};
use crate::Hush;

/// Each service made is a connection of its own, with no view of its client.
impl<S> Layer<S> for Hush {
    type Service = HushService<S>;

    fn layer(&self, inner: S) -> HushService<S> {
        HushService::new(inner, Handle::new(self, Position::ServerSideOnly))
    }
}

/// The layer for one connection whose client can be seen. Made by [`Hush::connection`].
#[derive(Clone, Debug)]
pub struct ConnectionLayer(Handle);

impl<S> Layer<S> for ConnectionLayer {
    type Service = HushService<S>;

    fn layer(&self, inner: S) -> HushService<S> {
        HushService::new(inner, self.0.clone())
    }
}

impl Hush {
    /// The frame layer for one connection, and the handle that must be shown the client's frames.
    ///
    /// ```
    /// use std::convert::Infallible;
    /// use mcp_hush_tower::{Hush, Reason, frames::Outcome};
    /// use tower::{Layer, ServiceExt, service_fn};
    ///
    /// # #[tokio::main(flavor = "current_thread")]
    /// # async fn main() {
    /// let (layer, handle) = Hush::default().connection();
    /// let service = layer.layer(service_fn(async |_: Vec<u8>| Ok::<_, Infallible>(())));
    ///
    /// let ask = br#"{"jsonrpc":"2.0","id":1,"method":"logging/setLevel","params":{"level":"error"}}"#;
    /// assert_eq!(*handle.client_frames(ask), *ask); // This goes on to the server.
    ///
    /// let log = br#"{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":1}}"#;
    /// assert_eq!(service.oneshot(log.to_vec()).await, Ok(Outcome::Dropped(Reason::Level)));
    /// # }
    /// ```
    pub fn connection(&self) -> (ConnectionLayer, Handle) {
        let handle = Handle::new(self, Position::Intercepting);
        (ConnectionLayer(handle.clone()), handle)
    }
}
