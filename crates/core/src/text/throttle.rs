//! `rate.stderr`: drops whole lines, and counts them.

use std::io::Write;
use std::time::Instant;

use crate::engine::Engine;
use crate::event::{Change, Channel, Reason};
use crate::rate::{Limiter, Suppressed};

#[derive(Default)]
pub(crate) struct Throttle {
    limiter: Limiter,
    pub(crate) suppressed: Suppressed,
    /// Whether the line under way passes.
    line_passes: Option<bool>,
}

impl Throttle {
    pub(crate) fn pass(&mut self, engine: &Engine, text: &[u8], now: Instant, out: &mut Vec<u8>) {
        for part in text.split_inclusive(|byte| *byte == b'\n') {
            if self.line_passes.is_none() && self.suppressed.is_due(now) {
                self.report(out);
            }
            let passes = *self.line_passes.get_or_insert_with(|| {
                let passes = self.limiter.admits(engine.policy.rates.stderr, now);
                if !passes {
                    self.suppressed.add(now);
                    engine.report(Channel::Stderr, Change::Dropped(Reason::Rate));
                }
                passes
            });
            if passes {
                out.extend_from_slice(part);
            }
            self.line_passes.take_if(|_| part.ends_with(b"\n"));
        }
    }

    pub(crate) fn report(&mut self, out: &mut Vec<u8>) {
        if let Some(count) = self.suppressed.take() {
            // Writing to memory can't fail.
            let _ = writeln!(out, "mcp-hush: {count} messages suppressed (lines past rate.stderr)");
        }
    }
}
