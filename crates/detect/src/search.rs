//! What a scan looks for, beside what the detectors find by themselves.

use crate::finding::Finding;
use crate::known::echoes::Echoes;
use crate::known::forms;
use crate::known::values::KnownValues;

/// What a scan looks for, beside what the detectors find by themselves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Search<'a> {
    /// Values that have been learned.
    pub known: &'a [&'a KnownValues],
    /// Payloads, or copies of requests and results, which are reported as
    /// [`DetectorId::PAYLOAD`](crate::DetectorId::PAYLOAD).
    pub payloads: Option<PayloadRules<'a>>,
}

impl Search<'_> {
    /// Appends each known value in `text`, as [`KnownValues::find`] does for one set.
    #[inline]
    pub fn find_known(&self, text: &[u8], out: &mut Vec<Finding>) {
        forms::find(self.known.iter().filter_map(|set| set.forms()), text, out);
    }
}

/// How copies of requests and results are recognised.
#[derive(Clone, Copy, Debug)]
pub struct PayloadRules<'a> {
    /// The size from which a value under a name like `body`, or a repeated argument, is one.
    pub large: usize,
    /// The arguments of requests.
    pub echoes: &'a Echoes,
}
