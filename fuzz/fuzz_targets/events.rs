//! An event stream through the HTTP layer, whole and in chunks: the same events come out, and their
//! logs are clean. In the input, `^` stands for the start of a log.

#![no_main]

use std::convert::Infallible;
use std::sync::LazyLock;

use bytes::Bytes;
use http::{Request, Response};
use http_body_util::{BodyExt, Empty, StreamBody};
use mcp_hush_fuzz::chunk_bytes;
use mcp_hush_fuzz::log::assert_clean_if_log;
use mcp_hush_fuzz::secret::{SECRET, plant};
use mcp_hush_tower::Hush;
use tokio::runtime::{Builder, Runtime};
use tower::{Layer, ServiceExt, service_fn};

const LOG: &str =
    r#"data: {"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"#;

static HUSH: LazyLock<Hush> = LazyLock::new(|| {
    let hush = Hush::from_yaml("limits: {data_bytes: 200}\nrate: {logs: off}")
        .expect("the policy is valid");
    hush.add_secret(SECRET);
    hush.on_stderr(|_| {});
    hush
});
static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_time().build().expect("a runtime"));

async fn through(stream: &[u8], chunk_bytes: usize) -> Bytes {
    let frame =
        |chunk: &[u8]| Ok::<_, Infallible>(http_body::Frame::data(Bytes::copy_from_slice(chunk)));
    let server = service_fn(|_| {
        let body = StreamBody::new(futures_util::stream::iter(
            stream.chunks(chunk_bytes).map(frame).collect::<Vec<_>>(),
        ));
        std::future::ready(
            Response::builder().header("content-type", "text/event-stream").body(body),
        )
    });
    let response = HUSH.http().layer(server).oneshot(Request::new(Empty::<Bytes>::new())).await;
    response.expect("a response").into_body().collect().await.expect("a body").to_bytes()
}

/// The data of each event, read as the HTML standard says.
fn events(stream: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(stream).replace("\r\n", "\n").replace('\r', "\n");
    let events = text.strip_prefix('\u{feff}').unwrap_or(&text).split("\n\n");
    let data = |event: &str| {
        event
            .split('\n')
            .filter_map(|line| line.strip_prefix("data:"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    events.map(data).collect()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(stream) = plant(input) else { return };
    let stream = stream.split(|byte| *byte == b'^').collect::<Vec<_>>().join(LOG.as_bytes());
    let whole = RUNTIME.block_on(through(&stream, usize::MAX));
    let split = RUNTIME.block_on(through(&stream, chunk_bytes(input)));
    assert_eq!(events(&whole), events(&split));
    events(&whole).iter().for_each(|data| assert_clean_if_log(data.as_bytes()));
});
