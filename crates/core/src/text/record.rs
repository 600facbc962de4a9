//! A line that is a JSON object, and so counts as a log's data.

use crate::clean::{Cleaner, Learned, Unfinished};
use crate::engine::Engine;
use crate::event::Channel;
use crate::json::{Kind, Outline};
use crate::log::data;
use crate::scratch::Scratch;

/// Appends `line`, cleaned, if it is a JSON object, and says whether it is. `flush` is called first.
pub(super) fn clean(
    engine: &Engine,
    learned: &mut Learned,
    channel: Channel,
    unfinished: &mut Unfinished,
    line: &[u8],
    out: &mut Vec<u8>,
    flush: impl FnOnce(&mut Learned, &mut Vec<u8>),
) -> bool {
    let (text, line_break) = line.split_at(line.trim_ascii_end().len());
    Scratch::with(|Scratch { tape, workspace }| {
        let Some(document) = tape.parse(text, Outline::Whole) else { return false };
        flush(learned, out);
        let (record, mut cleaner) =
            (document.root(), Cleaner::new(engine, learned, workspace, channel));
        let logger = engine.policy.fields.has_rules().then(|| record.get("logger")).flatten();
        data::clean(
            &mut cleaner,
            logger.filter(|it| it.kind() == Kind::String),
            record,
            unfinished,
            |cleaned| {
                match cleaned {
                    Some(cleaned) => cleaned.write(out),
                    None => out.extend_from_slice(text),
                }
                out.extend_from_slice(line_break);
            },
        );
        true
    })
}
