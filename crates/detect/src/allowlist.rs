//! The allowlist of words: whatever is not a word of logs and programs is reported.

use std::ops::Range;

use crate::finding::Finding;
use crate::lexicon::dictionary::VOCABULARY;
use crate::lexicon::prose::UNITS;
use crate::registry::DetectorId;
use crate::text::bytes::{byte_at, character, line_end, next_line, run_end};
use crate::text::escapes::{self, Control};
use crate::text::markers;
use crate::text::texture::humps;

/// A longer number may be a year, a PIN or a part of a phone number.
const NUMBER_DIGITS: usize = 3;

/// A longer one is no measure, whatever follows it.
const MEASURE_DIGITS: usize = 6;

/// How much punctuation may stand between two words that become one mask.
const GAP_BYTES: usize = 3;

/// How far into a line its time stamp may start: past a level, or a key such as `time=`.
const STAMP_REACH: usize = 16;

/// It names no machine, and logs are full of it.
const LOOPBACK: &[u8] = b"127.0.0.1";

/// The runs of words in `text` that are neither in the vocabulary nor `is_allowed`, outside `masked`.
pub(crate) fn unknown_words(
    text: &[u8],
    masked: &[Finding],
    is_allowed: impl Fn(&str) -> bool,
) -> Vec<Finding> {
    let mut out = Vec::new();
    let starts = [0].into_iter().chain(masked.iter().map(|found| found.end));
    for (mut start, gap_end) in
        starts.zip(masked.iter().map(|found| found.start).chain([text.len()]))
    {
        while start < gap_end {
            let (first, end) = (out.len(), line_end(&text[..gap_end], start));
            let starts_line = matches!(text[..start], [] | [.., b'\n' | b'\r']);
            in_line(&text[start..end], starts_line, &is_allowed, &mut out);
            Finding::shift(&mut out[first..], start);
            start = next_line(&text[..gap_end], end);
        }
    }
    out
}

fn in_line(
    line: &[u8],
    mut may_have_stamp: bool,
    is_allowed: &impl Fn(&str) -> bool,
    out: &mut Vec<Finding>,
) {
    let (mut at, mut open) = (0, None::<Range<usize>>);
    while at < line.len() {
        let end = word_end(line, at);
        if end == at {
            at = after_sign(line, at);
            continue;
        }
        let stamp =
            (may_have_stamp && line[at].is_ascii_digit()).then(|| time_stamp(line, at)).flatten();
        may_have_stamp &= stamp.is_none() && end < STAMP_REACH;
        let (end, is_known) = match stamp {
            Some(end) => (end, true),
            None if line[at].is_ascii_digit() => number(line, at),
            None => (end, is_ordinary(&line[at..end])),
        };
        let is_joined = |open: &Range<usize>| {
            at - open.end <= GAP_BYTES
                && !line[open.end..at].iter().any(|byte| b"\"'\\,:=[]{}\x1b".contains(byte))
        };
        // A letter or a digit that is glued to an unknown word is a part of it.
        let is_fragment = end - at < 3
            && open
                .as_ref()
                .is_some_and(|open| is_joined(open) && !line[open.end..at].contains(&b' '));
        if is_fragment || !is_known && !str::from_utf8(&line[at..end]).is_ok_and(is_allowed) {
            let start = open.take_if(|open| is_joined(open)).map_or(at, |open| open.start);
            out.extend(
                open.replace(start..end).map(|words| Finding::shape(words, DetectorId::WORD)),
            );
        } else {
            out.extend(open.take().map(|words| Finding::shape(words, DetectorId::WORD)));
        }
        at = end;
    }
    out.extend(open.map(|words| Finding::shape(words, DetectorId::WORD)));
}

/// The end of the letters and digits of any script that start at `at`.
fn word_end(line: &[u8], mut at: usize) -> usize {
    loop {
        at = run_end(line, at, |byte| byte.is_ascii_alphanumeric());
        if byte_at(line, at).is_ascii() && byte_at(line, at) != b'\'' {
            return at;
        }
        match character(line, at) {
            Some(letter)
                if letter.is_alphanumeric() || ('\u{300}'..'\u{2000}').contains(&letter) =>
            {
                at += letter.len_utf8()
            }
            // Text in another encoding.
            None if at < line.len() => at += 1,
            // The end of "can't" or "server's".
            Some('\'')
                if at > 0
                    && line[at - 1].is_ascii_alphabetic()
                    && matches!(line[at + 1..], [b's' | b't'] | [b's' | b't', b' ', ..]) =>
            {
                return at + 2;
            }
            _ => return at,
        }
    }
}

/// Skips the punctuation, the mask, the colour code or the escaped blank at `at`.
fn after_sign(line: &[u8], at: usize) -> usize {
    match line[at..] {
        [b'[', ..] => at + markers::length(&line[at..]).unwrap_or(1),
        [b'\\', b'n' | b'r' | b't' | b'\\', ..] => at + 2,
        [0x1b, ..]
            if let Some(Control::Colour(end) | Control::Other(end)) =
                escapes::control(line, at) =>
        {
            end
        }
        _ => at + character(line, at).map_or(1, char::len_utf8),
    }
}

/// Whether each part of a word is in the vocabulary: `ConnectionError`, `utf8`, `can't`.
fn is_ordinary(word: &[u8]) -> bool {
    let word = word.strip_suffix(b"n't").or(word.strip_suffix(b"'s")).unwrap_or(word);
    let letters = &word[..run_end(word, 0, |byte| !byte.is_ascii_digit())];
    // A word with a number is as likely a password, unless it is as short as `sha256`.
    let is_numbered = letters.len() < word.len();
    let is_term = letters.len() <= 4
        && word.len() - letters.len() <= NUMBER_DIGITS
        && word[letters.len()..].iter().all(u8::is_ascii_digit);
    let parts = || humps(letters);
    let is_spelled = || {
        parts().all(|part| part.len() == 1 || VOCABULARY.has(part))
            && parts().filter(|part| part.len() < 3).count() <= 1
    };
    (!is_numbered || is_term) && letters.is_ascii() && (VOCABULARY.has(letters) || is_spelled())
}

/// The end of the number or the word that starts with the digit at `at`, and whether it may stay.
fn number(line: &[u8], at: usize) -> (usize, bool) {
    let mut end = run_end(line, at, |byte| byte.is_ascii_digit());
    let (whole, mut groups) = (end - at, 1);
    // Groups make up a date, a phone number or an id.
    while matches!(line[end..], [b'.' | b'-' | b'/' | b':' | b' ', b'0'..=b'9', ..]) {
        (end, groups) = (run_end(line, end + 1, |byte| byte.is_ascii_digit()), groups + 1);
    }
    let digits = line[at..end].iter().filter(|byte| byte.is_ascii_digit()).count();
    let is_one = groups == 1 || groups == 2 && line[at + whole] == b'.';
    let unit = end + usize::from(byte_at(line, end) == b' ');
    let word = &line[unit..word_end(line, unit)];
    let is_measure =
        is_one && whole <= MEASURE_DIGITS && (UNITS.has(word) || byte_at(line, end) == b'%');
    let is_short = digits <= NUMBER_DIGITS + usize::from(groups > 1)
        || is_one && whole <= 2 && digits <= MEASURE_DIGITS
        || line[at..end] == *LOOPBACK;
    let whole_end = word_end(line, end);
    (whole_end, is_measure || is_short && whole_end == end)
}

/// The end of the time at `at`, with the date before it and the fraction and the zone after it.
fn time_stamp(line: &[u8], at: usize) -> Option<usize> {
    let is_like = |at: usize, form: &[u8]| {
        let seen = line.get(at..at + form.len());
        seen.is_some_and(|seen| {
            seen.iter()
                .zip(form)
                .all(|(a, b)| if *b == b'0' { a.is_ascii_digit() } else { b"-/:T ".contains(a) })
        })
    };
    let dates: [&[u8]; 4] = [b"0000-00-00 ", b"00/00/00 ", b"00 ", b""];
    let time = dates
        .iter()
        .map(|date| (date, at + date.len()))
        .find(|(date, time)| {
            is_like(at, date) && is_like(*time, b"00:00:00") && line[time + 2] == b':'
        })?
        .1;
    let end = time + "00:00:00".len();
    let end = if matches!(line[end..], [b'.' | b',', b'0'..=b'9', ..]) {
        run_end(line, end + 1, |byte| byte.is_ascii_digit())
    } else {
        end
    };
    Some(match line[end..] {
        [b'Z', ..] => end + 1,
        [b'+' | b'-', ..] if is_like(end + 1, b"00:00") => end + 6,
        _ => end,
    })
}
