//! What must hold for every log that reaches a client.

use std::collections::HashMap;

use serde_json::value::RawValue;

use crate::secret::assert_gone;

/// The `limits.data_bytes` of [`TIGHT_POLICY`](crate::TIGHT_POLICY).
const DATA_BYTES: usize = 200;

type Object<'a> = HashMap<String, &'a RawValue>;

/// If `frame` is a log, panics unless it is strict JSON within the limits, and has lost the secret.
#[track_caller]
pub fn assert_clean_if_log(frame: &[u8]) {
    let text = String::from_utf8_lossy(frame);
    let Ok(members) = serde_json::from_str::<Object<'_>>(&text) else { return };
    let method = members.get("method").and_then(|it| serde_json::from_str::<String>(it.get()).ok());
    if method.as_deref() != Some("notifications/message") || !members.contains_key("jsonrpc") {
        return;
    }
    assert!(str::from_utf8(frame).is_ok() && members.len() == 3, "not repaired: {text}");
    let params: Object<'_> = serde_json::from_str(members["params"].get()).expect("params");
    assert!(params.contains_key("level"), "no level: {text}");
    assert!(params["data"].get().len() <= DATA_BYTES, "too long: {text}");
    // Keys of `_meta` that the protocol reads are never touched.
    for (_, value) in params.iter().filter(|(key, _)| *key != "_meta") {
        assert_gone(value.get().as_bytes());
    }
}
