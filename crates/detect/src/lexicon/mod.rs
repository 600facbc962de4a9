//! Every word list, as data.

pub(crate) mod dictionary;
mod hash_set;
pub(crate) mod keys;
pub(crate) mod labels;
pub(crate) mod languages;
pub(crate) mod list;
pub(crate) mod meaning;
pub(crate) mod names;
pub(crate) mod network;
pub(crate) mod people;
pub(crate) mod prose;
pub(crate) mod tokens;
