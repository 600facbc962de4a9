//! Finds credentials and personal data in log text.
//!
//! Text goes in as bytes, which need not be valid UTF-8, and [`Finding`]s come out. What to put in
//! their place is the caller's choice.
//!
//! ```
//! use mcp_hush_detect::Scanner;
//!
//! let (scanner, mut findings) = (Scanner::default(), Vec::new());
//! let text = "login failed: user=ada password=tulip-42";
//! scanner.scan(text.as_bytes(), &[], &mut findings);
//! assert_eq!(&text[findings[0].range()], "tulip-42");
//! assert_eq!(scanner.detectors()[findings[0].detector.index()].id, "secret");
//! ```

mod allowlist;
mod anchor;
mod batch;
mod custom;
mod dispatch;
mod finding;
mod judge;
mod known;
mod learn;
mod lexicon;
mod pass;
mod registry;
mod resolve;
mod rules;
mod scanner;
mod search;
mod shapes;
mod stream;
mod syntax;
mod text;
mod tidy;
mod view;

pub use batch::{Batch, Scanned};
pub use custom::{CustomRule, PatternError, RuleError, RuleFault, pattern};
pub use finding::{Basis, Finding};
pub use judge::name::Name;
pub use judge::record::Record;
pub use judge::secret::has_size;
pub use known::echoes::Echoes;
pub use known::store::Origin;
pub use known::values::KnownValues;
pub use learn::FileKind;
pub use pass::Context;
pub use registry::{Detector, DetectorId, Group};
pub use resolve::resolve;
pub use scanner::{Additions, Scalar, Scanner, Sequence, ValueKind};
pub use search::{PayloadRules, Search};
pub use stream::{Flow, Piece, TextStream};
pub use text::arguments::options;
pub use text::markers::{LONGEST_MASK, MASK_OPENING, OMITTED, length as mask_length};
