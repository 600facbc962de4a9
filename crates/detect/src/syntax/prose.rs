//! A value that a sentence gives: "the password is …", "API key was rejected: …".

use super::link::Link;
use crate::judge::headers::after_scheme;
use crate::judge::name::Binding;
use crate::judge::personal::is_capitalised;
use crate::lexicon::dictionary::VOCABULARY;
use crate::lexicon::meaning::Kind;
use crate::lexicon::prose::{AUXILIARIES, COPULAS, OTHER_SUBJECTS, OWNERSHIP};
use crate::text::alphabet::{ALNUM, Alphabet, LETTERS, URL64};
use crate::text::cursor::Line;
use crate::text::quote::is_quote;
use crate::text::texture::Texture;

/// The `alice@db.example.org` of "password for alice@db.example.org:".
const OWNER_BYTES: usize = 64;

/// How many words may stand between a name and a random value.
const MOST_WORDS: usize = 5;

/// How long a value has to be that only its randomness speaks for.
const RANDOM_BYTES: usize = 16;
const IN_TOKEN: Alphabet = &URL64.and("+/");

/// The way to the value that the words after a name give, which ends at `end`.
pub(super) fn link(line: Line<'_>, end: usize) -> Option<Link> {
    let at = line.blanks(end);
    if at == end || at == line.end() || line.before(end).ends_with(b".") {
        return None;
    }
    let first = word(line, at);
    let next = || {
        // No sentence has a tab or a wide gap between its words, or ends in a word that no log has.
        let end_of_word = at + first.len();
        let is_last = end_of_word == line.end() || line.has(end_of_word, b" for ");
        let is_name_cell = end_of_word == line.end() && at > end + 1 && is_capitalised(first);
        let is_odd = is_name_cell || is_last && is_unknown_word(line, at);
        let binding =
            if is_odd || line[end] == b'\t' { Binding::Adjacent } else { Binding::InSentence };
        (is_odd || may_be_value(line, at))
            .then_some(Link { quoted: Binding::AfterColon, ..Link::bare(binding, at) })
    };
    let may_state = first.ends_with(b"ed")
        || [OWNERSHIP, COPULAS, AUXILIARIES].iter().any(|list| list.has(first));
    may_state
        .then(|| statement(line, at))
        .flatten()
        .or_else(next)
        .or_else(|| random_value(line, at))
}

fn word(line: Line<'_>, at: usize) -> &[u8] {
    const FOREIGN_TOO: Alphabet = &LETTERS.and_foreign();
    line.get(at..line.run(at, |byte| FOREIGN_TOO.has(byte)))
}

fn is_unknown_word(line: Line<'_>, at: usize) -> bool {
    let word = word(line, at);
    word.len() >= 6 && word.iter().all(u8::is_ascii_lowercase) && !VOCABULARY.has(word)
}

/// Whether the word at `at` is worth a look at the name before it. Most words of prose aren't.
fn may_be_value(line: Line<'_>, at: usize) -> bool {
    let near = line.up_to(at + 14);
    let word = line.get(at..near.run(at, |byte| byte > b' '));
    let letters = word
        .strip_suffix(b",")
        .or(word.strip_suffix(b"."))
        .or(word.strip_suffix(b":"))
        .unwrap_or(word);
    let is_plain = word.len() < 6 && !matches!(letters, [b'0'..=b'9', _, _, ..])
        || word.len() < 14 && letters.iter().all(u8::is_ascii_alphabetic);
    !is_plain || is_quote(line[at]) || after_scheme(Kind::Token, near.after(at)).is_some()
}

/// "is X", "set to X" or "for alice: X".
fn statement(line: Line<'_>, start: usize) -> Option<Link> {
    let is_variable = matches!(line.before(start), [.., b'A'..=b'Z', b'A'..=b'Z', b' ']);
    let (mut at, mut is_linked) = (start, false);
    // "password generated for alice: X"
    if word(line, at).ends_with(b"ed") && line.has(at + word(line, at).len(), b" for ") {
        at += word(line, at).len() + 1;
    }
    if OWNERSHIP.has(word(line, at)) {
        let near = line.up_to(at + OWNER_BYTES);
        at = near.blanks(at + word(line, at).len());
        at = if near.has(at, b"user ") { at + "user ".len() } else { at };
        at = near.run(at, |byte| byte > b' ');
        is_linked = line.before(at).ends_with(b":");
        at = line.blanks(at);
        if line.has(at, b"= ") {
            return Some(Link::quoted(Binding::AfterEquals, at + 2));
        } else if line.has(at, b"-> ") {
            return Some(Link::bare(Binding::Adjacent, at + 3));
        }
    }
    while COPULAS.has(word(line, at)) || AUXILIARIES.has(word(line, at)) {
        let (word, end) = (word(line, at), at + word(line, at).len());
        let next = line.blanks(end + usize::from(line.byte(end) == b':'));
        if next == end {
            break;
        }
        is_linked = COPULAS.has(word)
            || word == b"BY"
            || word == b"value" && at > start
            || word == b"to" && (at > start || is_variable);
        at = next;
    }
    let link = Link { quoted: Binding::AfterColon, ..Link::bare(Binding::Adjacent, at) };
    (is_linked
        && at < line.end()
        && (may_be_value(line, at)
            || at + word(line, at).len() == line.end() && is_unknown_word(line, at)
            || line.byte(line.run(at, |byte| byte.is_ascii_alphabetic())).is_ascii_digit()))
    .then_some(link)
}

/// A random value after a few words that name nothing else.
fn random_value(line: Line<'_>, mut at: usize) -> Option<Link> {
    if line.end() - at <= RANDOM_BYTES {
        return None;
    }
    for _ in 0..MOST_WORDS {
        let end = line.up_to(at + RANDOM_BYTES).run(at, |byte| ALNUM.has(byte));
        let next = line.up_to(end + 3).run(end, |byte| b": (".contains(&byte));
        if end == at
            || !line.get(end..next).contains(&b' ')
            || OTHER_SUBJECTS.has(line.get(at..end))
        {
            return None;
        }
        at = next;
        let start = at + usize::from(is_quote(line.byte(at)));
        let sample = line
            .get(start..line.up_to(start + 2 * RANDOM_BYTES).run(start, |byte| IN_TOKEN.has(byte)));
        if sample.len() >= RANDOM_BYTES && Texture::of(sample).is_all_random() {
            return Some(Link {
                quoted: Binding::InSentence,
                ..Link::bare(Binding::InSentence, at)
            });
        }
    }
    None
}
