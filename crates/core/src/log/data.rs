//! The way of a log's data, or of a line of JSON: fields, cleaning, the bound and the marker.

use super::bound;
use super::fields::Selection;
use crate::clean::{Cleaner, Place, Unfinished};
use crate::event::{Change, Reason};
use crate::json::{Kind, Outline, Tape, Tree, Value};

/// Cleans `sent`, and hands `finish` the result, or nothing if it can stay as it is. Returns nothing
/// if `fields` drops it whole.
#[inline]
pub(crate) fn clean<'a, T>(
    cleaner: &mut Cleaner<'a>,
    logger: Option<Value<'_>>,
    sent: Value<'_>,
    unfinished: &'a mut Unfinished,
    finish: impl FnOnce(Option<Tree<'_>>) -> T,
) -> Option<T> {
    let (engine, place) = (cleaner.engine(), Place::root("data"));
    let entry = engine.policy.fields.entry(logger, sent);
    let (selected, mut tape, document);
    let data = match engine.policy.fields.select(entry, sent) {
        Selection::Drop => {
            engine.report(cleaner.channel(), Change::Dropped(Reason::Fields));
            return None;
        }
        Selection::All => sent,
        Selection::Part(part) => {
            cleaner.leave_out(Reason::Fields, &place);
            (selected, tape) = (part.to_bytes(), Tape::default());
            document = tape.parse(&selected, Outline::Whole).expect("a tree is valid JSON");
            document.root()
        }
    };
    if data.is_container() && !cleaner.has_scanned_ahead() {
        cleaner.scan_ahead(&[data]);
    }
    if let Some(entry) = entry.filter(|_| engine.policy.words.is_some()) {
        cleaner.kept_names = &entry.names;
    }
    // An array counts as the `items` of an object, which it becomes if it needs the marker.
    let start = if data.kind() == Kind::Array { place.deeper() } else { place };
    let cleaned = cleaner.data(data, &start, unfinished);
    Some(finish(bound::data(data, cleaned, cleaner)))
}
