//! The wrapper for a reader and a writer.

use std::io::ErrorKind;
use std::time::Duration;

use futures_util::FutureExt;
use mcp_hush_tower::Hush;
use mcp_hush_tower::stream::{Reader, Writer};
use proptest::prelude::*;
use tokio::io::{
    AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, BufWriter, DuplexStream, duplex,
};
use tokio::time::{Instant, timeout};

use crate::support::*;

const ROOMY: usize = 1 << 20;
/// The clock is paused, so this passes as soon as nothing else can happen.
const FOR_EVER: Duration = Duration::from_secs(60);

struct Client {
    input: DuplexStream,
    output: BufReader<DuplexStream>,
}

impl Client {
    async fn send(&mut self, text: &str) {
        self.input.write_all(text.as_bytes()).await.unwrap();
    }

    /// The next line, unless none comes.
    async fn line(&mut self) -> Option<String> {
        let mut line = String::new();
        timeout(FOR_EVER, self.output.read_line(&mut line)).await.ok()?.unwrap();
        Some(line.trim_end().into())
    }

    async fn rest(&mut self) -> String {
        let mut rest = String::new();
        timeout(FOR_EVER, self.output.read_to_string(&mut rest)).await.expect("no end").unwrap();
        rest
    }
}

/// The real writer holds bytes back until it is flushed, as tokio's stdout does.
fn connect(hush: &Hush, pipe_bytes: usize) -> (Client, Reader<DuplexStream>, Writer) {
    let ((input, reader), (writer, output)) = (duplex(pipe_bytes), duplex(pipe_bytes));
    let (reader, writer) = hush.wrap((reader, BufWriter::new(writer)));
    (Client { input, output: BufReader::new(output) }, reader, writer)
}

fn line() -> impl Strategy<Value = String> {
    let frames = vec![
        log("info", "to ada@example.org, naïvely"),
        log("debug", "a"),
        log("error", "plain"),
        result(1),
        format!("[{},{}]", result(2), log("debug", "a")),
        set_level(3, "loud"),
        "stray".into(),
        String::new(),
    ];
    let ending = prop::sample::select(vec!["\n", "\r\n"]);
    (prop::sample::select(frames), ending).prop_map(|(frame, ending)| frame + ending)
}

/// What the client and the server get if each is sent `text` in chunks of these sizes.
async fn relay(text: &str, sizes: &[usize]) -> (String, Vec<u8>) {
    let hush = watched(TIGHT_RATE).hush;
    let (mut client, _, mut writer) = connect(&hush, ROOMY);
    let (Client { mut input, output: _open }, mut reader, _writer) = connect(&hush, ROOMY);
    let mut read = Vec::new();
    for chunk in chunks(text.as_bytes(), sizes) {
        writer.write_all(chunk).await.unwrap();
        input.write_all(chunk).await.unwrap();
        // Each read is cancelled, often in the middle of a line.
        let _ = reader.read_buf(&mut read).now_or_never();
        tokio::task::yield_now().await;
    }
    drop((input, writer));
    reader.read_to_end(&mut read).await.unwrap();
    (client.rest().await, read)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_split_gives_the_same_output_and_a_cancelled_read_loses_nothing(
        text in prop::collection::vec(line(), 1..12).prop_map(|lines| lines.concat()),
        is_cut in any::<bool>(),
        sizes in prop::collection::vec(1..90usize, 1..6),
    ) {
        let text = if is_cut { text.trim_end() } else { &text };
        let (written, read) = paused(relay(text, &sizes));
        let forwarded = text.split_inclusive('\n').filter(|line| !line.contains("loud"));
        prop_assert_eq!(String::from_utf8(read).unwrap(), forwarded.collect::<String>());
        prop_assert!(!written.contains("ada@") && !written.contains("debug"));
        prop_assert_eq!(written, paused(relay(text, &[usize::MAX])).0);
    }
}

#[tokio::test(start_paused = true)]
async fn a_flush_ends_only_when_the_real_writer_has_everything() {
    let (mut client, _reader, mut writer) = connect(&Hush::default(), 16);
    writer.write_all(lines(&[&log("info", "a")]).as_bytes()).await.unwrap();
    assert!(timeout(FOR_EVER, writer.flush()).await.is_err());
    let (line, flushed) = tokio::join!(client.line(), writer.flush());
    assert_eq!((line, flushed.ok()), (Some(log("info", "a")), Some(())));
}

#[tokio::test(start_paused = true)]
async fn an_answer_leaves_while_the_server_is_idle_or_in_the_middle_of_a_line() {
    let (mut client, mut reader, mut writer) = connect(&Hush::default(), 16);
    tokio::spawn(async move { reader.read_to_end(&mut Vec::new()).await });
    let frame = lines(&[&result(1)]);
    for part in ["", &frame[..9]] {
        writer.write_all(part.as_bytes()).await.unwrap();
        client.send(&lines(&[&set_level(7, "loud")])).await;
        assert!(client.line().await.unwrap().starts_with(r#"{"jsonrpc":"2.0","id":7,"error""#));
    }
    writer.write_all(&frame.as_bytes()[9..]).await.unwrap();
    assert_eq!(tokio::join!(client.line(), writer.flush()).0, Some(result(1)));
}

#[tokio::test(start_paused = true)]
async fn a_notice_leaves_within_a_second_while_the_server_is_idle() {
    let (mut client, _reader, mut writer) = connect(&watched(TIGHT_RATE).hush, ROOMY);
    for _ in 0..2 {
        let start = Instant::now();
        writer.write_all(lines(&[&log("info", "a")]).repeat(5).as_bytes()).await.unwrap();
        for expected in [log("info", "a"), log("info", "a"), notice(3)] {
            assert_eq!(client.line().await, Some(expected));
        }
        assert!(start.elapsed() < Duration::from_secs(1));
        assert_eq!(client.line().await, None);
    }
}

#[tokio::test(start_paused = true)]
async fn a_shutdown_sends_the_last_line_and_the_last_notice() {
    let (mut client, _reader, mut writer) = connect(&watched(TIGHT_RATE).hush, ROOMY);
    let info = log("info", "a");
    writer.write_all([&*info; 3].join("\n").as_bytes()).await.unwrap();
    writer.shutdown().await.unwrap();
    assert_eq!(client.rest().await, lines(&[&info, &info, &notice(1)]));
}

#[tokio::test(start_paused = true)]
async fn a_client_that_does_not_read_stalls_the_server_and_loses_nothing() {
    let (mut client, _reader, mut writer) = connect(&Hush::default(), 1024);
    let (frame, mut count) = (lines(&[&result(1)]), 0);
    while timeout(FOR_EVER, writer.write_all(frame.as_bytes())).await.is_ok() {
        count += 1;
        assert!(count * frame.len() < 256 * 1024);
    }
    drop(writer);
    assert!(client.rest().await == frame.repeat(count));
}

#[tokio::test(start_paused = true)]
async fn a_client_that_does_not_read_its_answers_is_stalled() {
    let (mut client, mut reader, _writer) = connect(&Hush::default(), 1024);
    tokio::spawn(async move { reader.read_to_end(&mut Vec::new()).await });
    let (ask, mut count) = (lines(&[&set_level(7, "loud")]), 0);
    while timeout(FOR_EVER, client.send(&ask)).await.is_ok() {
        count += 1;
        assert!(count < 2000);
    }
    for _ in 0..count {
        assert!(client.line().await.unwrap().contains("-32602"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_frame_past_the_limit_ends_the_connection_after_those_before_it() {
    let hush = watched("limits: {frame_bytes: 65536}").hush;
    let text = lines(&[&result(1), &log("info", &"a".repeat(65536)), &result(2)]);

    let (mut client, _reader, mut writer) = connect(&hush, ROOMY);
    let error = writer.write_all(text.as_bytes()).await.unwrap_err();
    assert!(error.to_string().contains("limits.frame_bytes"));
    assert_eq!(client.rest().await, lines(&[&result(1)]));
    assert!(writer.write_all(b"\n").await.is_err());

    let ((mut client, mut reader, _writer), mut read) = (connect(&hush, ROOMY), Vec::new());
    client.send(&text).await;
    assert_eq!(reader.read_to_end(&mut read).await.unwrap_err().kind(), ErrorKind::InvalidData);
    assert_eq!(read, lines(&[&result(1)]).as_bytes());
}

#[tokio::test(start_paused = true)]
async fn a_server_that_dies_in_a_frame_sends_none_of_it() {
    let Watched { hush, stderr, .. } = watched("");
    let (mut client, _reader, mut writer) = connect(&hush, 16);
    let text = lines(&[&result(1), &log("info", "to ada@example.org now")]);
    writer.write_all(&text.as_bytes()[..text.len() - 6]).await.unwrap();
    drop(writer);
    assert_eq!(client.rest().await, lines(&[&result(1)]));
    let said = stderr.take().concat();
    assert!(said.contains("no whole JSON-RPC message") && !said.contains("ada@"), "{said}");
}

#[tokio::test(start_paused = true)]
async fn a_real_writer_that_dies_in_a_frame_fails_every_later_call() {
    let (client, _reader, mut writer) = connect(&Hush::default(), 16);
    writer.write_all(lines(&[&result(1)]).as_bytes()).await.unwrap();
    let (flushed, ()) = tokio::join!(writer.flush(), async { drop(client) });
    assert_eq!(flushed.unwrap_err().kind(), ErrorKind::BrokenPipe);
    assert_eq!(writer.write(b"\n").await.unwrap_err().kind(), ErrorKind::BrokenPipe);
}

#[tokio::test(start_paused = true)]
async fn no_task_outlives_its_connection() {
    let tasks = || tokio::runtime::Handle::current().metrics().num_alive_tasks();
    let (mut client, _reader, mut writer) = connect(&watched(TIGHT_RATE).hush, ROOMY);
    writer.write_all(lines(&[&log("info", "a")]).repeat(3).as_bytes()).await.unwrap();
    assert_eq!(tasks(), 1);
    drop(writer);
    assert!(client.rest().await.ends_with(&lines(&[&notice(1)])));
    tokio::time::sleep(FOR_EVER).await;
    assert_eq!(tasks(), 0);
}

#[tokio::test]
async fn a_stderr_sink_that_waits_holds_up_no_answer() {
    let (hush, (entered, has_entered)) = (Hush::default(), std::sync::mpsc::channel());
    let (release, released) = std::sync::mpsc::channel::<()>();
    let released = std::sync::Mutex::new(released);
    hush.on_stderr(move |_| {
        entered.send(()).unwrap();
        // Were the queue locked now, the test could go on only after this timeout.
        let outcome = released.lock().unwrap().recv_timeout(Duration::from_secs(20));
        assert_eq!(outcome, Ok(()));
    });
    let (mut client, mut reader, mut writer) = connect(&hush, ROOMY);
    let stray = std::thread::spawn(move || paused(writer.write_all(b"stray\n")).unwrap());
    has_entered.recv().unwrap();

    client.send(&lines(&[&set_level(7, "loud")])).await;
    assert!(reader.read_u8().now_or_never().is_none());
    assert!(client.line().await.unwrap().contains("-32602"));
    release.send(()).unwrap();
    stray.join().unwrap();
}
