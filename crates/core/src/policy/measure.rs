//! Refuses YAML that is small as text and huge once read.
//!
//! The YAML library copies what an alias names each time, and takes quadratic time over nested
//! brackets. So a parser that does neither goes over the text first.

use std::collections::HashMap;

use granit_parser::{Event, Parser};

use super::error::PolicyError;

/// About the memory that a policy may take once read: a quarter of a million short values.
const MOST_BYTES: usize = 16 << 20;
/// What a value takes besides its text.
const VALUE_BYTES: usize = 64;
/// The YAML library refuses more too, but only after it has read it all.
const DEEPEST: usize = 128;
/// How many brackets may go unmeasured. Nested, these take milliseconds.
const UNMEASURED_BRACKETS: usize = 1000;

pub(super) fn check(label: &str, text: &str) -> Result<(), PolicyError> {
    let mut total = 0;
    let mut anchored = HashMap::new();
    // For each open list or map, its anchor and the total at its start.
    let mut open = Vec::new();
    let mut measured = 0;
    for event in Parser::new_from_str(text) {
        let (event, span) = match event {
            Ok(event) => event,
            // The YAML library words syntax errors better, and may accept what this parser doesn't.
            Err(_) if is_surely_small(text, measured, total) => return Ok(()),
            Err(error) => {
                return Err(PolicyError::new(label, Some(error.marker().line()), error.info()));
            }
        };
        match event {
            Event::Scalar { value, anchor_id, .. } => {
                total += VALUE_BYTES + value.len();
                anchored.insert(anchor_id, VALUE_BYTES + value.len());
            }
            Event::Alias { anchor_id, .. } => total += anchored.get(&anchor_id).unwrap_or(&0),
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push((anchor_id, total));
                total += VALUE_BYTES;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                anchored.extend(open.pop().map(|(anchor, start)| (anchor, total - start)));
            }
            _ => {}
        }
        let fault = |message| Err(PolicyError::new(label, Some(span.start.line()), message));
        if total > MOST_BYTES {
            return fault(format!("with its aliases expanded it is over {} MiB", MOST_BYTES >> 20));
        }
        if open.len() > DEEPEST {
            return fault(format!("it is nested more than {DEEPEST} levels deep"));
        }
        measured = span.end.byte_offset().unwrap_or(measured);
    }
    Ok(())
}

/// Whether the text is small even if, from `start` on, every `*` repeats all that came before.
fn is_surely_small(text: &str, start: usize, total: usize) -> bool {
    let rest = &text[start..];
    let aliases = if text.contains('&') { rest.matches('*').count() } else { 0 };
    let largest = total + rest.len() * VALUE_BYTES / 2;
    largest.saturating_mul(aliases + 1) <= MOST_BYTES
        && rest.matches(['[', '{']).count() <= UNMEASURED_BRACKETS
}
