//! The literals that are looked for at the start of each word, in any letter case.
//!
//! A word's first three bytes say how many of its bytes to hash: as many as the shortest literal
//! that starts that way has. So two lookups and no branch dismiss nearly every word, even one that
//! starts like a literal.

use std::borrow::Cow;

/// The bytes of a word that are read at once.
pub(super) const HEAD: usize = 8;

/// The most bits of them that are hashed.
const MOST_BITS: u8 = 56;

/// With about two thousand literals, the tables stay in the first-level cache, and about one word
/// in a thousand gets past the filter by chance.
const STARTS: usize = 1 << 13;
const BUCKETS: usize = 1 << 11;

#[derive(Debug)]
struct Entry<T> {
    /// The literal's word, as far as it fits in `bits`.
    head: u64,
    bits: u8,
    /// How much punctuation stands before the word, as in `/home/`.
    lead: u8,
    tag: T,
    /// The next entry of the same bucket, plus one.
    next: u32,
    literal: Cow<'static, [u8]>,
}

#[derive(Debug)]
struct Tables {
    /// For the hash of three bytes, how many bits of a head go into its hash.
    read: [u8; STARTS],
    /// Each literal sets two bits of its bucket.
    filter: [u64; BUCKETS],
    /// The first entry of each bucket, plus one.
    firsts: [u32; BUCKETS],
}

/// A set of tagged literals.
#[derive(Debug)]
pub(crate) struct Prefixes<T> {
    tables: Box<Tables>,
    entries: Vec<Entry<T>>,
}

/// The first bytes of `word` with zeros past its end, the same in any letter case.
#[inline(always)]
fn head(word: &[u8]) -> u64 {
    let bytes = match word.first_chunk() {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => word.iter().rev().fold(0, |head, &byte| head << 8 | u64::from(byte)),
    };
    bytes | u64::from_le_bytes([0x20; HEAD])
}

#[inline(always)]
fn first_bits(head: u64, bits: u8) -> u64 {
    head & !u64::MAX.wrapping_shl(bits.into())
}

/// The slot for the first three bytes of `head`.
#[inline(always)]
fn start(head: u64) -> usize {
    ((head as u32).wrapping_mul(0x9e37_7900) >> (32 - STARTS.ilog2())) as usize
}

impl Tables {
    /// The bucket of `head`, and the numbers of its two bits there.
    #[inline(always)]
    fn place(&self, head: u64) -> (usize, [u32; 2]) {
        let hash = first_bits(head, self.read[start(head)]).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((hash >> (64 - BUCKETS.ilog2())) as usize, [(hash >> 46) as u32, (hash >> 40) as u32])
    }
}

/// `word` before each byte that may follow it, so that longer words trigger nothing.
pub(crate) fn whole_word(word: &[u8]) -> impl Iterator<Item = Cow<'static, [u8]>> {
    b" \t\n\r=:#.\"'\\_->],;|)".iter().map(move |&next| [word, &[next]].concat().into())
}

impl<T: Copy> Prefixes<T> {
    /// Each literal needs three bytes or more from its first letter, digit or `$` on, and must not
    /// start like `12:` or `12-`.
    pub(crate) fn new(literals: impl Iterator<Item = (Cow<'static, [u8]>, T)>) -> Self {
        let mut tables = Box::new(Tables { read: [MOST_BITS; _], filter: [0; _], firsts: [0; _] });
        let mut entries = Vec::with_capacity(BUCKETS);
        for (literal, tag) in literals {
            let lead = literal
                .iter()
                .take_while(|&&byte| !byte.is_ascii_alphanumeric() && byte != b'$')
                .count();
            let word = &literal[lead..];
            debug_assert!(word.len() >= 3);
            let bits = MOST_BITS.min(8 * word.len().min(HEAD) as u8);
            entries.push(Entry {
                head: first_bits(head(word), bits),
                bits,
                lead: lead as u8,
                tag,
                next: 0,
                literal,
            });
        }
        for entry in &entries {
            let read = &mut tables.read[start(entry.head)];
            *read = entry.bits.min(*read);
        }
        for (index, entry) in entries.iter_mut().enumerate().rev() {
            let (bucket, bits) = tables.place(entry.head);
            tables.filter[bucket] |= 1_u64.wrapping_shl(bits[0]) | 1_u64.wrapping_shl(bits[1]);
            entry.next = std::mem::replace(&mut tables.firsts[bucket], index as u32 + 1);
        }
        Self { tables, entries }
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
        let mut next = self.tables.firsts[self.tables.place(head).0];
        std::iter::from_fn(move || {
            loop {
                let entry = self.entries.get((next as usize).wrapping_sub(1))?;
                next = entry.next;
                if first_bits(head, entry.bits) == entry.head
                    && let Some(start) = word.checked_sub(entry.lead.into())
                    && let Some(seen) = text[start..].get(..entry.literal.len())
                    && seen
                        .iter()
                        .zip(entry.literal.iter())
                        .all(|(a, b)| a == b || a.eq_ignore_ascii_case(b))
                {
                    return Some((start, entry.tag));
                }
            }
        })
    }
}
