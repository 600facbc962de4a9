//! The long lists. `lexicon/README.md`, beside the crate's manifest, says where they come from.

use super::hash_set::{self, Slot};
use crate::text::texture::{Texture, humps};

/// Longer than any word of a list.
const LONGEST: usize = 48;

/// A set of words, matched in any letter case.
pub(crate) struct Dictionary(&'static [Slot]);

macro_rules! built {
    ($list:literal) => {
        Dictionary(include_bytes!(concat!(env!("OUT_DIR"), "/", $list)).as_chunks().0)
    };
}

/// The words of logs and programs, with no names, places or medical terms.
pub(crate) static VOCABULARY: Dictionary = built!("vocabulary");
pub(crate) static GIVEN_NAMES: Dictionary = built!("given-names");
pub(crate) static SURNAMES: Dictionary = built!("surnames");

impl Dictionary {
    pub(crate) fn has(&self, word: &[u8]) -> bool {
        let has = |word: &[u8]| self.0[hash_set::place(self.0, word).0] != Slot::default();
        match word {
            _ if word.len() > LONGEST => false,
            _ if word.is_ascii() => has(word),
            _ => str::from_utf8(word).is_ok_and(|word| has(word.to_lowercase().as_bytes())),
        }
    }

    /// Whether every word of a phrase or an identifier is in the list. Digits are in no list.
    pub(crate) fn has_all(&self, text: &[u8]) -> bool {
        let words = text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
        // Random text falls into fragments so short that each may be in the list.
        words.flat_map(humps).all(|word| word.len() < 2 || self.has(word))
            && !Texture::of(text).is_scrambled()
    }
}
