//! JSON is masked alike as a log's `data`, as a line on stderr and inside text, and stays JSON.

#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use mcp_hush_core::Engine;
use mcp_hush_fuzz::channel::{Channels, without_detectors};
use mcp_hush_fuzz::secret::SECRET;
use mcp_hush_fuzz::{UNLIMITED_POLICY, engine};
use serde_json::Value;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| engine(UNLIMITED_POLICY));

/// Below the policy's `limits.depth`.
const MOST_BRACKETS: usize = 60;

/// Only data says that something was left out of it.
fn comparable(mut json: Value) -> String {
    json.as_object_mut().map(|members| members.shift_remove("payload_omitted"));
    without_detectors(&json.to_string())
}

/// In text a name is made of words. As data a key may be any string, and more of them count as names.
fn has_plain_keys(json: &Value) -> bool {
    let is_word = |part: &str| !part.is_empty() && part.chars().all(char::is_alphanumeric);
    match json {
        Value::Object(members) => members
            .iter()
            .all(|(key, value)| key.split(['_', '-', '.']).all(is_word) && has_plain_keys(value)),
        Value::Array(items) => items.iter().all(has_plain_keys),
        _ => true,
    }
}

/// What becomes of `prefix` and `json` on stderr, the first and the second time.
fn on_stderr(prefix: &str, json: &str) -> [String; 2] {
    let (text, mut channels) = (format!("{prefix}{json}\n"), Channels::new(&ENGINE));
    [(); 2].map(|()| {
        let out = channels.stderr([text.as_bytes()], Duration::ZERO);
        let parsed = out.strip_prefix(prefix.as_bytes()).map(serde_json::from_slice);
        let Some(Ok(json)) = parsed else {
            panic!("the text {text:?}\nis no longer JSON: {:?}", String::from_utf8_lossy(&out))
        };
        comparable(json)
    })
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Ok(data @ Value::Object(_)) = serde_json::from_str(&input.replace('~', SECRET)) else {
        return;
    };
    if input.matches(['[', '{']).count() > MOST_BRACKETS {
        return;
    }
    let mut channels = Channels::new(&ENGINE);
    let expected = [(); 2].map(|()| comparable(channels.log(&data)));
    for (prefix, json) in
        [("", format!("{data}")), ("got ", format!("{data}")), ("got ", format!("{data:#}"))]
    {
        let got = on_stderr(prefix, &json);
        // The second time, each has learned all that there is to learn, whatever its order of reading.
        assert!(
            !has_plain_keys(&data) || got[0] == expected[0] || got[1] == expected[1],
            "the text {prefix}{json}\ngives {}\nbut as data {}",
            got[0],
            expected[0],
        );
    }
});
