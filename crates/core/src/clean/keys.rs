//! Keys: what they mean, their masks, and keeping masked ones apart.

use foldhash::{HashMap, HashMapExt};
use mcp_hush_detect::{Name, Search};

use super::memo::Facts;
use super::place::{Place, is_field_name};
use super::{Cleaner, cut};
use crate::json::{Tree, Value};

impl Cleaner<'_> {
    /// Cleans a name, such as a logger's.
    #[inline]
    pub(crate) fn label<'v>(&mut self, label: Value<'v>, place: &Place<'_>) -> Option<Tree<'v>> {
        if self.is_known_clean(label) { None } else { self.value(label, &place.trusted()) }
    }

    /// What a key means, and whether it is sure to need no change.
    #[inline(always)]
    pub(super) fn key(&mut self, key: Value<'_>) -> Facts {
        let memo = &self.workspace.memo;
        let hash = memo.hash(key, self.masker.engine.stamp);
        match hash.and_then(|hash| memo.get(hash)) {
            Some(facts) if facts.clear_of == Some(self.known_version(facts)) => *facts,
            facts => self.examine(key, hash, facts.copied()),
        }
    }

    /// The version of the known values that a key with these facts could hold.
    #[inline(always)]
    fn known_version(&self, facts: &Facts) -> u32 {
        self.known_versions[usize::from(facts.is_ordinary)]
    }

    /// What a string would mean as a key.
    #[inline]
    pub(super) fn name(&self, string: Value<'_>) -> Name {
        self.masker.engine.policy.scanner().name(&string.text_up_to(self.window))
    }

    /// Works out the facts about a key, or brings the `earlier` ones up to date with the known values.
    #[inline(never)]
    fn examine(&mut self, key: Value<'_>, hash: Option<u64>, earlier: Option<Facts>) -> Facts {
        let text = key.text_up_to(self.window);
        let mut facts = earlier.unwrap_or_else(|| {
            let (name, is_harmless) = (self.name(key), self.is_harmless(&text));
            Facts {
                name,
                is_harmless,
                is_neutral: is_harmless && name.is_neutral(),
                is_ordinary: self.masker.engine.policy.scanner().is_ordinary(&text),
                clear_of: None,
            }
        });
        let findings = &mut self.workspace.findings;
        findings.clear();
        Search { known: &self.known.with(self.seen), payloads: None }.find_known(&text, findings);
        let is_clear = findings.is_empty();
        facts.clear_of = is_clear.then_some(self.known_version(&facts));
        if let Some(hash) = hash {
            self.workspace.memo.set(hash, facts);
        }
        Facts {
            is_harmless: facts.is_harmless && is_clear,
            is_neutral: facts.is_neutral && is_clear,
            ..facts
        }
    }

    /// Whether only a known value could be found in the text of a key, on any channel.
    fn is_harmless(&mut self, text: &[u8]) -> bool {
        let (policy, findings) = (&self.masker.engine.policy, &mut self.workspace.findings);
        // Anything longer could be cut or be an echo, and a bracket could open a payload.
        let is_small = text.len() <= policy.limits.string_bytes && text.len() < policy.echo_bytes;
        if !is_small
            || text.iter().any(|byte| matches!(byte, b'{' | b'['))
            || policy.words.is_some() && !is_field_name(text)
        {
            return false;
        }
        findings.clear();
        policy.scanner().scan(text, &[], findings);
        findings.is_empty()
    }
}

/// Numbers the changed keys that have become equal to another: `[REDACTED:email]#2`.
pub(super) fn keep_apart(members: &mut [(Tree<'_>, Tree<'_>)], limit: usize) {
    let mut uses: HashMap<Vec<u8>, usize> = HashMap::new();
    for (key, _) in members.iter() {
        if let Tree::Same(key) = key {
            uses.insert(key.text_up_to(usize::MAX).into_owned(), 1);
        }
    }
    for (key, _) in members {
        let Tree::Text(key) = key else { continue };
        let stem = key.clone();
        while uses.contains_key(key) {
            let count = uses.entry(stem.clone()).or_default();
            *count += 1;
            let suffix = format!("#{count}");
            key.clone_from(&stem);
            cut(key, limit.saturating_sub(suffix.len()));
            key.extend_from_slice(suffix.as_bytes());
        }
        uses.insert(key.clone(), 1);
    }
}
