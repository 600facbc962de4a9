//! Text in chunks, with and without pauses between them.

#![no_main]

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use mcp_hush_core::{Connection, Engine, Position, TextFilter};
use mcp_hush_fuzz::{assert_gone, engine, plant};

static ENGINE: LazyLock<Engine> = LazyLock::new(engine);

fn filter(text: &[u8], chunk_bytes: usize, pause: Duration) -> Vec<u8> {
    let (mut connection, mut filter) = (Connection::new(Position::Between), TextFilter::default());
    let (mut now, mut out) = (Instant::now(), Vec::new());
    for chunk in text.chunks(chunk_bytes) {
        filter.push(&ENGINE, &mut connection, chunk, now, &mut out);
        now += pause;
        filter.tick(&ENGINE, &mut connection, now, &mut out);
    }
    filter.finish(&ENGINE, &mut connection, now, &mut out);
    out
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((size, text)) =
        input.split_first().and_then(|(size, text)| Some((size, plant(text)?)))
    else {
        return;
    };
    let lines = |text: &[u8]| memchr::memchr_iter(b'\n', text).count();
    for (chunk_bytes, seconds) in
        [(usize::MAX, 0), (usize::from(*size) + 1, 0), (usize::from(*size) + 1, 1)]
    {
        let out = filter(&text, chunk_bytes, Duration::from_secs(seconds));
        assert_gone(&out);
        // A list or a payload that is masked as one may take its line breaks with it.
        assert!(lines(&out) <= lines(&text));
    }
});
