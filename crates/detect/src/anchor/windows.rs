//! Goes through a text in windows of 64 bytes, and marks the anchors in each with one bit.

use fearless_simd::Simd;

use super::classes::Classes;
use super::prefixes::{HEAD, Prefixes};
use crate::text::vector::{WINDOW, bits, run_ends, runs_from};

/// The shortest word that may be a token without a known prefix.
pub(super) const LONG_WORD: usize = 16;
/// The shortest number that may be personal data or an address: `1.1.1.1`.
pub(super) const LONG_NUMBER: usize = 7;
/// The letters at the end of a word that are looked up, for names such as `PGPASSWORD`.
const ENDING: usize = 4;
/// After this many hex digits, what still looks like hex is a part of an id, and starts no word.
const ID_LEAD: usize = 8;
/// How much of a window repeats the previous one, to look behind.
const OVERLAP: usize = LONG_WORD;

/// How many windows are marked in one go. The loop that does so calls nothing, and so keeps its
/// constants at hand.
pub(super) const WINDOWS: usize = 4;

/// The anchors of one window that no earlier one had.
#[derive(Clone, Copy, Default)]
pub(super) struct Window {
    /// Where it starts in the text.
    pub(super) base: usize,
    pub(super) words: u64,
    pub(super) second_capitals: u64,
    pub(super) ascii_words: u64,
    pub(super) signs: u64,
    pub(super) line_breaks: u64,
    /// The byte at which a word becomes long.
    pub(super) long_words: u64,
    /// The digits at which a number is long.
    pub(super) numbers: u64,
    pub(super) colons: u64,
    /// The classes of the same names, which tell how far those words and numbers reach.
    pub(super) word: u64,
    pub(super) numeric: u64,
}

/// Marks windows from the one at `base` on, and keeps those that have an anchor. Returns their
/// number, and where the next window starts, if there is one.
#[inline(always)]
pub(super) fn mark<S: Simd, T: Copy>(
    simd: S,
    text: &[u8],
    mut base: usize,
    prefixes: &Prefixes<T>,
    windows: &mut [Window; WINDOWS],
) -> (usize, Option<usize>) {
    // The last windows are read from a copy with zeros after it.
    let (mut tail, tail_start) =
        ([0; 2 * (WINDOW + HEAD)], text.len().saturating_sub(WINDOW + HEAD));
    match text.last_chunk::<{ WINDOW + HEAD }>() {
        Some(last) => tail[..last.len()].copy_from_slice(last),
        None => tail[..text.len()].copy_from_slice(text),
    }
    let mut count = 0;
    while count < WINDOWS {
        let rest = if base < tail_start { &text[base..] } else { &tail[base - tail_start..] };
        let Some(bytes) = rest.first_chunk() else { unreachable!("both have room for a window") };
        let is_last = text.len() - base < WINDOW;
        windows[count] = Window::new(simd, bytes, base, is_last, prefixes);
        count += usize::from(windows[count].has_anchors());
        if is_last {
            return (count, None);
        }
        base += WINDOW - OVERLAP;
    }
    (count, Some(base))
}

impl Window {
    #[inline(always)]
    fn new<S: Simd, T: Copy>(
        simd: S,
        bytes: &[u8; WINDOW + HEAD],
        base: usize,
        is_last: bool,
        prefixes: &Prefixes<T>,
    ) -> Self {
        let classes = Classes::of(simd, bytes);
        let Classes { word, numeric, colon, .. } = classes;
        let fresh = if base == 0 { u64::MAX } else { u64::MAX << OVERLAP };
        // Words are judged by the bytes after them, so the last few wait for the next window.
        let judged = (fresh | (fresh >> ENDING)) & (u64::MAX >> if is_last { 0 } else { ENDING });
        let has_close_colons = colon & soon_after(colon) != 0;
        Self {
            base,
            second_capitals: classes.second_capital & fresh,
            ascii_words: classes.ascii_words & fresh,
            signs: classes.sign & fresh,
            line_breaks: classes.line_break & fresh,
            long_words: run_ends(word, LONG_WORD) & !(word << LONG_WORD) & fresh,
            numbers: number_ends(&classes, base > 0) & fresh,
            colons: if has_close_colons { address_colons(&classes) & fresh } else { 0 },
            word,
            numeric,
            words: bits(word_starts(&classes) & judged)
                .fold(0, |hits, bit| hits | (prefixes.may_start(&bytes[bit..]) << bit)),
        }
    }

    #[inline(always)]
    fn has_anchors(&self) -> bool {
        let Self {
            words, second_capitals, signs, line_breaks, long_words, numbers, colons, ..
        } = *self;
        words
            | second_capitals
            | self.ascii_words
            | signs
            | line_breaks
            | long_words
            | numbers
            | colons
            != 0
    }
}

/// The bits that come one to five places after a set bit: as far as one IPv6 group reaches.
#[inline(always)]
fn soon_after(mask: u64) -> u64 {
    let two = (mask << 1) | (mask << 2);
    two | (two << 2) | (mask << 5)
}

/// The places at which a literal may start.
#[inline(always)]
fn word_starts(classes: &Classes) -> u64 {
    let Classes { letter, upper, digit, hex, numeric, colon, sign, .. } = *classes;
    let (alnum, lower) = (letter | digit, letter & !upper);
    // What follows the window's last byte isn't known, and may be a small letter.
    let capitals = upper & ((lower << 1) | (lower >> 1) | (1 << (WINDOW - 1)));
    let humps = capitals | (letter & (digit << 1) & (letter >> 2));
    let endings = ((run_ends(letter, ENDING + 1) << 1) & (!letter | capitals)) >> ENDING;
    // No literal starts like the parts of a date or a time, of which logs are full.
    let in_time = digit & (digit >> 1) & (((numeric & !digit) | colon) >> 2);
    let in_id = run_ends(hex, ID_LEAD + 1 + ENDING) >> ENDING;
    ((alnum & !(alnum << 1) & !in_time) | (humps & (letter >> 1)) | endings | sign) & !in_id
}

/// The digits that end [`LONG_NUMBER`] numeric bytes of one number. With `has_lead`, the window's
/// first run may have begun with a digit before it.
#[inline(always)]
fn number_ends(classes: &Classes, has_lead: bool) -> u64 {
    let Classes { letter, digit, hex, numeric, .. } = *classes;
    let from_digit = runs_from(numeric, digit | (numeric & u64::from(has_lead)));
    let in_digest = runs_from(hex & !letter, digit & ((hex & letter) << 1));
    run_ends(from_digit, LONG_NUMBER) & digit & !in_digest & !in_time_stamp(classes, from_digit)
}

/// The digits of each `2026-01-02` that starts a number, and of the hour after it.
#[inline(always)]
fn in_time_stamp(classes: &Classes, from_digit: u64) -> u64 {
    let Classes { letter, digit, hex, colon, .. } = *classes;
    let (pair, hyphen) = (digit & (digit >> 1), hex & !letter & !digit);
    let year = pair & (pair >> 2) & !(from_digit << 1);
    let date = year & (hyphen >> 4) & (pair >> 5) & (hyphen >> 7) & (pair >> 8);
    let hour = (date << 11) & pair & (colon >> 2);
    (date << 6) | (date << 8) | (date << 9) | hour | (hour << 1)
}

/// The colons that may be those of an address.
#[inline(always)]
fn address_colons(classes: &Classes) -> u64 {
    let Classes { digit, colon, .. } = *classes;
    // What follows the window's last bytes isn't known, and may be a digit.
    let before_digit = soon_after(digit.reverse_bits()).reverse_bits() | !(u64::MAX >> 5);
    let doubled = (colon << 1) & (soon_after(digit) | before_digit);
    colon & (doubled | soon_after(colon & soon_after(colon)))
}
