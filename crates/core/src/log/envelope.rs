//! The envelope of a log frame as the SDKs write it, which spares parsing it.

/// What stands before and after `params`.
const ENVELOPES: [(&[u8], &[u8]); 3] = [
    (br#"{"jsonrpc":"2.0","method":"notifications/message","params":"#, b"}"),
    (br#"{"method":"notifications/message","params":"#, br#","jsonrpc":"2.0"}"#),
    (br#"{"jsonrpc": "2.0", "method": "notifications/message", "params": "#, b"}"),
];

/// Where the `params` of `frame` stand, if it is a log in a usual envelope. They have yet to be
/// checked for being one JSON value.
#[inline]
pub(crate) fn params(frame: &[u8]) -> Option<std::ops::Range<usize>> {
    let frame = frame.strip_suffix(b"\r").unwrap_or(frame);
    ENVELOPES.iter().find_map(|(start, end)| {
        let params = frame.strip_prefix(*start)?.strip_suffix(*end)?;
        Some(start.len()..start.len() + params.len())
    })
}
