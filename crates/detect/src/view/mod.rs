//! Copies of a text with something undone, so that no rule has to know about it.

pub(crate) mod colours;
pub(crate) mod copy;
pub(crate) mod escaped;
