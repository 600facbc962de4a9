//! Takes connections, serves them on a few threads, and lets them finish at the end.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use http::header::CONTENT_TYPE;
use http::{Request, Response};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use mcp_hush_tower::http::HttpLayer;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::{Semaphore, watch};
use tokio::time::{Instant, sleep, timeout};
use tower::{Layer, Service};

use super::bodies::Download;
use super::burst::Bursting;
use super::connection::BUFFER_BYTES;
use super::connector::Connector;
use super::forward::Route;
use super::headers;
use super::listener::Listener;
use super::pool::Pool;

/// How long requests get to finish at the end. Kubernetes kills after 30 s.
const DRAIN_TIME: Duration = Duration::from_secs(20);
/// For a request's headers, and for an idle connection's next request. It is longer than the 60 s for
/// which load balancers commonly keep one.
const HEADER_TIME: Duration = Duration::from_secs(75);
/// How long a client may go on sending a request that has been refused.
const LINGER_TIME: Duration = Duration::from_secs(2);
const MOST_CONNECTIONS: u64 = 10_000;
/// Open files that are left for the console, the audit, the threads and refusals.
const SPARE_FILES: u64 = 96;
/// Connections past the limit that are told so at one time. Any more are just closed.
const MOST_REFUSALS: usize = 16;
const MOST_THREADS: usize = 8;
/// Between attempts to reach a server that is starting, or to accept after a failure.
const PAUSE: Duration = Duration::from_millis(20);
/// A server that takes longer to start is mentioned.
const START_TIME: Duration = Duration::from_secs(5);

const BUSY: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\nretry-after: 1\r\n\
                      content-type: text/plain\r\n\r\nmcp-hush: too many open connections\n";

pub(super) struct Frontend {
    pub(super) listener: Listener,
    pub(super) connector: Connector,
    pub(super) route: Arc<Route>,
    /// How many files the process may have open.
    pub(super) files: u64,
    pub(super) awaits_upstream: bool,
    pub(super) stopping: watch::Receiver<bool>,
}

/// A thread with a runtime and upstream connections of its own, so that a request wakes no other.
#[derive(Clone)]
struct Worker {
    runtime: Handle,
    layer: HttpLayer,
    route: Arc<Route>,
    pool: Arc<Pool>,
    stopping: watch::Receiver<bool>,
}

fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

impl Frontend {
    /// Returns once it has been told to stop, and its connections have ended or had their time.
    pub(super) fn serve(self) -> anyhow::Result<()> {
        let layer = self.route.hush.http();
        let start_worker = |_| {
            let runtime = runtime()?;
            let pool = Pool::new(self.connector.clone());
            let worker = Worker {
                runtime: runtime.handle().clone(),
                layer: layer.clone(),
                route: self.route.clone(),
                pool: pool.clone(),
                stopping: self.stopping.clone(),
            };
            thread::Builder::new().spawn(move || runtime.block_on(pool.sweep())).map(|_| worker)
        };
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        let workers = (0..threads).map(start_worker).collect::<io::Result<Vec<_>>>()?;
        runtime()?.block_on(self.run(&workers))
    }

    async fn run(self, workers: &[Worker]) -> anyhow::Result<()> {
        let Self { listener, route, files, awaits_upstream, mut stopping, .. } = self;
        // Each connection has another to the upstream.
        let most = (files.saturating_sub(SPARE_FILES) / 2).clamp(1, MOST_CONNECTIONS) as usize;
        let room = Arc::new(Semaphore::new(most));
        let serve = async {
            if awaits_upstream {
                await_upstream(&route).await;
            }
            let address = listener.address;
            let listener = listener.listen()?;
            route.stderr.say(format_args!("listening on http://{address}"));
            accept(listener, workers, &room).await;
            anyhow::Ok(())
        };
        tokio::select! {
            failure = serve => failure?,
            _ = stopping.wait_for(|stop| *stop) => {}
        }
        if timeout(DRAIN_TIME, room.acquire_many(most as u32)).await.is_err() {
            let (open, time) = (most - room.available_permits(), DRAIN_TIME.as_secs());
            route
                .stderr
                .say(format_args!("cutting off the requests still open after {time} s: {open}"));
        }
        Ok(())
    }
}

async fn await_upstream(route: &Route) {
    let (upstream, mut notice_due) = (&route.upstream, Some(Instant::now() + START_TIME));
    while TcpStream::connect((upstream.bare_host(), upstream.port)).await.is_err() {
        if notice_due.take_if(|due| *due <= Instant::now()).is_some() {
            route.stderr.say(format_args!("still waiting for the server to listen on {upstream}"));
        }
        sleep(PAUSE).await;
    }
}

async fn accept(listener: TcpListener, workers: &[Worker], room: &Arc<Semaphore>) {
    let refusals = Arc::new(Semaphore::new(MOST_REFUSALS));
    for worker in workers.iter().cycle() {
        let Ok((mut stream, _)) = listener.accept().await else {
            sleep(PAUSE).await;
            continue;
        };
        if let Ok(permit) = room.clone().try_acquire_owned() {
            let (its_worker, stream) = (worker.clone(), stream.into_std());
            worker.runtime.spawn(async move {
                its_worker.serve(TcpStream::from_std(stream?)?).await;
                drop(permit);
                io::Result::Ok(())
            });
        } else if let Ok(permit) = refusals.clone().try_acquire_owned() {
            tokio::spawn(async move {
                // So short a reply fits in any socket's buffer.
                let _ = stream.write_all(BUSY).await;
                linger(stream).await;
                drop(permit);
            });
        }
    }
}

/// Closing with a request unread would reset the connection, and its client might miss the refusal.
async fn linger(mut stream: TcpStream) {
    if stream.shutdown().await.is_ok() {
        let _ = timeout(LINGER_TIME, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
    }
}

impl Worker {
    async fn serve(self, mut stream: TcpStream) {
        // An event must not wait for the one before it to be acknowledged.
        let _ = stream.set_nodelay(true);
        self.serve_requests(&mut stream).await;
        if !*self.stopping.borrow() {
            linger(stream).await;
        }
    }

    async fn serve_requests(&self, stream: &mut TcpStream) {
        let Self { layer, route, pool, stopping, .. } = self;
        let answer = |request: Request<Incoming>| async move {
            let listens = headers::listens(&request);
            let forward =
                |request| async { Ok::<_, Infallible>(route.forward(request, pool).await) };
            let (head, body) =
                layer.layer(tower::service_fn(forward)).call(request).await?.into_parts();
            let is_endless =
                listens && head.headers.get(CONTENT_TYPE).is_some_and(headers::names_events);
            let body = Download::new(body, is_endless.then(|| stopping.clone()));
            Ok::<_, Infallible>(Response::from_parts(head, body))
        };
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIME)
            .max_buf_size(BUFFER_BYTES)
            .writev(false)
            .serve_connection(
                Bursting::new(TokioIo::new(stream)),
                hyper::service::service_fn(answer),
            );
        let (mut connection, mut stopping) = (pin!(connection), stopping.clone());
        // hyper has answered a malformed request itself, and a client's leaving is no news.
        tokio::select! {
            biased;
            _ = &mut connection => return,
            _ = stopping.wait_for(|stop| *stop) => {}
        }
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}
