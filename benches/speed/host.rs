//! A server that embeds the library. It is a process of its own, to have the workload's environment.

use std::convert::Infallible;
use std::io::{self, Cursor, Write};
use std::path::Path;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::{fs, future};

use anyhow::{Result, anyhow, bail, ensure};
use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::{Request, Response};
use http_body::Frame;
use http_body_util::{BodyExt, Full, StreamBody};
use mcp_hush_tower::Hush;
use mcp_hush_tower::http::RequestBody;
use parking_lot::{Mutex, MutexGuard};
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tower::{Layer, Service, ServiceExt, service_fn};
use tracing_subscriber::fmt::MakeWriter;

use crate::process::own_cpu;
use crate::subject::Interface;
use crate::workload::{CLIENT_FILE, POLICY_FILE, SERVER_FILE, STDERR_FILE};

/// Prints what the client would get, and on stderr the nanoseconds of CPU time that it took.
pub(crate) fn run(interface: Interface, folder: &Path) -> Result<()> {
    let requests = fs::read(folder.join(CLIENT_FILE))?;
    let is_text = matches!(interface, Interface::Writer | Interface::Mask);
    let lines = fs::read_to_string(folder.join(if is_text { STDERR_FILE } else { SERVER_FILE }))?;
    let (before, after) =
        if interface == Interface::Http { ("data: ", "\n\n") } else { ("", "\n") };
    let pieces: Vec<_> = lines.lines().map(|line| [before, line, after].concat()).collect();
    let client = Client::expecting(lines.into_bytes());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;

    let start = own_cpu()?;
    let hush = Hush::from_file(folder.join(POLICY_FILE))?;
    match interface {
        Interface::Frames => runtime.block_on(layer(&hush, &requests, pieces, &client)),
        Interface::Stream => runtime.block_on(stream(&hush, requests, pieces, &client)),
        Interface::Http => runtime.block_on(http(&hush, &requests, pieces, &client)),
        Interface::Writer => writer(&hush, &pieces, &client),
        Interface::Mask => mask(&hush, &pieces, &client),
        Interface::Sidecar | Interface::Filter => {
            bail!("that is a command, not part of the library")
        }
    }?;
    let cpu = own_cpu()? - start;

    let received = client.received();
    let pieces = str::from_utf8(&received)?.split_terminator(after);
    let lines = pieces.filter_map(|piece| piece.strip_prefix(before));
    io::stdout().write_all(lines.flat_map(|line| [line, "\n"]).collect::<String>().as_bytes())?;
    Ok(writeln!(io::stderr(), "{}", cpu.as_nanos())?)
}

async fn layer(hush: &Hush, requests: &[u8], frames: Vec<String>, client: &Client) -> Result<()> {
    let (layer, handle) = hush.connection();
    let mut service = layer.layer(service_fn(|run: Vec<u8>| {
        client.received().extend_from_slice(&run);
        future::ready(Ok::<_, Infallible>(()))
    }));
    ensure!(*handle.client_frames(requests) == *requests, "the requests changed");
    for frame in frames {
        service.ready().await?.call(frame.into_bytes()).await?;
    }
    Ok(())
}

/// Flushes after each frame, as the SDKs do.
async fn stream(
    hush: &Hush,
    requests: Vec<u8>,
    frames: Vec<String>,
    client: &Client,
) -> Result<()> {
    let (mut reader, mut writer) = hush.wrap((Cursor::new(requests), client.clone()));
    tokio::io::copy(&mut reader, &mut tokio::io::sink()).await?;
    for frame in frames {
        writer.write_all(frame.as_bytes()).await?;
        writer.flush().await?;
    }
    Ok(())
}

/// Answers the last request, the one that ends the turn, with a stream of all the events.
async fn http(hush: &Hush, requests: &[u8], events: Vec<String>, client: &Client) -> Result<()> {
    let chunks =
        events.into_iter().map(|event| Ok::<_, Infallible>(Frame::data(Bytes::from(event))));
    let mut stream = Some(StreamBody::new(futures_util::stream::iter(chunks)));
    let server = service_fn(|request: Request<RequestBody<Full<Bytes>>>| {
        let stream = stream.take();
        async {
            request.into_body().collect().await.map_err(|error| anyhow!(error))?;
            let reply = Response::builder().header(CONTENT_TYPE, "text/event-stream");
            anyhow::Ok(reply.body(stream.ok_or_else(|| anyhow!("the server was called twice"))?)?)
        }
    });
    let last = str::from_utf8(requests)?.lines().last().unwrap_or_default().to_owned();
    let request = Request::post("/mcp").body(Full::from(last))?;
    let mut reply = pin!(hush.http().layer(server).oneshot(request).await?.into_body());
    while let Some(chunk) = reply.frame().await {
        let chunk = chunk.map_err(|error| anyhow!(error))?;
        client.received().extend_from_slice(&chunk.into_data().unwrap_or_default());
    }
    Ok(())
}

/// Takes a new writer for each event, as `tracing-subscriber` does.
fn writer(hush: &Hush, events: &[String], client: &Client) -> Result<()> {
    let maker = hush.writer(|| client);
    Ok(events.iter().try_for_each(|event| maker.make_writer().write_all(event.as_bytes()))?)
}

fn mask(hush: &Hush, lines: &[String], mut client: &Client) -> Result<()> {
    Ok(lines.iter().try_for_each(|line| client.write_all(hush.mask(line).as_bytes()))?)
}

/// Collects output in memory.
#[derive(Clone)]
struct Client(Arc<Mutex<Vec<u8>>>);

impl Client {
    /// Reuses a buffer whose pages are already resident, so that faulting them in isn't timed.
    fn expecting(mut buffer: Vec<u8>) -> Self {
        buffer.clear();
        Self(Arc::new(Mutex::new(buffer)))
    }

    fn received(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock()
    }
}

impl Write for &Client {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Write::write(&mut *self.received(), bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl AsyncWrite for Client {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Poll::Ready(Write::write(&mut &*self, bytes))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
