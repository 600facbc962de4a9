//! JSON is masked alike as a log's `data`, as a line on stderr and inside text, and stays JSON.

#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use mcp_hush_core::Engine;
use mcp_hush_detect::Basis;
use mcp_hush_fuzz::channel::{Channels, widen_masks, without_detectors};
use mcp_hush_fuzz::secret::SECRET;
use mcp_hush_fuzz::{UNLIMITED_POLICY, engine};
use serde_json::Value;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| engine(UNLIMITED_POLICY));

/// Below the policy's `limits.depth`.
const MOST_BRACKETS: usize = 60;

/// The words that a key of several words may have, if it is to be compared.
const WORDS: &str = "access address api auth birth card client cookie count customer date db email \
    file first id key keys last name number of page password phone pin private public secret \
    session set token type url user value";

/// What must be equal: the JSON with [`masked_words`], how often the secret shows in it, and
/// whether a key is masked.
fn comparable(mut json: Value) -> (String, usize, bool) {
    // Only data says that something was left out of it.
    json.as_object_mut().map(|members| members.shift_remove("payload_omitted"));
    let secrets = json.to_string().matches(SECRET).count();
    let has_masked_key = !has_plain_keys(&json);
    (without_detectors(&masked_words(json).to_string()), secrets, has_masked_key)
}

/// A string is read with its escapes in text, and decoded as data, so a mask that is glued to other
/// characters may end a little differently.
fn masked_words(json: Value) -> Value {
    match json {
        Value::String(text) => widen_masks(&text).into(),
        Value::Array(items) => items.into_iter().map(masked_words).collect(),
        Value::Object(members) => {
            members.into_iter().map(|(key, value)| (key, masked_words(value))).collect()
        }
        other => other,
    }
}

/// In text a name is made of whole words. As data a key may be any string, and also counts as a name
/// with punctuation inside a word, as in `ke_y`.
fn has_plain_keys(json: &Value) -> bool {
    let is_known = |part: &str| WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(part));
    let is_plain = |key: &str| {
        let is_one_word = !key.is_empty() && key.chars().all(char::is_alphanumeric);
        is_one_word || key.split(['_', '-', '.']).all(is_known)
    };
    match json {
        Value::Object(members) => {
            members.iter().all(|(key, value)| is_plain(key) && has_plain_keys(value))
        }
        Value::Array(items) => items.iter().all(has_plain_keys),
        _ => true,
    }
}

/// Whether a part of `text` is too much work to read. That part is masked, and where it starts
/// depends on the length of its line.
fn is_too_hard(text: &str) -> bool {
    let mut findings = Vec::new();
    ENGINE.policy().scanner().scan(text.as_bytes(), &[], &mut findings);
    findings.iter().any(|found| found.basis == Basis::Unread)
}

fn has_hard_string(json: &Value) -> bool {
    match json {
        Value::String(text) => is_too_hard(text),
        Value::Object(members) => members.values().any(has_hard_string),
        Value::Array(items) => items.iter().any(has_hard_string),
        _ => false,
    }
}

/// What becomes of `prefix` and `json` on stderr, the first and the second time.
fn on_stderr(prefix: &str, json: &str) -> [(String, usize, bool); 2] {
    let (text, mut channels) = (format!("{prefix}{json}\n"), Channels::new(&ENGINE));
    [(); 2].map(|()| {
        let out = channels.stderr([text.as_bytes()], Duration::ZERO);
        // A line that is too much work to read may lose its prefix too.
        let parsed = memchr::memchr(b'{', &out).map(|start| serde_json::from_slice(&out[start..]));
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
    // Text is also searched with its escapes as they stand, and only data keeps masked keys apart.
    // With either, the text must merely not show the secret where the data hides it.
    let has_escapes = data.to_string().contains('\\');
    let mut channels = Channels::new(&ENGINE);
    let expected = [(); 2].map(|()| comparable(channels.log(&data)));
    for (prefix, json) in
        [("", format!("{data}")), ("got ", format!("{data}")), ("got ", format!("{data:#}"))]
    {
        let got = on_stderr(prefix, &json);
        // The second time, each has learned all that there is to learn, whatever its order of reading.
        let is_alike = |time: usize| match has_escapes || expected[time].2 {
            true => got[time].1 <= expected[time].1,
            false => got[time] == expected[time],
        };
        let is_hard = || has_hard_string(&data) || is_too_hard(&format!("{prefix}{json}"));
        assert!(
            !has_plain_keys(&data) || is_alike(0) || is_alike(1) || is_hard(),
            "the text {prefix}{json}\ngives {:?}\nbut as data {:?}",
            got[0],
            expected[0],
        );
    }
});
