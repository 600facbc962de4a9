//! Bytes, lines, quotes and escapes. Nothing here knows what a secret is.

pub(crate) mod alphabet;
pub(crate) mod arguments;
pub(crate) mod bytes;
pub(crate) mod cursor;
pub(crate) mod escapes;
pub(crate) mod markers;
pub(crate) mod mix;
pub(crate) mod quote;
pub(crate) mod texture;
pub(crate) mod vector;
