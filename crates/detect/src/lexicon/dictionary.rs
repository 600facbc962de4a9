//! The long lists. `lexicon/README.md`, beside the crate's manifest, says where they come from.

use std::sync::LazyLock;

use fst::Set;

/// Longer than any word of a list.
const LONGEST: usize = 48;

/// A set of words, matched in any letter case.
pub(crate) struct Dictionary(LazyLock<Set<&'static [u8]>>);

macro_rules! built {
    ($list:literal) => {
        Dictionary(LazyLock::new(|| {
            let bytes = include_bytes!(concat!(env!("OUT_DIR"), "/", $list));
            Set::new(&bytes[..]).expect("the build script wrote a set")
        }))
    };
}

/// The words of logs and programs, with no names, places or medical terms.
pub(crate) static VOCABULARY: Dictionary = built!("vocabulary");
pub(crate) static GIVEN_NAMES: Dictionary = built!("given-names");
pub(crate) static SURNAMES: Dictionary = built!("surnames");

impl Dictionary {
    pub(crate) fn has(&self, word: &[u8]) -> bool {
        let mut buffer = [0; LONGEST];
        let Some(lower) = buffer.get_mut(..word.len()) else { return false };
        if !word.is_ascii() {
            return str::from_utf8(word).is_ok_and(|word| self.0.contains(word.to_lowercase()));
        }
        lower.copy_from_slice(word);
        lower.make_ascii_lowercase();
        self.0.contains(lower)
    }

    /// Whether every word of a phrase or an identifier is in the list. Digits are in no list.
    pub(crate) fn has_all(&self, text: &[u8]) -> bool {
        let words = text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
        words.flat_map(crate::text::texture::humps).all(|word| word.len() < 2 || self.has(word))
    }
}
