//! Users' own rules. One pass over their literals picks the few that have to run.

mod grams;
mod pattern;

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input};
use foldhash::HashMap;
use grams::Grams;
use pattern::Parsed;
pub use pattern::{PatternError, pattern};
use regex::bytes::Regex;

use crate::finding::{Basis, Finding};
use crate::registry::{DETECTORS, Detector, DetectorId, Group};

/// A pattern that may have more states is compiled at once, to learn whether it is too large.
const LAZY_WEIGHT: usize = 10_000;

/// How many of the listed detectors have ids that no rule may take: those of the first release. A
/// stored policy must still load when a later one adds a detector with the id of one of its rules.
/// The two then share an action.
const RESERVED: usize = DetectorId::PERSON.index();

/// A pattern of the user's, and the detector that its matches belong to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CustomRule {
    /// The detector's id. Several rules may share one.
    pub id: String,
    /// The detector's group. The first rule with an id sets it.
    pub group: Group,
    /// A regular expression, as [`pattern`] reads it.
    pub pattern: String,
}

/// A custom rule that can't be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault}")]
#[non_exhaustive]
pub struct RuleError {
    /// The rule's position in the list.
    pub index: usize,
    /// What is wrong with it.
    pub fault: RuleFault,
}

/// What is wrong with a custom rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleFault {
    /// Its id could not stand in a mask.
    #[error("the id must be 1 to 64 lower-case letters, digits and underscores")]
    BadId,
    /// Its id is that of a built-in detector or of a group.
    #[error("the id is built in; choose another")]
    TakenId,
    /// Its pattern can't be used.
    #[error(transparent)]
    Pattern(#[from] PatternError),
}

#[derive(Debug)]
struct Rule {
    detector: DetectorId,
    source: String,
    unicode: bool,
    spans_lines: bool,
    shortest: usize,
    regex: OnceLock<Result<Regex, PatternError>>,
}

#[derive(Debug)]
pub(crate) struct CustomRules {
    rules: Vec<Rule>,
    literals: Option<AhoCorasick>,
    /// A bit for each gram of each literal. Sampling these is far quicker than the automaton.
    grams: Option<Grams>,
    /// The rule of each literal.
    owners: Vec<usize>,
    /// The rules that have no literal.
    always: Vec<usize>,
}

impl CustomRules {
    /// Checks the rules and adds their ids to `detectors`.
    pub(crate) fn new(
        written: &[CustomRule],
        detectors: &mut Vec<Detector>,
    ) -> Result<Option<Self>, RuleError> {
        if written.is_empty() {
            return Ok(None);
        }
        let (mut ids, mut literals) = (HashMap::default(), Vec::new());
        let mut all = Self {
            rules: Vec::new(),
            literals: None,
            grams: None,
            owners: Vec::new(),
            always: Vec::new(),
        };
        for (index, rule) in written.iter().enumerate() {
            let error = |fault| RuleError { index, fault };
            check_id(&rule.id).map_err(error)?;
            let detector = *ids.entry(&rule.id).or_insert_with(|| {
                detectors.push(Detector {
                    id: rule.id.clone().into(),
                    group: rule.group,
                    about: "a custom rule",
                });
                DetectorId::at(detectors.len() - 1)
            });
            let parsed = Parsed::new(&rule.pattern).map_err(|fault| error(fault.into()))?;
            all.rules
                .push(Rule::new(rule, detector, &parsed).map_err(|fault| error(fault.into()))?);
            match parsed.literals() {
                Some(own) => literals.extend(own),
                None => all.always.push(index),
            }
            all.owners.resize(literals.len(), index);
        }
        if !literals.is_empty() {
            all.grams = Grams::new(&literals);
            all.literals = AhoCorasick::builder()
                .ascii_case_insensitive(true)
                .kind(Some(AhoCorasickKind::DFA))
                .build(literals)
                .ok();
        }
        if all.literals.is_none() {
            all.always = (0..written.len()).collect();
        }
        Ok(Some(all))
    }

    pub(crate) fn find(&self, text: &[u8], out: &mut Vec<Finding>) {
        for &rule in &self.always {
            self.rules[rule].find(text, 0..text.len(), out);
        }
        let Some(literals) = &self.literals else { return };
        let mut search = None;
        let mut stretch = |stretch: Range<usize>| {
            for hit in literals.find_overlapping_iter(Input::new(text).span(stretch)) {
                let search: &mut Search = search.get_or_insert_default();
                let index = self.owners[hit.pattern()];
                if let Some(part) =
                    search.part(index, self.rules[index].spans_lines, text, hit.end())
                {
                    self.rules[index].find(text, part, out);
                }
            }
        };
        let Some(grams) = &self.grams else { return stretch(0..text.len()) };
        let mut from = 0;
        while let Some((found, resume)) = grams.next(text, from) {
            stretch(found);
            from = resume;
        }
    }
}

/// What has been searched of one text, so that no rule reads anything twice.
#[derive(Default)]
struct Search {
    /// How far each rule has come.
    reached: HashMap<usize, usize>,
    /// The line of the latest literal.
    line: Range<usize>,
}

impl Search {
    /// What `rule` has yet to search, given one of its literals that ends at `end`.
    fn part(
        &mut self,
        rule: usize,
        spans_lines: bool,
        text: &[u8],
        end: usize,
    ) -> Option<Range<usize>> {
        let reached = self.reached.entry(rule).or_insert(0);
        if end <= *reached {
            return None;
        }
        if !self.line.contains(&(end - 1)) {
            let start = memchr::memrchr(b'\n', &text[..end - 1]).map_or(0, |newline| newline + 1);
            self.line = start
                ..memchr::memchr(b'\n', &text[end - 1..])
                    .map_or(text.len(), |newline| end + newline);
        }
        let part = if spans_lines { 0..text.len() } else { self.line.clone() };
        *reached = part.end;
        Some(part)
    }
}

fn check_id(id: &str) -> Result<(), RuleFault> {
    if !(1..=64).contains(&id.len())
        || !id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
    {
        return Err(RuleFault::BadId);
    }
    let mut fixed = DETECTORS[..RESERVED].iter();
    let is_taken =
        matches!(id, "credentials" | "personal" | "internal") || fixed.any(|it| it.id == id);
    if is_taken { Err(RuleFault::TakenId) } else { Ok(()) }
}

impl Rule {
    fn new(
        written: &CustomRule,
        detector: DetectorId,
        parsed: &Parsed,
    ) -> Result<Self, PatternError> {
        let rule = Self {
            detector,
            source: written.pattern.clone(),
            unicode: parsed.unicode,
            spans_lines: pattern::spans_lines(&parsed.hir),
            shortest: parsed.hir.properties().minimum_len().unwrap_or(usize::MAX),
            regex: OnceLock::new(),
        };
        if pattern::weight(&parsed.hir) > LAZY_WEIGHT {
            rule.regex().as_ref().map_err(Clone::clone)?;
        }
        Ok(rule)
    }

    fn regex(&self) -> &Result<Regex, PatternError> {
        self.regex.get_or_init(|| pattern::compile(&self.source, self.unicode))
    }

    fn find(&self, text: &[u8], part: Range<usize>, out: &mut Vec<Finding>) {
        if part.len() < self.shortest {
            return;
        }
        // What can't be examined must not pass.
        let finding = |range| Finding::new(range, self.detector, Basis::Pattern);
        let Ok(regex) = self.regex() else { return out.push(finding(part)) };
        let text = &text[..part.end];
        let mut at = part.start;
        while let Some(found) = regex.find_at(text, at) {
            out.push(finding(found.range()));
            at = found.end();
        }
    }
}
