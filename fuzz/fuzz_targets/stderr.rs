//! A known secret never shows on stderr, whether the text comes at once, in chunks or with pauses.

#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use mcp_hush_core::Engine;
use mcp_hush_fuzz::channel::Channels;
use mcp_hush_fuzz::secret::{assert_gone, plant};
use mcp_hush_fuzz::{TIGHT_POLICY, chunk_bytes, engine_with_secret};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| engine_with_secret(TIGHT_POLICY));

fn lines(text: &[u8]) -> usize {
    text.split_inclusive(|byte| *byte == b'\n').count()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(text) = plant(input) else { return };
    for (size, seconds) in [(usize::MAX, 0), (chunk_bytes(input), 0), (chunk_bytes(input), 1)] {
        let out = Channels::new(&ENGINE).stderr(text.chunks(size), Duration::from_secs(seconds));
        assert_gone(&out);
        // A list or a payload that is masked as one may take its line breaks with it.
        assert!(lines(&out) <= lines(&text), "more lines came out: {}", out.escape_ascii());
    }
});
