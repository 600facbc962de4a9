//! One thread's connections to the upstream.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::{Request, Response};
use http_body::{Body, Frame, SizeHint};
use hyper::body::Incoming;
use parking_lot::Mutex;
use tower::BoxError;

use super::connection::{Connection, Outgoing};
use super::connector::Connector;

/// A request is lost if it meets the server's closing of an idle connection, and can't safely be
/// sent again. Node and uvicorn close after 5 s, and gunicorn after 2 s.
const IDLE_TIME: Duration = Duration::from_millis(1500);

pub(super) enum Failure {
    Connect(BoxError),
    Exchange(hyper::Error),
}

pub(super) struct Pool {
    connector: Connector,
    /// With the time since which each has been idle, the latest last.
    idle: Mutex<Vec<(Instant, Box<Connection>)>>,
}

impl Pool {
    pub(super) fn new(connector: Connector) -> Arc<Self> {
        Arc::new(Self { connector, idle: Mutex::default() })
    }

    /// Closes idle connections, for good.
    pub(super) async fn sweep(&self) {
        loop {
            tokio::time::sleep(IDLE_TIME).await;
            self.idle.lock().retain(|(since, _)| since.elapsed() < IDLE_TIME);
        }
    }

    pub(super) async fn send(
        self: &Arc<Self>,
        request: Request<Outgoing>,
    ) -> Result<Response<PooledBody>, Failure> {
        let mut connection = match self.take_idle() {
            Some(connection) => connection,
            // Boxed, so that the future of every other request stays small.
            None => Box::pin(self.connect()).await.map_err(Failure::Connect)?,
        };
        let mut reply = pin!(connection.sender.send_request(request));
        let reply = poll_fn(|cx| connection.poll(cx, |cx| reply.as_mut().poll(cx)));
        let reply = reply.await.map_err(Failure::Exchange)?;
        let (connection, pool) = (Some(connection), self.clone());
        Ok(reply.map(|inner| PooledBody { inner, has_ended: false, connection, pool }))
    }

    fn take_idle(&self) -> Option<Box<Connection>> {
        loop {
            let (_, mut connection) =
                self.idle.lock().pop().filter(|(since, _)| since.elapsed() < IDLE_TIME)?;
            if connection.is_ready() {
                return Some(connection);
            }
        }
    }

    async fn connect(&self) -> Result<Box<Connection>, BoxError> {
        Ok(Box::new(Connection::open(self.connector.connect().await?).await?))
    }
}

/// A reply's body. Dropping it before its end closes the connection, which cancels the request.
pub(super) struct PooledBody {
    inner: Incoming,
    has_ended: bool,
    /// Taken only when this is dropped.
    connection: Option<Box<Connection>>,
    pool: Arc<Pool>,
}

impl Body for PooledBody {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<hyper::Result<Frame<Bytes>>>> {
        let Self { inner, connection, has_ended, .. } = &mut *self;
        let frame = |cx: &mut Context<'_>| Pin::new(&mut *inner).poll_frame(cx);
        let polled = connection.as_mut().map_or(Poll::Ready(None), |it| it.poll(cx, frame));
        *has_ended = matches!(polled, Poll::Ready(None));
        polled
    }

    fn is_end_stream(&self) -> bool {
        self.has_ended || self.inner.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.inner.size_hint()
    }
}

impl Drop for PooledBody {
    fn drop(&mut self) {
        if let Some(connection) =
            self.connection.take().filter(|it| self.is_end_stream() && it.is_open())
        {
            self.pool.idle.lock().push((Instant::now(), connection));
        }
    }
}
