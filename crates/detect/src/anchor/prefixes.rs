//! The literals that are looked for at the start of each word, in any letter case.
//!
//! A word's first three bytes say how many of its bytes to hash: as many as the shortest literal
//! that starts that way has. So two lookups and no branch dismiss nearly every word, even one that
//! starts like a literal.

use std::borrow::Cow;

use crate::text::vector::HASH_MULTIPLIER;

/// The bytes of a word that are read at once.
pub(super) const HEAD: usize = 8;

/// The least length of a literal's word.
const SHORTEST: usize = 3;

/// With about two thousand literals, the tables stay in the first-level cache, and about one word
/// in a thousand gets past the filter by chance.
const STARTS: usize = 1 << 14;
const BUCKETS: usize = 1 << 11;

#[derive(Clone, Copy, Debug)]
struct Entry<T> {
    /// The first bytes of the literal's word in lower case, as [`shortened`] by `unread`.
    head: u64,
    /// The bit that tells a small letter from a capital, for each letter among them.
    case_bits: u64,
    unread: u8,
    /// How much punctuation stands before the word, as in `/home/`.
    lead: u8,
    /// Where the literal is among all of them.
    start: u32,
    length: u8,
    tag: T,
}

#[derive(Debug)]
struct Tables {
    /// For the hash of three bytes, how many bits of a head stay out of its hash.
    unread: [u8; STARTS],
    /// Each literal sets two bits of its bucket.
    filter: [u64; BUCKETS],
    /// The first entry of each bucket. Its last comes before the first of the next.
    firsts: [u32; BUCKETS + 1],
}

/// A set of tagged literals.
#[derive(Debug)]
pub(crate) struct Prefixes<T> {
    tables: Box<Tables>,
    entries: Vec<Entry<T>>,
    /// The literals, one after another.
    literals: Vec<u8>,
}

/// The first bytes of `word`, with zeros past its end.
#[inline(always)]
fn head(word: &[u8]) -> u64 {
    match word.first_chunk() {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => word.iter().rev().fold(0, |head, &byte| (head << 8) | u64::from(byte)),
    }
}

/// `head` as it is hashed: the same in any letter case.
#[inline(always)]
fn folded(head: u64) -> u64 {
    head | u64::from_le_bytes([0x20; HEAD])
}

/// `head` without its last bits.
#[inline(always)]
fn shortened(head: u64, unread: u8) -> u64 {
    head.wrapping_shl(unread.into())
}

/// The slot for the first three bytes of `head`.
#[inline(always)]
fn start(head: u64) -> usize {
    ((folded(head) as u32).wrapping_mul(0x9e37_7900) >> (32 - STARTS.ilog2())) as usize
}

impl Tables {
    /// The bucket of `head`, and the numbers of its two bits there.
    #[inline(always)]
    fn place(&self, head: u64) -> (usize, [u32; 2]) {
        let hash = shortened(folded(head), self.unread[start(head)]).wrapping_mul(HASH_MULTIPLIER);
        ((hash >> (64 - BUCKETS.ilog2())) as usize, [(hash >> 47) as u32, (hash >> 41) as u32])
    }
}

/// The punctuation that may follow a word that is a name or a label.
const AFTER_WORD: &[u8] = b" \t\n\r=:#.\"'\\_->],;|)";

/// `word` before each byte that may follow it, so that longer words trigger nothing.
pub(crate) fn whole_word(word: &[u8]) -> impl Iterator<Item = Cow<'static, [u8]>> {
    AFTER_WORD.iter().map(move |&next| [word, &[next]].concat().into())
}

/// The literals that find `word`: itself, or if it is too short, itself before each byte at which
/// [`ends_word`] may hold.
pub(crate) fn literals_for(word: &'static [u8]) -> Vec<Cow<'static, [u8]>> {
    if word.len() >= SHORTEST {
        return vec![word.into()];
    }
    let goes_on = (b'0'..=b'9').chain(b'a'..=b'z').map(|next| [word, &[next]].concat().into());
    whole_word(word).chain(goes_on).collect()
}

/// Whether a word of a name ends at `end`: at punctuation, at a digit or at a hump.
#[inline]
pub(crate) fn ends_word(text: &[u8], end: usize) -> bool {
    match text[end - 1..] {
        [b'a'..=b'z', b'A'..=b'Z', ..] | [_, b'A'..=b'Z', b'a'..=b'z', ..] => true,
        [_, next, ..] => next.is_ascii_digit() || AFTER_WORD.contains(&next),
        _ => false,
    }
}

impl<T: Copy> Prefixes<T> {
    /// Each literal needs three bytes or more from its first letter, digit or `$` on, and must not
    /// start like `12:` or `12-`.
    pub(crate) fn new(literals: impl Iterator<Item = (Cow<'static, [u8]>, T)>) -> Self {
        let mut tables = Box::new(Tables { unread: [0; _], filter: [0; _], firsts: [0; _] });
        let (mut entries, mut all) = (Vec::with_capacity(2 * BUCKETS), Vec::new());
        for (literal, tag) in literals {
            let is_lead = |byte: &&u8| !byte.is_ascii_alphanumeric() && **byte != b'$';
            let lead = literal.iter().take_while(is_lead).count();
            let word = &literal[lead..];
            debug_assert!(word.len() >= SHORTEST);
            let unread = 8 * HEAD.saturating_sub(word.len()) as u8;
            let most_unread = &mut tables.unread[start(head(word))];
            *most_unread = unread.max(*most_unread);
            let case_bit = |byte: u8| if byte.is_ascii_alphabetic() { 0x20 } else { 0 };
            let case_bits = u64::from_le_bytes(head(word).to_le_bytes().map(case_bit));
            entries.push(Entry {
                head: shortened(head(word) | case_bits, unread),
                case_bits,
                unread,
                lead: lead as u8,
                start: all.len() as u32,
                length: literal.len() as u8,
                tag,
            });
            all.extend_from_slice(&literal);
        }

        // A counting sort by bucket, which keeps the order within one.
        let place = |tables: &Tables, entry: &Entry<T>| tables.place(entry.head >> entry.unread);
        for entry in &entries {
            let (bucket, bits) = place(&tables, entry);
            tables.filter[bucket] |= 1_u64.wrapping_shl(bits[0]) | 1_u64.wrapping_shl(bits[1]);
            tables.firsts[bucket] += 1;
        }
        (1..=BUCKETS).for_each(|bucket| tables.firsts[bucket] += tables.firsts[bucket - 1]);
        let mut sorted = entries.clone();
        for entry in entries.iter().rev() {
            let first = &mut tables.firsts[place(&tables, entry).0];
            *first -= 1;
            sorted[*first as usize] = *entry;
        }
        Self { tables, entries: sorted, literals: all }
    }

    /// 1 if `word` may start with a literal, else 0.
    #[inline(always)]
    pub(super) fn may_start(&self, word: &[u8]) -> u64 {
        let (bucket, bits) = self.tables.place(head(word));
        let filter = self.tables.filter[bucket];
        filter.wrapping_shr(bits[0]) & filter.wrapping_shr(bits[1]) & 1
    }

    /// The start and the tag of each literal whose first letter or digit is at `word`.
    #[inline(always)]
    pub(crate) fn at(&self, text: &[u8], word: usize) -> impl Iterator<Item = (usize, T)> {
        let head = head(&text[word..]);
        let bucket = self.tables.place(head).0;
        let [first, end] = [bucket, bucket + 1].map(|it| self.tables.firsts[it] as usize);
        let entries = self.entries[first..end].iter();
        let alike = entries.filter(move |it| shortened(head | it.case_bits, it.unread) == it.head);
        alike.filter_map(move |entry| {
            let start = word.checked_sub(entry.lead.into())?;
            let is_all_head = entry.lead == 0 && usize::from(entry.length) <= HEAD;
            let is_same = || {
                let literal = &self.literals[entry.start as usize..][..entry.length.into()];
                text[start..]
                    .get(..literal.len())
                    .is_some_and(|it| it.eq_ignore_ascii_case(literal))
            };
            (is_all_head || is_same()).then_some((start, entry.tag))
        })
    }
}
