//! What a name says about its value. JSON members and pairs in text are both judged here.

pub(crate) mod columns;
pub(crate) mod headers;
pub(crate) mod name;
pub(crate) mod names;
pub(crate) mod personal;
pub(crate) mod placeholder;
pub(crate) mod record;
pub(crate) mod secret;
