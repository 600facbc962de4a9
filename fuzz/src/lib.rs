//! What the fuzz targets share.

pub mod channel;
pub mod log;
pub mod secret;

use mcp_hush_core::{Engine, Policy};

/// Small limits, so that short inputs reach them.
pub const TIGHT_POLICY: &str = "
level: {initial: debug}
limits: {data_bytes: 200, string_bytes: 80, items: 4, depth: 4}
payloads: {echo_bytes: 12}
fields: {allow: [{logger: a, keep: [a, 'b[].a', '**.c']}], omit: ['*.d']}
rate: {logs: {per_second: 1, burst: 4}, progress: {per_second: 1, burst: 2}, per_request: 2}
";

/// Limits that no input reaches. They apply to frames alone, so they would make channels differ.
pub const UNLIMITED_POLICY: &str = "
limits: {data_bytes: 1000000, string_bytes: 1000000, items: 100000, depth: 64}
rate: {logs: off}
";

/// An engine under `policy`.
pub fn engine(policy: &str) -> Engine {
    Engine::new(Policy::from_yaml(policy, &()).expect("the policy is valid"))
}

/// The same, which knows [`secret::SECRET`].
pub fn engine_with_secret(policy: &str) -> Engine {
    let mut engine = engine(policy);
    assert!(engine.learn(secret::SECRET.as_bytes()));
    engine
}

/// A size of chunk for `input`. It follows from the length, so that inputs need no header.
pub fn chunk_bytes(input: &[u8]) -> usize {
    input.len() % 31 + 1
}
