//! Puts findings in order, and merges those that overlap.

use crate::finding::{Basis, Finding};
use crate::registry::DetectorId;

/// Sorts `findings`, and merges each stretch of overlapping ones into one.
///
/// A stretch that holds a payload is a payload. Any other is named after the finding with the
/// least `rank`, then after the earliest, then after the most specific.
pub fn resolve<R: Ord>(findings: &mut Vec<Finding>, rank: impl Fn(&Finding) -> R) {
    if findings.len() < 2 {
        return;
    }
    sort(findings);
    // What was seen before is named as it was then, if that detector finds it again.
    let key = |found: &Finding| {
        let is_masked = found.detector != DetectorId::PAYLOAD;
        is_masked.then(|| (rank(found), found.basis == Basis::FromOutput))
    };
    findings.dedup_by(|next, kept| {
        if next.start >= kept.end {
            return false;
        }
        let widest = if next.start == kept.start && next.end > kept.end { *next } else { *kept };
        let lead = if key(next) < key(kept) { *next } else { *kept };
        let (is_rest, quote) = (kept.is_rest || next.is_rest, widest.quote.or(next.quote));
        let covers_quoted = widest.quote.is_some() || next.range() == kept.range();
        *kept = lead.at(kept.start..kept.end.max(next.end));
        (kept.is_rest, kept.quote) = (is_rest, quote.filter(|_| covers_quoted));
        true
    });
}

/// Sorts by the start, and then puts the most specific first.
pub(crate) fn sort(findings: &mut [Finding]) {
    // Each rule appends its findings in order, and a stable sort merges such runs.
    findings.sort_by_key(|found| {
        ((found.start as u64) << 24)
            | (u64::from(specificity(found)) << 16)
            | u64::from(found.detector.index() as u16)
    });
}

/// A vendor's name says more than `token` or `secret`, and less than `known_value`.
fn specificity(found: &Finding) -> u8 {
    match found.detector {
        DetectorId::KNOWN_VALUE | DetectorId::URL_PASSWORD | DetectorId::PRIVATE_KEY => 0,
        _ if found.basis == Basis::Pattern => 3,
        detector if detector.listed_group().is_none() => 1,
        _ => 2,
    }
}
