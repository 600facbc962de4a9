//! Where a value stands in its frame. Places live on the stack and cost nothing until reported.

use mcp_hush_detect::Name;
use smallvec::SmallVec;

/// A longer key is more likely to be data than a field's name.
const LONGEST_KEY_SHOWN: usize = 40;
/// Deeper steps are left out of a path.
const LONGEST_PATH: usize = 160;

pub(super) type Path = SmallVec<[u8; 128]>;

#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    parent: Option<&'a Place<'a>>,
    step: Step<'a>,
    /// The name by which a value here is judged.
    pub(super) name: Name,
    /// Whether the allowlist of words leaves a string here alone.
    pub(super) is_trusted: bool,
    /// 1 at the root.
    pub(super) depth: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Root(&'a str),
    Key(&'a [u8]),
    /// A key in which something was found.
    Hidden,
    Item,
}

impl<'a> Place<'a> {
    pub(crate) fn root(label: &'a str) -> Self {
        Self {
            parent: None,
            step: Step::Root(label),
            name: Name::PLAIN,
            is_trusted: false,
            depth: 1,
        }
    }

    /// The same place, for a value that may yet be wrapped in an object.
    pub(crate) fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    #[inline]
    pub(super) fn child(&'a self, step: Step<'a>, name: Name) -> Self {
        let is_trusted = self.is_trusted && matches!(step, Step::Item);
        Self { parent: Some(self), step, name, is_trusted, depth: self.depth + 1 }
    }

    pub(super) fn trusted(self) -> Self {
        Self { is_trusted: true, ..self }
    }

    pub(super) fn write(&self, path: &mut Path) {
        if let Some(parent) = self.parent {
            parent.write(path);
        }
        match self.step {
            _ if path.len() > LONGEST_PATH => {}
            Step::Root(label) => path.extend_from_slice(label.as_bytes()),
            Step::Item => path.extend_from_slice(b"[]"),
            Step::Key(key) if is_field_name(key) => {
                path.push(b'.');
                path.extend_from_slice(key);
            }
            Step::Key(_) | Step::Hidden => path.extend_from_slice(b".*"),
        }
    }
}

/// Maps keyed by people, ids or hosts must not put those in an audit file.
pub(super) fn is_field_name(key: &[u8]) -> bool {
    key.len() <= LONGEST_KEY_SHOWN
        && key.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte))
        && key.iter().filter(|byte| byte.is_ascii_digit()).count() <= 3
}
