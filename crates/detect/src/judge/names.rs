//! Splits a name into words and looks them up.

use std::borrow::Cow;
use std::cell::Cell;
use std::hash::{BuildHasher, Hasher};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use foldhash::fast::RandomState;
use foldhash::{HashMap, HashMapExt};

use super::name::Name;
use crate::lexicon::keys;
use crate::lexicon::languages::{self, unaccented};
use crate::lexicon::meaning::{Field, Kind};
use crate::lexicon::names::{GLUED, KEY_PARTS, PHRASES, Suffix, tail};
use crate::text::vector::{WINDOW, bits, padded, within};
use crate::view::escaped;

/// Only the end of a name decides, so no more than this is read.
const NAME_BYTES: usize = WINDOW - 1;

/// The most words in a phrase.
const PHRASE_WORDS: usize = 3;

/// The most words that may follow a phrase in a name.
const SUFFIX_WORDS: usize = 4;

/// Far more than the names that one server logs.
const REMEMBERED: usize = 1024;

thread_local! {
    /// The latest verdicts, by the hashes of their names. A log has the same few over and over.
    static VERDICTS: [Cell<(u64, Name)>; REMEMBERED] =
        const { [const { Cell::new((0, Name::PLAIN)) }; _] };
}

/// The built-in vocabulary and the user's own secret names.
#[derive(Debug)]
pub(crate) struct Names {
    phrases: HashMap<Box<[u8]>, Kind>,
    own: Vec<Box<[u8]>>,
    /// For the last two bytes of each phrase, one bit for its length. It spares most lookups.
    lengths: Box<[u32; 1024]>,
    /// Its own, so that it never takes the verdict of another vocabulary.
    hasher: RandomState,
}

/// The place in [`Names::lengths`] and the bit there.
fn length_bit(phrase: &[u8]) -> (usize, u32) {
    let slot =
        phrase.iter().rev().take(2).fold(0, |slot, &byte| (slot << 5) | usize::from(byte & 31));
    (slot, 1 << (phrase.len() % 32))
}

/// A name in lower case without separators, and a bit for each place where a word starts.
struct Words {
    bytes: [u8; WINDOW],
    len: usize,
    starts: u64,
}

impl Words {
    fn new(name: &[u8]) -> Self {
        let name = &name[name.len().saturating_sub(NAME_BYTES)..];
        let mut spare = None;
        let window: &[u8; WINDOW] = padded(name, &mut spare);
        let [capital, lower, digit, foreign] = dispatch!(Level::new(), simd => {
            let bytes = u8x64::from_slice(simd, window);
            [(b'A', b'Z'), (b'a', b'z'), (b'0', b'9'), (0x80, 0xff)]
                .map(#[inline(always)] |(low, high)| within(bytes, low, high).to_bitmask())
        });
        let small = lower | foreign;
        let starts = (capital & (!(capital << 1) | (lower >> 1)))
            | (small & !((small | capital) << 1))
            | (digit & !(digit << 1));
        let mut words = Self { bytes: [0; WINDOW], len: 0, starts: 0 };
        for at in bits(capital | small | digit) {
            words.starts |= ((starts >> at) & 1) << words.len;
            words.bytes[words.len % WINDOW] = window[at].to_ascii_lowercase();
            words.len += 1;
        }
        words
    }

    /// The starts of the words before `end`, from the nearest back.
    fn starts_before(&self, end: usize) -> impl Iterator<Item = usize> {
        let mut starts = self.starts & ((1 << end) - 1);
        std::iter::from_fn(move || {
            let start = starts.checked_ilog2()?;
            starts ^= 1 << start;
            Some(start as usize)
        })
    }
}

/// A name in lower case, without its separators: the form in which names are compared.
pub(crate) fn folded(name: &[u8]) -> impl Iterator<Item = u8> {
    name.iter()
        .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
        .map(u8::to_ascii_lowercase)
}

fn phrases() -> impl Iterator<Item = (&'static str, Kind)> {
    PHRASES.iter().flat_map(|&(kind, list)| list.split(',').map(move |phrase| (phrase, kind)))
}

impl Names {
    pub(crate) fn new(secret_names: &[String], personal_names: &[String]) -> Self {
        let own: Vec<Box<[u8]>> = personal_names
            .iter()
            .chain(secret_names)
            .map(|name| folded(name.as_bytes()).collect())
            .collect();
        let kinds = std::iter::repeat_n(Kind::Personal(Field::Any), personal_names.len())
            .chain(std::iter::repeat(Kind::Password));
        let mut table: HashMap<Box<[u8]>, Kind> = HashMap::with_capacity(500 + own.len());
        table.extend(
            phrases()
                .map(|(phrase, kind)| (folded(&unaccented(phrase.as_bytes())).collect(), kind)),
        );
        table.extend(own.iter().zip(kinds).map(|(name, kind)| {
            let name = unaccented(name);
            (name[name.len().saturating_sub(NAME_BYTES)..].into(), kind)
        }));
        let mut lengths = Box::new([0; _]);
        for (slot, bit) in table.keys().map(|phrase| length_bit(phrase)) {
            lengths[slot] |= bit;
        }
        Self { phrases: table, own, lengths, hasher: RandomState::default() }
    }

    /// The triggers that also start many other words, and so count only as whole words.
    pub(crate) fn whole_triggers() -> impl Iterator<Item = &'static [u8]> {
        phrases().filter_map(|(phrase, _)| phrase.trim_start().strip_prefix('!')).map(str::as_bytes)
    }

    /// Literals of which the anchor pass meets one in every name that matters and holds no
    /// [whole trigger](Self::whole_triggers).
    pub(crate) fn triggers(&self) -> impl Iterator<Item = Cow<'static, [u8]>> {
        let marked = phrases().flat_map(|(phrase, _)| {
            let marked = phrase.split_once('+').into_iter();
            let mut words = marked.flat_map(|(_, words)| words.split(' ')).map(str::as_bytes);
            match (words.next(), words.next()) {
                (Some(word), None) => vec![word.into()],
                (Some(first), Some(second)) => ["", " ", "_", "-"]
                    .map(|joint| [first, joint.as_bytes(), second].concat().into())
                    .into(),
                _ => Vec::new(),
            }
        });
        let endings = GLUED.iter().flat_map(|(word, _)| {
            let word = word.as_bytes();
            let glued = (b'a'..=b'z')
                .filter(move |_| word.len() < 4)
                .map(move |letter| [&[letter], word].concat().into());
            word.last_chunk::<4>().map(|ending| ending[..].into()).into_iter().chain(glued)
        });
        // A name of the user's may be split into words anywhere.
        let own =
            self.own.iter().flat_map(|name| name.windows(3)).filter(|letters| is_letters(letters));
        let key_parts =
            KEY_PARTS.iter().flat_map(|part| [format!("\"{part}\":"), format!("'{part}':")]);
        let keys = keys::SOUGHT.split(' ').flat_map(|key| {
            ["\"", "'", ":", "=", " ="].map(|next| [key, next].concat().into_bytes().into())
        });
        let values = keys::RECORD_KINDS
            .split(' ')
            .flat_map(|value| ["\"", "'"].map(|quote| [value, quote].concat().into_bytes().into()));
        marked
            .flat_map(|literal: Cow<'static, [u8]>| {
                let plain = (!literal.is_ascii()).then(|| unaccented(&literal).into());
                plain.into_iter().chain([literal])
            })
            .chain(endings)
            .chain(keys)
            .chain(values)
            .chain(keys::BLOCK_STARTS.map(|start| start.as_bytes().into()))
            .chain(key_parts.map(|literal| literal.into_bytes().into()))
            .chain(own.map(|letters| letters.to_vec().into()))
    }

    /// Whether one of the user's names has too few ASCII letters to give a trigger.
    pub(crate) fn lacks_triggers(&self) -> bool {
        self.own.iter().any(|name| !name.windows(3).any(is_letters))
    }

    /// What a key, a variable, an option or a header means.
    pub(crate) fn judge(&self, name: &[u8]) -> Name {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(name);
        let hash = hasher.finish();
        VERDICTS.with(|verdicts| {
            let slot = &verdicts[hash as usize % REMEMBERED];
            if slot.get().0 != hash {
                slot.set((hash, self.work_out(name)));
            }
            slot.get().1
        })
    }

    #[inline(never)]
    fn work_out(&self, name: &[u8]) -> Name {
        let has_escapes = name.iter().copied().any(escaped::starts_web_escape);
        let decoded = has_escapes.then(|| escaped::web(name, 0..name.len()).text);
        let name = decoded.as_deref().unwrap_or(name);
        let (words, is_option) = (Words::new(name), name.starts_with(b"-"));
        let (kind, is_exact) = match self.kind_of(name, &words) {
            (Kind::VagueSecret, false) if let Some(kind) = self.before_remark(name) => {
                (kind, false)
            }
            verdict => verdict,
        };
        let kind = match (kind, name) {
            (Kind::Key, _) if is_option || name == b"KEY" => Kind::VagueSecret,
            // A shell's working directory.
            (Kind::Password, b"PWD" | b"OLDPWD" | b"pwd") => Kind::Pass,
            (Kind::Plain, [_] | [_, _]) if KEY_PARTS.iter().any(|part| part.as_bytes() == name) => {
                Kind::KeyPart
            }
            (Kind::Plain, _) if keys::QUERY_OPERATORS.has(&words.bytes[..words.len]) => {
                Kind::Content
            }
            _ => kind,
        };
        let (role, payload) = keys::meaning(&words.bytes[..words.len]);
        let is_option = is_option && kind != Kind::Plain;
        let is_one_word = words.starts.count_ones() == 1;
        Name { role, payload, is_option, is_exact, is_one_word, ..Name::of(kind) }
    }

    /// The kind of a name of several words, if it ends in a known phrase.
    pub(crate) fn exact_kind(&self, name: &[u8]) -> Option<Kind> {
        Some(self.judge(name)).filter(|name| name.is_exact).map(|name| name.kind)
    }

    /// The kind of a sure name that a remark in brackets follows, as in `Password (staging)`.
    fn before_remark(&self, name: &[u8]) -> Option<Kind> {
        let name = &name[..memchr::memrchr(b'(', name.strip_suffix(b")")?)?];
        match self.kind_of(name, &Words::new(name)) {
            (kind @ (Kind::Password | Kind::Secret), true) => Some(kind),
            _ => None,
        }
    }

    /// The kind of a name, and whether each of its last words is known.
    fn kind_of(&self, name: &[u8], words: &Words) -> (Kind, bool) {
        let is_spaced = name.contains(&b' ');
        if name.is_ascii() {
            return self.by_words(words, is_spaced);
        }
        match self.by_words(&Words::new(&unaccented(name)), is_spaced) {
            own @ (Kind::Password | Kind::Personal(Field::Any), true) => own,
            other => languages::kind(name).map_or(other, |kind| (kind, true)),
        }
    }

    /// Reads a name from its end, until a phrase or a word settles what it is.
    fn by_words(&self, words: &Words, is_spaced: bool) -> (Kind, bool) {
        let (mut end, mut after, mut otherwise) = (words.len, Suffix::Neutral, Kind::Plain);
        for start in words.starts_before(words.len).take(SUFFIX_WORDS + 1) {
            let word = &words.bytes[start..end];
            // A qualifier that stands apart is as likely to be prose.
            let is_qualified = start > 0 && !is_spaced;
            let phrase = self.phrase(words, end).map(|kind| match kind {
                Kind::Key if is_qualified && after == Suffix::Neutral => Kind::VagueSecret,
                Kind::Token if is_qualified && word == b"token" => Kind::Secret,
                kind => kind,
            });
            match (phrase, after) {
                (Some(kind), Suffix::Neutral) => return (kind, true),
                (Some(kind @ (Kind::Password | Kind::Secret)), Suffix::Unknown) if !is_spaced => {
                    return (kind, false);
                }
                (Some(Kind::Password), Suffix::Owner) => return (Kind::Token, false),
                (Some(Kind::Secret), Suffix::Owner) => return (Kind::VagueSecret, false),
                (
                    Some(Kind::Password | Kind::Secret | Kind::Token | Kind::Authorization),
                    Suffix::Unknown,
                ) => {
                    return (Kind::VagueSecret, false);
                }
                (Some(Kind::Key), Suffix::Unknown) if start > 0 => return (Kind::Key, false),
                _ => {}
            }
            match (tail(word), after) {
                (Suffix::Metadata, Suffix::Neutral) => return (Kind::Descriptive, false),
                (Suffix::Id, Suffix::Neutral) => return (Kind::Id, false),
                (Suffix::Metadata | Suffix::Id, _) => break,
                (Suffix::Owner, Suffix::Neutral) => {
                    (after, otherwise) = (Suffix::Owner, Kind::Descriptive)
                }
                (Suffix::Neutral, Suffix::Neutral) if start == 0 => otherwise = Kind::Content,
                (Suffix::Unknown, Suffix::Neutral) => after = Suffix::Unknown,
                _ => {}
            }
            end = start;
        }
        (otherwise, false)
    }

    /// The kind of the longest phrase that ends at `end`.
    fn phrase(&self, words: &Words, end: usize) -> Option<Kind> {
        let reach = if self.own.is_empty() { PHRASE_WORDS } else { NAME_BYTES };
        // Each glued ending is a phrase too, or ends like one.
        let lengths = self.lengths[length_bit(&words.bytes[..end]).0];
        if lengths == 0 {
            return None;
        }
        let spans = words.starts_before(end).take(reach).map(|start| &words.bytes[start..end]);
        let likely = spans.filter(|span| lengths & length_bit(span).1 != 0);
        likely.filter_map(|span| self.phrases.get(span).copied()).last().or_else(|| {
            let backwards = || words.bytes[..end].iter().rev().copied();
            let glued = GLUED
                .iter()
                .find(|(ending, _)| ending.bytes().rev().eq(backwards().take(ending.len())));
            glued.map(|&(_, kind)| kind)
        })
    }
}

fn is_letters(bytes: &[u8]) -> bool {
    bytes.iter().all(u8::is_ascii_alphabetic)
}
