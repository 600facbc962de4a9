//! The `words` section, compiled.

use foldhash::HashSet;
use wildmatch::WildMatch;

use super::error::PolicyError;
use super::layers::Layers;
use super::scalars::UnknownWords;

/// The words that a policy adds to the vocabulary, in lower case.
#[derive(Default)]
pub(crate) struct Words {
    whole: HashSet<String>,
    globs: Vec<WildMatch>,
}

impl Words {
    /// Nothing if unknown words are kept.
    pub(super) fn compile(layers: &Layers) -> Result<Option<Self>, PolicyError> {
        let mut words = Self::default();
        for (entry, index, layer) in layers.entries(|f| f.words.as_ref()?.allow.as_ref()) {
            // Text is judged word by word, so `acme-feed` stands for its two words.
            let parts = entry.split(|letter: char| !letter.is_alphanumeric() && letter != '*');
            let parts: Vec<_> =
                parts.filter(|part| !part.is_empty()).map(str::to_lowercase).collect();
            if parts.is_empty() || parts.iter().any(|part| part.trim_matches('*').is_empty()) {
                let message = "give a word, or a pattern with letters in it, such as `feed*`";
                return Err(layer.fault(&["words", "allow", &index], message));
            }
            let (globs, whole): (Vec<_>, Vec<_>) =
                parts.into_iter().partition(|part| part.contains('*'));
            words.globs.extend(globs.iter().map(|glob| WildMatch::new(glob)));
            words.whole.extend(whole);
        }
        let masks = layers.get(|f| f.words.as_ref()?.otherwise).0.0 == UnknownWords::Mask;
        Ok(masks.then_some(words))
    }

    pub(crate) fn allows(&self, word: &str) -> bool {
        if self.whole.is_empty() && self.globs.is_empty() {
            return false;
        }
        let word = word.to_lowercase();
        self.whole.contains(&word) || self.globs.iter().any(|glob| glob.matches(&word))
    }
}
