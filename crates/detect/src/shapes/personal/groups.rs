//! A number as people write it: groups of digits with a separator between them.

use std::ops::Range;

use crate::lexicon::labels::LEAD_INS;
use crate::shapes::context::name_before;
use crate::text::alphabet::{ALNUM, HEX};
use crate::text::bytes::{before, byte_at};

/// Two cards in a row.
const MOST_DIGITS: usize = 32;

/// More groups than any personal number has.
const MOST_GROUPS: usize = 8;

/// The groups from one place on, as far as single separators join them.
#[derive(Default)]
pub(super) struct Groups {
    digits: [u8; MOST_DIGITS],
    sizes: [u8; MOST_GROUPS],
    /// For each group, the offset just past it.
    ends: [usize; MOST_GROUPS],
    /// For each group, the byte after it.
    signs: [u8; MOST_GROUPS],
    count: usize,
}

impl Groups {
    /// Reads from the digit at `at`. Brackets may stand around a group.
    pub(super) fn read(text: &[u8], mut at: usize) -> Self {
        let (mut groups, mut total) = (Self::default(), 0);
        while groups.count < MOST_GROUPS {
            let first = total;
            while let digit @ b'0'..=b'9' = byte_at(text, at) {
                if total == MOST_DIGITS {
                    return groups;
                }
                groups.digits[total] = digit - b'0';
                (total, at) = (total + 1, at + 1);
            }
            groups.sizes[groups.count] = (total - first) as u8;
            groups.ends[groups.count] = at;
            groups.signs[groups.count] = byte_at(text, at);
            groups.count += 1;
            at += match text[at..] {
                [b' ' | b'-' | b'.' | b'(' | b')', b'0'..=b'9', ..] => 1,
                [b' ' | b'-', b'(', b'0'..=b'9', ..] | [b')', b' ' | b'-', b'0'..=b'9', ..] => 2,
                // German numbers put a slash after the area code.
                [b'/', b'0'..=b'9', ..]
                    if groups.count == 1 && groups.digits[0] == 0 && total > 2 =>
                {
                    1
                }
                _ => break,
            };
        }
        groups
    }

    pub(super) fn sizes(&self) -> &[u8] {
        &self.sizes[..self.count]
    }

    /// The byte after each of the first `count` groups but the last.
    pub(super) fn signs(&self, count: usize) -> &[u8] {
        &self.signs[..count - 1]
    }

    /// The values of the digits in the first `count` groups.
    pub(super) fn digits(&self, count: usize) -> &[u8] {
        &self.digits[..self.sizes[..count].iter().map(|&size| usize::from(size)).sum()]
    }

    /// The offset just past the first `count` groups.
    pub(super) fn end(&self, count: usize) -> usize {
        self.ends[count - 1]
    }

    /// How many groups the first number has. A space ends one that is long, or that dots
    /// or dashes join.
    pub(super) fn joined(&self) -> usize {
        let signs = self.signs(self.count);
        let space = signs.iter().position(|&sign| sign == b' ');
        space
            .filter(|&place| (place > 0 || self.sizes[0] >= 8) && signs[0] != b')')
            .map_or(self.count, |place| place + 1)
    }

    /// Whether the same byte separates all of the first `count` groups.
    pub(super) fn has_one_separator(&self, count: usize) -> bool {
        self.signs(count).iter().all(|&sign| sign == self.signs[0])
    }

    /// Whether a group of the first `count` starts with a zero, as no count or size does.
    pub(super) fn is_padded(&self, count: usize) -> bool {
        (0..count).any(|group| self.digits[self.digits(group).len()] == 0)
    }

    /// Whether it starts as a calendar date does, in any order.
    pub(super) fn is_date(&self) -> bool {
        let is_year = |digits: &[u8]| matches!(digits, [1, 9, ..] | [2, 0, ..]);
        match *self.sizes() {
            [4, 1 | 2, 1 | 2, ..] => is_year(&self.digits) && self.has_one_separator(3),
            [a @ (1 | 2), b @ (1 | 2), 4, ..] => {
                is_year(&self.digits[usize::from(a + b)..]) && self.has_one_separator(3)
            }
            _ => false,
        }
    }
}

/// Whether the digit at `at` follows another number and a space, as in a row of a table.
pub(super) fn follows_number(text: &[u8], at: usize) -> bool {
    before(text, at) == b' ' && before(text, at - 1).is_ascii_digit()
}

/// Whether a sentence leads up to `at`, or nothing does. Three numbers with spaces between them
/// are otherwise more often a status, a size and a duration.
pub(super) fn is_announced(text: &[u8], at: usize) -> bool {
    matches!(text[..at], [] | [.., b'=' | b':', b'"' | b'\''] | [.., b':', b' ', b'"' | b'\''])
        || LEAD_INS.has(name_before(text, at))
}

/// Whether a word of `size` hex digits stands on either side of `number`, as in a memory dump.
pub(super) fn is_in_dump(text: &[u8], number: Range<usize>, size: usize) -> bool {
    let is_cell = |word: &[u8]| word.len() == size && HEX.spells(word);
    let (start, end) = (number.start.wrapping_sub(1), number.end + 1);
    byte_at(text, start) == b' ' && is_cell(&text[ALNUM.start(text, start, size + 1)..start])
        || byte_at(text, number.end) == b' ' && is_cell(&text[end..ALNUM.end(text, end, size + 1)])
}
