//! Matches one row of the table at one place.

use std::ops::Range;

use super::notation::{Format, Kind};
use crate::lexicon::tokens::KEY_WORDS;
use crate::shapes::context::skip_gap;
use crate::shapes::random::{SAMPLE, is_inside_blob, is_random, is_varied, is_wordy};
use crate::text::alphabet::{ALNUM, Alphabet, BASE64, HEX, URL64};
use crate::text::bytes::{before, byte_at, run_end};
use crate::text::mix::Mix;

/// No token has more than this before its mark. A longer run is encoded data.
const LONGEST_HEAD: usize = 100;

/// A mark that stays is no part of the finding, so each repeat of it would read the rest again.
const LONGEST_VALUE: usize = 1024;

/// A piece after a dot that is shorter than this is a file extension or the next sentence.
const SHORTEST_PIECE: usize = 6;

/// The most of [`KEY_WORDS`] in a row.
const MOST_KEY_WORDS: usize = 4;

/// The range to mask if `format` matches with its `mark` at `at`.
pub(super) fn find(format: &Format, mark: &[u8], text: &[u8], at: usize) -> Option<Range<usize>> {
    let body = match format.kind {
        // The end of a pod's name is no vendor's: `pod=web-7d9_team-grafana(…)`.
        Kind::Named if byte_at(text, at + mark.len()) == b'(' && URL64.has(before(text, at)) => {
            return None;
        }
        Kind::Named => value_after_name(text, at + mark.len())?,
        Kind::Url => at + mark.len(),
        Kind::Token | Kind::Weak => text[at..].starts_with(mark).then_some(at + mark.len())?,
    };
    let sample = &text[body..format.body.end(text, body, format.least.max(SAMPLE))];
    if sample.len() < format.least {
        let is_candidate = format.kind == Kind::Token && format.head.is_none() && mark.len() >= 4;
        let end = is_candidate.then(|| irregular_end(text, body, format.least))??;
        return (!is_inside_blob(text, at)).then_some(at..end);
    }
    let start = match format.head {
        Some((head, least)) => {
            let start = head.start(text, at, LONGEST_HEAD);
            // A `=` in front belongs to the assignment, since base64 has it only at the end.
            let start =
                text[start..at].iter().rposition(|&b| b == b'=').map_or(start, |i| start + i + 1);
            (least..LONGEST_HEAD).contains(&(at - start)).then_some(start)?
        }
        None if matches!(format.kind, Kind::Url | Kind::Named) => body,
        None => at,
    };
    let plausible = match format.kind {
        _ if format.sure == Some(sample.len()) => is_varied(sample),
        Kind::Token | Kind::Url => format.head.is_some() || !is_words(sample),
        Kind::Weak | Kind::Named => is_random(sample),
    };
    let is_digest = || HEX.spells(mark) && Mix::of(&text[at..body + sample.len()]).is_digest();
    let by_chance =
        mark.len() <= 4 && format.head.is_none() && (is_inside_blob(text, at) || is_digest());
    let most = if start == body { LONGEST_VALUE } else { usize::MAX };
    (plausible && !by_chance).then(|| start..token_end(text, body, format.body, most))
}

/// The end of a body that doesn't fit its row, because a logger elided its middle or its vendor
/// widened the alphabet.
fn irregular_end(text: &[u8], body: usize, least: usize) -> Option<usize> {
    let end = URL64.end(text, body, least.max(SAMPLE));
    let (sample, rest) = (&text[body..end], &text[end..]);
    if sample.len() < SHORTEST_PIECE || !Mix::of(sample).has_both_cases() || is_wordy(sample) {
        return None;
    }
    if sample.len() >= least {
        return Some(token_end(text, body, URL64, usize::MAX));
    }
    let tail = rest.strip_prefix(b"...").or_else(|| rest.strip_prefix("…".as_bytes()))?;
    let tail_end = URL64.end(text, text.len() - tail.len(), SAMPLE);
    Some(if tail_end > text.len() - tail.len() { tail_end } else { end })
}

/// Whether a body is words, as in `xoxb-your-token-here`.
fn is_words(body: &[u8]) -> bool {
    let mix = Mix::of(body);
    mix.has_letter() && !mix.has_digit() && is_wordy(body)
}

/// Where the value starts, if nothing but [`KEY_WORDS`] and punctuation follow a name.
fn value_after_name(text: &[u8], mut end: usize) -> Option<usize> {
    for _ in 0..=MOST_KEY_WORDS {
        let joined = matches!(byte_at(text, end), b'_' | b'-' | b'.');
        let start = if joined { end + 1 } else { skip_gap(text, end) };
        let word_end = ALNUM.end(text, start, SAMPLE);
        if !KEY_WORDS.has(&text[start..word_end]) {
            return (!joined && start > end).then_some(start);
        }
        end = word_end;
    }
    None
}

/// The end of a token whose body starts at `body`, at most `most` bytes on. It takes in what a
/// newer or longer form of the token may have added, so that no tail is left.
pub(in crate::shapes) fn token_end(text: &[u8], body: usize, own: Alphabet, most: usize) -> usize {
    let text = &text[..text.len().min(body.saturating_add(most))];
    let mut end = body;
    loop {
        end = run_end(text, end, |byte| own.has(byte) || URL64.has(byte));
        if !matches!(byte_at(text, end), b'.' | b'+' | b'/' | b'=' | b'~' | b'|' | b':') {
            break;
        }
        let piece = &text[end + 1..BASE64.end(text, end + 1, SAMPLE)];
        // GitLab's routable tokens end in a two-digit version and a checksum.
        let version = text[end] == b'.' && piece.len() == 2 && byte_at(text, end + 3) == b'.';
        let looks_random =
            piece.len() >= SHORTEST_PIECE && Mix::of(piece).has_letter() && !is_wordy(piece);
        if !(version || looks_random) {
            end += text[end..].iter().take(2).take_while(|&&byte| byte == b'=').count();
            break;
        }
        end += 1;
    }
    while end > body && matches!(before(text, end), b'.' | b',' | b':') {
        end -= 1;
    }
    end
}
