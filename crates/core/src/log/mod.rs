//! A log frame's way once it has passed the level and the rate: repair, fields, clean, bound.

mod bound;
pub(crate) mod data;
pub(crate) mod envelope;
mod fields;
mod repair;

use crate::clean::{Cleaner, Place, Unfinished};
use crate::engine::Engine;
use crate::event::{Change, Channel, CleanedLog, Reason};
use crate::json::{Document, Edits, Outline, Tape, Tree, Value};
use crate::level::Level;
use crate::verdict::Verdict;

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
    pub(crate) fn clean<'c>(
        &self,
        engine: &Engine,
        cleaner: Cleaner<'c>,
        unfinished: &'c mut Unfinished,
    ) -> Verdict {
        match self.data.filter(|_| self.is_valid()) {
            Some(data) => self.clean_valid(data, engine, cleaner, unfinished),
            None => self.clean_repaired(engine, cleaner, unfinished),
        }
    }

    fn clean_repaired<'c>(
        &self,
        engine: &Engine,
        mut cleaner: Cleaner<'c>,
        unfinished: &'c mut Unfinished,
    ) -> Verdict {
        engine.report(Channel::Log, Change::Repaired);
        if self.is_partly_unparsed() {
            cleaner.leave_out(Reason::Size, &Place::root("data"));
        }
        let (repaired, mut tape) = (self.repaired(), Tape::default());
        let document = tape.parse(&repaired, Outline::Whole).expect("repair writes valid JSON");
        let log = Log::read(&document, document.root().get("params"), true);
        let data = log.data.expect("repair writes data");
        match log.clean_valid(data, engine, cleaner, unfinished) {
            Verdict::Forward => Verdict::Replace(repaired),
            verdict => verdict,
        }
    }

    fn clean_valid<'c>(
        &self,
        sent: Value<'_>,
        engine: &Engine,
        mut cleaner: Cleaner<'c>,
        unfinished: &'c mut Unfinished,
    ) -> Verdict {
        let meta = self.meta.and_then(|meta| bound::meta(meta, &mut cleaner));
        // Rules may leave much less to scan, and a message that goes on from the last is read with it.
        let goes_on = !sent.is_container() && unfinished.has_message();
        if let Some(logger) = self.logger.filter(|_| !engine.policy.fields.has_rules() && !goes_on)
        {
            cleaner.scan_ahead(&if logger.index() < sent.index() {
                [logger, sent]
            } else {
                [sent, logger]
            });
        }
        let logger = self.logger.and_then(|logger| cleaner.label(logger, &Place::root("logger")));
        let finish = |cleaned: Option<Tree<'_>>| {
            self.publish(engine, logger.as_ref(), cleaned.as_ref().unwrap_or(&Tree::Same(sent)));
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
        };
        data::clean(&mut cleaner, self.logger, sent, unfinished, finish)
            .unwrap_or(Verdict::Drop(Reason::Fields))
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
