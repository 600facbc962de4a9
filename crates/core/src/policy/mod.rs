//! The policy: read from YAML, merged along `extends`, checked and compiled.

mod compile;
mod compiled;
mod error;
mod file;
mod layers;
mod load;
mod locate;
mod masking;
mod measure;
mod paths;
mod scalars;
mod servers;
mod words;

pub use compiled::Policy;
pub(crate) use compiled::{Allow, Fields, Limits};
pub use error::PolicyError;
pub use file::PolicyTest;
pub use layers::Sources;
pub(crate) use paths::{Cursor, Paths};
pub use scalars::Mode;
pub(crate) use scalars::{Action, Otherwise, Scope};
pub use servers::Exception;
pub(crate) use words::Words;
