//! A log frame's way once it has passed the level and the rate: repair, fields, clean, bound.

mod bound;
mod fields;
mod repair;

use mcp_hush_detect::Carry;

use crate::clean::{Cleaner, Place};
use crate::engine::Engine;
use crate::event::{Change, Channel, CleanedLog, Reason};
use crate::json::{Document, Edits, Kind, Outline, Tape, Tree, Value};
use crate::level::Level;
use crate::verdict::Verdict;
use fields::Selection;

pub(crate) const METHOD: &str = "notifications/message";

/// The parts of a log frame.
pub(crate) struct Log<'a> {
    document: &'a Document<'a>,
    pub(crate) level: Level,
    logger: Option<Value<'a>>,
    data: Option<Value<'a>>,
    meta: Option<Value<'a>>,
    /// Whether its members are just those of the schema, each once and of the right type.
    is_regular: bool,
}

impl Log<'_> {
    pub(crate) fn clean(
        &self,
        engine: &Engine,
        cleaner: Cleaner<'_>,
        carry: &mut Carry,
    ) -> Verdict {
        match self.data.filter(|_| self.is_valid()) {
            Some(data) => self.clean_valid(data, engine, cleaner, carry),
            None => self.clean_repaired(engine, cleaner, carry),
        }
    }

    fn clean_repaired(
        &self,
        engine: &Engine,
        mut cleaner: Cleaner<'_>,
        carry: &mut Carry,
    ) -> Verdict {
        engine.report(Channel::Log, Change::Repaired);
        if self.is_partly_folded() {
            cleaner.leave_out(Reason::Size, &Place::root("data"));
        }
        let (repaired, mut tape) = (self.repaired(), Tape::default());
        let document = tape.parse(&repaired, Outline::Whole).expect("repair writes valid JSON");
        let log = Log::read(&document, document.root().get("params"), true);
        let data = log.data.expect("repair writes data");
        match log.clean_valid(data, engine, cleaner, carry) {
            Verdict::Forward => Verdict::Replace(repaired),
            verdict => verdict,
        }
    }

    fn clean_valid(
        &self,
        sent: Value<'_>,
        engine: &Engine,
        mut cleaner: Cleaner<'_>,
        carry: &mut Carry,
    ) -> Verdict {
        let place = Place::root("data");
        let (selected, mut tape, document);
        let data = match engine.policy.fields.select(self.logger, sent) {
            Selection::Drop => {
                engine.report(Channel::Log, Change::Dropped(Reason::Fields));
                return Verdict::Drop(Reason::Fields);
            }
            Selection::All => sent,
            Selection::Part(part) => {
                cleaner.leave_out(Reason::Fields, &place);
                (selected, tape) = (part.to_bytes(), Tape::default());
                document = tape.parse(&selected, Outline::Whole).expect("a tree is valid JSON");
                document.root()
            }
        };
        let logger = self.logger.and_then(|logger| cleaner.label(logger, &Place::root("logger")));
        let meta = self.meta.and_then(|meta| bound::meta(meta, &mut cleaner, engine));
        // An array counts as the `items` of an object, which it becomes if it needs the marker.
        let start = if data.kind() == Kind::Array { place.deeper() } else { place };
        let cleaned = cleaner.value(data, &start, Some(carry));
        let cleaned = bound::data(data, cleaned, &mut cleaner, engine);
        self.publish(engine, logger.as_ref(), cleaned.as_ref().unwrap_or(&Tree::Same(data)));
        if cleaned.is_none() && logger.is_none() && meta.is_none() {
            return Verdict::Forward;
        }
        let mut edits = Edits::default();
        edits.replace(sent, cleaned);
        for (old, new) in [(self.logger, logger), (self.meta, meta)] {
            if let Some(old) = old {
                edits.replace(old, new);
            }
        }
        edits.apply(self.document.text()).map_or(Verdict::Forward, Verdict::Replace)
    }

    fn publish(&self, engine: &Engine, cleaned_logger: Option<&Tree<'_>>, data: &Tree<'_>) {
        if engine.log_listeners.is_empty() {
            return;
        }
        let logger = match cleaned_logger {
            Some(Tree::Text(text)) => Some(text.into()),
            _ => self.logger.and_then(Value::text),
        };
        let (logger, data) = (logger.as_deref().map(String::from_utf8_lossy), data.to_bytes());
        let data = String::from_utf8_lossy(&data);
        let traceparent = self.meta.and_then(|meta| meta.get("traceparent")?.text());
        let traceparent = traceparent.as_deref().and_then(|text| str::from_utf8(text).ok());
        let log =
            CleanedLog { level: self.level, logger: logger.as_deref(), data: &data, traceparent };
        engine.log_listeners.iter().for_each(|listener| listener(&log));
    }
}
