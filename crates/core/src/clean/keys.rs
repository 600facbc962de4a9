//! Keys: what they mean, their masks, and keeping masked ones apart.

use foldhash::{HashMap, HashMapExt};
use mcp_hush_detect::Name;

use super::memo::Facts;
use super::place::{Place, is_field_name};
use super::{Cleaner, cut};
use crate::json::{Tree, Value};

impl Cleaner<'_> {
    /// Cleans a name, such as a logger's.
    #[inline]
    pub(crate) fn label<'v>(&mut self, label: Value<'v>, place: &Place<'_>) -> Option<Tree<'v>> {
        if self.key(label).1 { None } else { self.value(label, &place.trusted(), None) }
    }

    /// What a key means, and whether it is sure to need no change.
    #[inline(always)]
    pub(super) fn key(&mut self, key: Value<'_>) -> (Name, bool) {
        let (name, is_harmless) = match *self.workspace.memo.get(key) {
            Facts { name: Some(name), is_ordinary: true, .. } => return (name, true),
            Facts { name: Some(name), is_harmless: true, .. } => (name, true),
            _ => (self.judge(key), self.examine(key)),
        };
        (name, is_harmless && (self.seen.is_empty() || !self.was_seen(key)))
    }

    /// What a string would mean as a key.
    #[inline]
    pub(super) fn name(&mut self, string: Value<'_>) -> Name {
        self.workspace.memo.get(string).name.unwrap_or_else(|| self.judge(string))
    }

    #[inline(never)]
    fn judge(&mut self, string: Value<'_>) -> Name {
        let name = self.masker.engine.policy.scanner().name(&string.text_up_to(self.window));
        self.workspace.memo.update(string, |facts| facts.name = Some(name));
        name
    }

    /// Whether a string is sure to need no change, unless it was seen in earlier output. That is
    /// asked apart, because it changes too often to be remembered.
    #[inline(never)]
    fn examine(&mut self, string: Value<'_>) -> bool {
        let (policy, findings) = (&self.masker.engine.policy, &mut self.workspace.findings);
        let text = string.text_up_to(self.window);
        // Anything longer could be cut or be an echo, and a bracket could open a copy.
        let is_small = text.len() <= policy.limits.string_bytes && text.len() < policy.echo_bytes;
        if !is_small
            || text.iter().any(|byte| matches!(byte, b'{' | b'['))
            || policy.words.is_some() && !is_field_name(&text)
        {
            return false;
        }
        findings.clear();
        policy.scanner().scan(&text, &self.known, findings);
        let is_harmless = findings.is_empty();
        if is_harmless {
            let is_ordinary = policy.scanner().is_ordinary(&text);
            self.workspace
                .memo
                .update(string, |facts| *facts = Facts { is_harmless, is_ordinary, ..*facts });
        }
        is_harmless
    }

    fn was_seen(&mut self, string: Value<'_>) -> bool {
        self.workspace.findings.clear();
        self.seen.find(&string.text_up_to(self.window), &mut self.workspace.findings);
        !self.workspace.findings.is_empty()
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
