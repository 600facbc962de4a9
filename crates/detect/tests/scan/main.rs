//! The scanner through its public interface.

mod custom;
mod forms;
mod keys;
mod known;
mod names;
mod pairs;
mod properties;
mod stream;
mod support;
mod wrapped;
