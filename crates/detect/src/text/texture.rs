//! The one judge of whether a text is words or random.

use super::bytes::run_end;

/// A value's beginning is enough to tell what it is.
const SAMPLE_BYTES: usize = 56;

/// Fewer random characters than this turn up in ordinary identifiers.
const RANDOM_CHARACTERS: usize = 8;

/// Fewer random letters than this read like a word by chance.
const WORDY_LETTERS: usize = 5;

/// For each letter, those that often follow it in English and in identifiers. Together they are
/// 43% of all pairs, and nearly all the pairs in words.
const FOLLOWERS: [u32; 26] = letter_sets([
    "bcdfgiklmnprstuvwxy",
    "aceijlorsuy",
    "acehiklmorstu",
    "adeilnorstu",
    "abcdefgiklmnopqrstvwxy",
    "adefilorstu",
    "aeghilnorsu",
    "aeiortu",
    "abcdefglmnoprstvxz",
    "osu",
    "eils",
    "acdeilnopstuy",
    "abdeimopsuy",
    "acdefgiklnopstuv",
    "abcdfgiklmnoprstuvw",
    "adehiloprstuy",
    "u",
    "acdefgiklmnoprstuvy",
    "acefhiklmoprstuwy",
    "acdefhilmnoprstuwy",
    "abcdefgilmnoprst",
    "aeio",
    "aehinors",
    "ceipt",
    "einopst",
    "ae",
]);

const fn letter_sets(lists: [&str; 26]) -> [u32; 26] {
    let (mut sets, mut row) = ([0; 26], 0);
    while row < 26 {
        let mut letters = lists[row].as_bytes();
        while let [letter, rest @ ..] = letters {
            sets[row] |= 1 << (*letter - b'a');
            letters = rest;
        }
        row += 1;
    }
    sets
}

/// Whether words often have these two ASCII letters side by side.
fn is_common_pair(first: u8, second: u8) -> bool {
    let index = |letter: u8| usize::from((letter | 0x20) - b'a');
    FOLLOWERS[index(first)] >> index(second) & 1 == 1
}

/// Whether a run of ASCII letters reads like a word. Random text seldom has a run that is `alone`
/// or capitalised, so such a run may have more odd pairs.
fn is_pronounceable(letters: &[u8], alone: bool) -> bool {
    let odd = letters.windows(2).filter(|pair| !is_common_pair(pair[0], pair[1]));
    let has_vowel = letters
        .iter()
        .any(|letter| matches!(letter | 0x20, b'a' | b'e' | b'i' | b'o' | b'u' | b'y'));
    let is_capitalised = matches!(letters, [b'A'..=b'Z', b'a'..=b'z', ..]);
    let letters_per_odd = if (alone || is_capitalised) && letters.len() <= 12 { 4 } else { 6 };
    has_vowel && odd.count() <= letters.len() / letters_per_odd
}

/// What a value is made of.
#[derive(Clone, Copy, Default)]
pub(crate) struct Texture {
    /// Letters in words.
    spoken: usize,
    /// Letters outside words.
    stray: usize,
    /// The runs that those letters come in.
    scraps: usize,
    pub(crate) digits: usize,
    /// Punctuation that names and sentences don't have.
    pub(crate) symbols: usize,
    pub(crate) spaces: usize,
    /// Punctuation that names and sentences do have.
    breaks: usize,
}

impl Texture {
    pub(crate) fn of(value: &[u8]) -> Self {
        let value = &value[..value.len().min(SAMPLE_BYTES)];
        let (mut texture, mut at) = (Self::default(), 0);
        while let Some(&byte) = value.get(at) {
            let mut end = at + 1;
            match byte {
                b'a'..=b'z' | b'A'..=b'Z' => {
                    end = hump_end(value, at);
                    let apart = |at: usize| !value.get(at).is_some_and(u8::is_ascii_alphanumeric);
                    let letters = &value[at..end];
                    let alone = apart(at.wrapping_sub(1)) && apart(end);
                    let is_word = match letters.len() {
                        ..4 => alone,
                        4 | 5 if !alone && letters[1].is_ascii_uppercase() => false,
                        _ => {
                            is_pronounceable(letters, alone)
                                && (alone || !letters.iter().all(u8::is_ascii_hexdigit))
                        }
                    };
                    *(if is_word { &mut texture.spoken } else { &mut texture.stray }) +=
                        letters.len();
                    texture.scraps += usize::from(!is_word);
                }
                b'0'..=b'9' => texture.digits += 1,
                b' ' => texture.spaces += 1,
                b'_' | b'-' | b'.' | b',' | b'/' | b':' | b'\'' => texture.breaks += 1,
                0x80.. => texture.spoken += 1,
                _ => texture.symbols += 1,
            }
            at = end;
        }
        texture
    }

    pub(crate) fn letters(self) -> usize {
        self.spoken + self.stray
    }

    /// Words or an identifier, with no digit or symbol.
    pub(crate) fn is_words(self) -> bool {
        self.digits + self.symbols == 0
            && (self.stray <= 5 || self.stray <= self.spoken && self.scraps < 5)
    }

    /// Letters with digits or symbols, or letters that form no words.
    pub(crate) fn is_mixed(self) -> bool {
        self.letters() > 0 && !self.is_words()
    }

    /// Mostly characters that form no words. Dates and numbers have too few letters to count.
    pub(crate) fn is_random(self) -> bool {
        let noise = self.stray + self.digits;
        let outweighs = noise > self.spoken || (self.scraps >= 5 && 2 * noise > self.spoken);
        self.stray >= 3 && noise >= RANDOM_CHARACTERS && outweighs && self.spaces == 0
    }

    /// Random, or scraps of letters between symbols, as a generated password is.
    pub(crate) fn is_scrambled(self) -> bool {
        self.is_random() || self.spaces == 0 && self.symbols >= 2 && self.scraps >= 3
    }

    /// Mostly words. This errs towards random, for what a mark has already announced as a token.
    pub(crate) fn is_wordy(self) -> bool {
        self.spoken >= WORDY_LETTERS && 2 * self.spoken >= 5 * self.stray + self.digits / 2
    }

    /// Random, and not a name with a random part.
    pub(crate) fn is_all_random(self) -> bool {
        self.is_random() && (self.breaks == 0 || self.stray + self.digits >= 2 * self.spoken)
    }
}

/// The end of the word that starts at `at`: `word`, `Word`, or the `WORD` of `WORDNext`.
fn hump_end(value: &[u8], at: usize) -> usize {
    let capitals = run_end(value, at, |byte| byte.is_ascii_uppercase());
    match capitals - at {
        0 | 1 => run_end(value, capitals, |byte| byte.is_ascii_lowercase()),
        _ => capitals - usize::from(value.get(capitals).is_some_and(u8::is_ascii_lowercase)),
    }
}

/// The parts of a word in camel case. What is no ASCII letter is a part of its own.
pub(crate) fn humps(mut word: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = match word.first()? {
            b'a'..=b'z' | b'A'..=b'Z' => hump_end(word, 0),
            _ => run_end(word, 0, |byte| !byte.is_ascii_alphabetic()),
        };
        word.split_off(..end)
    })
}
