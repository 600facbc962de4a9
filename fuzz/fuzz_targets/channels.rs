//! One text, one result: it is masked alike on stderr however it is cut into writes, as stray
//! stdout, in `filter` and in a log.

#![no_main]

#[path = "../../src/commands/filter/cleaner.rs"]
#[expect(dead_code, reason = "no input here pauses")]
mod cleaner;

use std::sync::LazyLock;
use std::time::Duration;

use cleaner::Cleaner;
use mcp_hush_core::Engine;
use mcp_hush_fuzz::channel::{Channels, widen_masks, without_detectors};
use mcp_hush_fuzz::secret::SECRET;
use mcp_hush_fuzz::{UNLIMITED_POLICY, chunk_bytes, engine};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| engine(UNLIMITED_POLICY));

/// Each returns what it makes of a text the first and the second time, if it takes that text.
type Route = fn(&str) -> Option<[Vec<u8>; 2]>;

const ROUTES: [(&str, Route); 5] = [
    ("line by line", |text| {
        twice(|it| Some(it.stderr(text.split_inclusive('\n').map(str::as_bytes), Duration::ZERO)))
    }),
    ("in chunks", |text| {
        let text = text.as_bytes();
        twice(|it| Some(it.stderr(text.chunks(chunk_bytes(text)), Duration::ZERO)))
    }),
    ("as stray stdout", stray),
    ("in filter", filter),
    ("in a log", log),
];

fn twice(mut send: impl FnMut(&mut Channels<'_>) -> Option<Vec<u8>>) -> Option<[Vec<u8>; 2]> {
    let mut channels = Channels::new(&ENGINE);
    Some([send(&mut channels)?, send(&mut channels)?])
}

fn stray(text: &str) -> Option<[Vec<u8>; 2]> {
    // Text that looks like a broken frame gets a hint after it, and a line loses its byte order mark.
    if text.contains("\"jsonrpc\"") || text.contains("\n\u{feff}") {
        return None;
    }
    twice(|it| it.stray(text))
}

fn filter(text: &str) -> Option<[Vec<u8>; 2]> {
    // It treats a frame as a frame.
    Channels::new(&ENGINE).stray(text)?;
    let mut cleaner = Cleaner::new(&ENGINE, None);
    Some([(); 2].map(|()| {
        let mut out = Vec::new();
        cleaner.clean(text.as_bytes(), true, &mut out).expect("memory takes any write");
        out
    }))
}

fn log(text: &str) -> Option<[Vec<u8>; 2]> {
    // Outside a log, a line that is a JSON object is data, which the target `data` compares, and
    // a byte order mark starts a new file.
    if text.contains("\n{") || text.contains("\n\u{feff}") {
        return None;
    }
    twice(|channels| {
        let data = channels.log(&text.into());
        // A text from which something was left out is put beside `payload_omitted`.
        Some(data.get("message").unwrap_or(&data).as_str().expect("the text stays text").into())
    })
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    // Blank lines at the start of stdout are nobody's text, and frames are whole lines.
    let text = format!("start\n{}\n", input.replace('~', SECRET));
    let plain = |outputs: [Vec<u8>; 2]| {
        outputs.map(|it| without_detectors(str::from_utf8(&it).expect("UTF-8 stays UTF-8")))
    };
    let at_once = twice(|it| Some(it.stderr([text.as_bytes()], Duration::ZERO)));
    let expected = plain(at_once.expect("stderr takes any text"));
    for (name, route) in ROUTES {
        let Some(got) = route(&text).map(plain) else { continue };
        // A line that has been passed on can't lose a value that a later line teaches. The second
        // time, every channel has learned all that there is to learn, though a value may have been
        // learned with more or less of what is glued to it.
        let has_learned = got[0] != got[1] || expected[0] != expected[1];
        let is_alike = got[1].matches(SECRET).count() == expected[1].matches(SECRET).count()
            && (has_learned || widen_masks(&got[1]) == widen_masks(&expected[1]));
        assert!(
            got[0] == expected[0] || is_alike,
            "the text {text:?}\nat once on stderr gives {expected:?}\nbut {name} {got:?}",
        );
    }
});
