//! Standard error, stray standard output, and any other text that comes as a stream of lines.

mod reader;
mod record;
mod throttle;

pub(crate) use reader::{Input, Reader};
pub(crate) use throttle::Throttle;
