//! Which logs pass: by their level, and by the rates of the connection and of their request.

use super::outlet::Hint;
use super::turn::Turn;
use super::{Connection, Position};
use crate::clean::Cleaner;
use crate::event::{Channel, Reason};
use crate::level::Level;
use crate::log::Log;
use crate::verdict::Verdict;

impl Connection {
    #[inline]
    pub(super) fn log(&mut self, turn: &mut Turn<'_>, log: &Log<'_>) -> Verdict {
        let engine = turn.engine;
        let threshold = self.threshold(engine);
        if threshold.is_none_or(|threshold| log.level < threshold) {
            let is_unchosen =
                !self.handshake.levels_are_per_request() && self.handshake.level.is_none();
            if (threshold.is_none() || is_unchosen)
                && log.level >= engine.policy.floor
                && engine.enforces()
            {
                turn.outlet.hint(engine, Hint::NoLevel);
            }
            return turn.drop(Channel::Log, Reason::Level);
        }
        if self.position != Position::Capture && !self.admit_log(turn, log.level) {
            if engine.enforces() {
                turn.outlet.suppress(log.level, turn.now);
            }
            return turn.drop(Channel::Log, Reason::Rate);
        }
        if self.position == Position::ServerSideOnly {
            // Nobody may be watching the deadline, and this may be the last frame.
            self.flush(engine, turn.outlet);
        }
        let cleaner = Cleaner::new(engine, &mut self.learned, turn.workspace, Channel::Log);
        log.clean(engine, cleaner, &mut turn.outlet.unfinished)
    }

    /// Charges a log to its level's limiter and to its request, if both can pay.
    #[inline]
    fn admit_log(&mut self, turn: &mut Turn<'_>, level: Level) -> bool {
        let rates = &turn.engine.policy.rates;
        let mut admits = || self.limiters[level as usize].admits(rates.logs, turn.now);
        match (rates.per_request.filter(|_| level < Level::Error), &mut turn.outlet.charged) {
            (Some(allowance), Some(charged)) => {
                let paid = *charged < allowance && admits();
                *charged += u32::from(paid);
                paid
            }
            (Some(allowance), None) if self.handshake.levels_are_per_request() => {
                let request_to_charge = self.requests.request_to_charge(level).filter(|_| admits());
                request_to_charge
                    .map(|request_to_charge| self.requests.charge(request_to_charge, allowance))
                    .is_some()
            }
            _ => admits(),
        }
    }
}
