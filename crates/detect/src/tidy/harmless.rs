//! What a name shows to be harmless: the card number under `trace_id`, the address under `version`.

use crate::finding::{Basis, Finding};
use crate::judge::name::Name;
use crate::judge::names::Names;
use crate::lexicon::meaning::Kind;
use crate::registry::DetectorId;
use crate::text::bytes::{is_blank, is_word};
use crate::text::cursor::Line;
use crate::text::quote::is_quote;

/// Longer names are judged by their end.
const NAME_BYTES: usize = 64;

/// Whether `name` spares a finding at the start of its value.
pub(crate) fn makes_harmless(name: Name, found: &Finding) -> bool {
    match name.kind {
        Kind::Version => found.detector == DetectorId::IP || found.basis == Basis::Lookalike,
        Kind::Id => found.basis == Basis::Lookalike,
        _ => false,
    }
}

/// Whether the name before a finding spares it.
pub(super) fn has_harmless_name(names: &Names, line: Line<'_>, found: &Finding) -> bool {
    if !makes_harmless(Name::of(Kind::Version), found) {
        return false;
    }
    let near = line.from(found.start.saturating_sub(NAME_BYTES));
    let end = near
        .run_back(found.start, |byte| is_blank(byte) || is_quote(byte) || b":=>".contains(&byte));
    let (name, gap) = (near.get(near.run_back(end, is_word)..end), near.get(end..found.start));
    // In a sentence most such names are only words: "gave up after …".
    let is_bound = gap.iter().any(|byte| b":=".contains(byte))
        || name.eq_ignore_ascii_case(b"id")
        || name.ends_with(b"_id");
    is_bound && makes_harmless(names.judge(name), found)
}
