//! Findings over time, in steps that widen as the period grows.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::sum::Sum;

/// More bars than this get too thin to point at.
const MAX_BARS: i64 = 96;
const DAY: i64 = 86_400;
/// Each divides the next, so that bars merge exactly. After the last, steps double.
const STEPS: [i64; 9] = [1, 10, 60, 300, 900, 3600, 3 * 3600, 6 * 3600, DAY];

pub(super) struct Timeline {
    /// In seconds.
    step: i64,
    /// By the number of steps since 1970.
    bars: BTreeMap<i64, Sum>,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { step: STEPS[0], bars: BTreeMap::new() }
    }
}

impl Timeline {
    pub(super) fn add(&mut self, time: Timestamp, sum: &Sum) {
        self.bars.entry(time.as_second().div_euclid(self.step)).or_default().add(sum);
        while self.span().is_some_and(|(first, last)| last - first >= MAX_BARS) {
            let wider = STEPS.into_iter().find(|&step| step > self.step).unwrap_or(self.step * 2);
            for (index, sum) in std::mem::take(&mut self.bars) {
                self.bars.entry(index.div_euclid(wider / self.step)).or_default().add(&sum);
            }
            self.step = wider;
        }
    }

    /// Every step from the first record to the last, with a label for its start.
    pub(super) fn bars(&self) -> Vec<(String, Sum)> {
        let format = match self.step {
            ..60 => "%T",
            60..DAY => "%b %-d %R",
            _ => "%F",
        };
        let bar = |index: i64| {
            let start = Timestamp::from_second(index * self.step).unwrap_or(Timestamp::MIN);
            (start.strftime(format).to_string(), self.bars.get(&index).copied().unwrap_or_default())
        };
        self.span().into_iter().flat_map(|(first, last)| first..=last).map(bar).collect()
    }

    /// The width of a bar in words, such as `5 minutes`.
    pub(super) fn step(&self) -> String {
        let (size, unit) = match self.step {
            ..60 => (1, "second"),
            60..3600 => (60, "minute"),
            3600..DAY => (3600, "hour"),
            _ => (DAY, "day"),
        };
        crate::table::counted((self.step / size).unsigned_abs(), unit)
    }

    fn span(&self) -> Option<(i64, i64)> {
        Some((*self.bars.first_key_value()?.0, *self.bars.last_key_value()?.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widening_keeps_every_finding_in_its_own_day() {
        let (mut timeline, mut one) = (Timeline::default(), Sum::default());
        one.masked = 1;
        for hour in 0..24 * 30 {
            let time = Timestamp::from_second(hour * 3600 + 59).unwrap();
            timeline.add(time, &one);
        }
        let bars = timeline.bars();
        assert_eq!((timeline.step().as_str(), bars.len()), ("1 day", 30));
        assert_eq!(bars[29].0, "1970-01-30");
        assert!(bars.iter().all(|(_, sum)| sum.masked == 24));
    }
}
