//! One thread's connections to the upstream.
//!
//! A connection has no task of its own: whoever waits for its reply drives it. So all that one read
//! brings reaches the client in one write. Under hyper-util's pool a short reply takes three.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::{Request, Response};
use http_body::{Body, Frame, SizeHint};
use hyper::body::Incoming;
use hyper::client::conn::http1;
use mcp_hush_tower::http::RequestBody;
use parking_lot::Mutex;
use tower::BoxError;

use super::bodies::Upload;
use super::connector::{Connector, Stream};

/// What is buffered for one connection in each direction, and so the most that headers may take.
pub(super) const BUFFER_BYTES: usize = 64 * 1024;
/// A request is lost if it meets the server's closing of an idle connection, and can't safely be
/// sent again. Node and uvicorn close after 5 s, and gunicorn after 2 s.
const IDLE_TIME: Duration = Duration::from_millis(1500);

type Outgoing = Upload<RequestBody<Incoming>>;

pub(super) enum Failure {
    Connect(BoxError),
    Exchange(hyper::Error),
}

struct Connection {
    sender: http1::SendRequest<Outgoing>,
    /// Gone once it has closed. hyper gives its error to the request or the body.
    driver: Option<http1::Connection<Stream, Outgoing>>,
}

impl Connection {
    fn drive(&mut self, cx: &mut Context<'_>) {
        self.driver.take_if(|driver| Pin::new(driver).poll(cx).is_ready());
    }

    /// Polls a reply or its body, which only driving can make ready. The task's waker is given out
    /// only if it must wait: hyper's channels would wake it for what it is about to take anyway.
    fn poll<T>(
        &mut self,
        cx: &mut Context<'_>,
        mut outcome: impl FnMut(&mut Context<'_>) -> Poll<T>,
    ) -> Poll<T> {
        self.drive(&mut unwoken());
        let polled = outcome(&mut unwoken());
        if polled.is_ready() {
            return polled;
        }
        self.drive(cx);
        outcome(&mut unwoken())
    }
}

fn unwoken() -> Context<'static> {
    Context::from_waker(Waker::noop())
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
            // This notices that the upstream has closed it, or has sent what nobody asked for.
            connection.drive(&mut unwoken());
            if connection.sender.is_ready() {
                return Some(connection);
            }
        }
    }

    async fn connect(&self) -> Result<Box<Connection>, BoxError> {
        let stream = self.connector.connect().await?;
        let (sender, driver) = http1::Builder::new()
            .max_buf_size(BUFFER_BYTES)
            .writev(false)
            .handshake(stream)
            .await?;
        Ok(Box::new(Connection { sender, driver: Some(driver) }))
    }
}

/// A reply's body. Dropping it before its end closes the connection, which cancels the request.
pub(super) struct PooledBody {
    inner: Incoming,
    has_ended: bool,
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
        let mut frame = |cx: &mut Context<'_>| Pin::new(&mut *inner).poll_frame(cx);
        let polled = match (frame(&mut unwoken()), connection) {
            (Poll::Pending, Some(connection)) => connection.poll(cx, frame),
            (polled, _) => polled,
        };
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
            self.connection.take().filter(|it| self.is_end_stream() && it.driver.is_some())
        {
            self.pool.idle.lock().push((Instant::now(), connection));
        }
    }
}
