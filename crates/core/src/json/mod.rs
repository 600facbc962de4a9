//! JSON as MCP clients read it, without building a tree.
//!
//! A strict parser would lose responses that clients accept (`NaN`, invalid UTF-8, lone
//! surrogates, deep nesting), and would let logs of those kinds pass for something else. This one
//! accepts them, notes where each value stands, and leaves the bytes where they are.

mod edits;
mod key_filter;
mod node;
mod parse;
mod reader;
mod string;
#[cfg(test)]
mod tests;
mod tree;
mod value;

pub(crate) use edits::Edits;
pub(crate) use parse::{MAX_DEPTH, Outline, Tape};
pub(crate) use reader::Kind;
pub(crate) use string::{encoded_width, unescape};
pub(crate) use tree::Tree;
pub(crate) use value::{Document, Value, elements, pick};
