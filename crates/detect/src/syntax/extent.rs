//! Where a value without quotes ends.

use crate::judge::headers::after_scheme;
use crate::judge::personal::is_capitalised;
use crate::judge::secret::seed_phrase;
use crate::lexicon::dictionary::VOCABULARY;
use crate::lexicon::meaning::{Field, Kind};
use crate::lexicon::people::PARTICLES;
use crate::text::bytes::{is_blank, is_word};
use crate::text::cursor::Line;
use crate::text::quote::is_quote;

/// Longer than the name of any parameter.
const NEXT_NAME_BYTES: usize = 48;

/// Enough for an address, an account number in groups, or a passphrase.
const MOST_WORDS: usize = 12;

/// Longer than a template's variable or an object's repr.
const BRACKETED_BYTES: usize = 160;

/// What a look at one punctuation mark counts as, in bytes of a word.
const SIGN_COST: usize = 6;

/// The commas, stops and brackets of Chinese and Japanese, which no space follows.
const WIDE_MARKS: [&str; 6] = ["，", "。", "、", "；", "）", "（"];

/// The end of the value of a name of this kind. `separator` is what its list is known to use.
pub(super) fn of(line: Line<'_>, start: usize, kind: Kind, separator: Option<u8>) -> usize {
    if let Some(end) = bracketed(line, start) {
        return end;
    }
    match kind {
        Kind::Personal(field) => personal(line, start, field, separator),
        Kind::Cookie => header(line, start),
        Kind::Plain | Kind::Descriptive | Kind::Content | Kind::Id | Kind::Version => {
            word(line, start, separator)
        }
        _ => credential(line, start, kind, separator),
    }
}

fn credential(line: Line<'_>, start: usize, kind: Kind, separator: Option<u8>) -> usize {
    match (kind, after_scheme(kind, line.after(start))) {
        _ if let Some(length) = seed_phrase(line.after(start)) => start + length,
        (Kind::Authorization, Some(scheme)) if has_parameters(line, start + scheme) => {
            header(line, start + scheme)
        }
        (_, Some(scheme)) => {
            bracketed(line, start + scheme).unwrap_or_else(|| word(line, start + scheme, None))
        }
        (Kind::Password, None) => password(line, start, separator),
        (Kind::Pass, None) if separator == Some(b';') => password(line, start, separator),
        _ => word(line, start, separator),
    }
}

/// The end of `${NAME}`, `$(cat file)`, `{{ name }}` or `<your key>`, which may hold spaces.
fn bracketed(line: Line<'_>, start: usize) -> Option<usize> {
    let closer: &[u8] = match line.after(start) {
        [b'$' | b'#', b'{', ..] => b"}",
        [b'$', b'(', ..] => b")",
        [b'{', b'{', ..] => b"}}",
        [b'<', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => b">",
        _ => return None,
    };
    let end = line.up_to(start + BRACKETED_BYTES).find(start, closer)? + closer.len();
    (!goes_on(line, end - 1)).then_some(end)
}

/// Whether `name=` or `name: ` starts at `at`.
pub(super) fn is_next_pair(line: Line<'_>, at: usize) -> bool {
    let end =
        line.up_to(at + NEXT_NAME_BYTES).run(at, |byte| is_word(byte) || b".[]".contains(&byte));
    end > at
        && matches!(line.after(end), [b'=', ..] | [b':', b' ' | b'"' | b'\'', ..])
        && line[at].is_ascii_alphabetic()
}

/// Whether the punctuation at `at` stands inside a word, with no new pair after it.
fn goes_on(line: Line<'_>, at: usize) -> bool {
    let next = line.up_to(at + 4).run(at + 1, |byte| b"&;,|()[]{}<>.:/".contains(&byte));
    let is_json = is_quote(line[at]) && b",:;)]}>/".contains(&line.byte(at + 1));
    // A quote that is glued to other punctuation opens no string.
    if line[at] == b'&' && is_quote(line.byte(next)) && next == at + 1 {
        return goes_on(line, next);
    }
    let is_more = is_word(line.byte(next)) || b"!@#$%^*+=?~".contains(&line.byte(next));
    is_more && !is_json && !is_next_pair(line, next) && !line.after(at + 1).starts_with(b"</")
}

/// The end of one word. A password may hold any punctuation, so a delimiter ends it only where what
/// follows confirms that.
pub(crate) fn word(line: Line<'_>, start: usize, separator: Option<u8>) -> usize {
    let (mut at, mut depth) = (start, 0_usize);
    loop {
        at = line.run(at, is_word);
        let ends = match *line.after(at) {
            [] | [..=b' ' | 0x7f, ..] | [b'<', b'/', ..] => true,
            [byte, ..] if Some(byte) == separator => true,
            [b'(' | b'[' | b'{', ..] => {
                depth += 1;
                false
            }
            [b')' | b']' | b'}', ..] if depth > 0 => {
                depth -= 1;
                false
            }
            [b'"' | b'\'' | b'`' | b'&' | b';' | b',' | b'|' | b')' | b']' | b'}' | b'>', ..] => {
                !goes_on(line, at)
            }
            [b'\\', b'"' | b'\'' | b'n' | b'r', ..] => true,
            [0xe3 | 0xef, ..] => WIDE_MARKS.iter().any(|mark| line.has(at, mark.as_bytes())),
            _ => false,
        };
        if ends {
            break;
        }
        line.charge(SIGN_COST);
        at += 1;
    }
    // The full stop or colon of the sentence around it.
    at - usize::from(
        matches!(line.get(start.min(at)..at), [.., last, b'.' | b':'] if last.is_ascii_alphanumeric()),
    )
}

/// A password takes in the words after it that no log would have.
fn password(line: Line<'_>, start: usize, separator: Option<u8>) -> usize {
    // In a connection string it reaches to the next semicolon.
    if separator == Some(b';') {
        // ODBC puts braces around one that holds a semicolon.
        let brace = (line.byte(start) == b'{')
            .then(|| line.up_to(start + BRACKETED_BYTES).find(start, b"}"));
        let end = line.run(brace.flatten().unwrap_or(start), |byte| !b";=\"'".contains(&byte));
        if line.byte(end) == b';' || line.get(start..end).ends_with(b"}") && brace.is_some() {
            return end;
        }
    }
    let mut is_phrase = false;
    words(line, start, separator, false, |word| {
        let letters = word.strip_suffix(b"!").unwrap_or(word);
        let is_odd = letters.len() > 2 && !VOCABULARY.has(letters);
        let belongs = std::mem::replace(&mut is_phrase, true) && letters.len() > 4 || is_odd;
        belongs && letters.iter().all(u8::is_ascii_alphabetic)
    })
}

fn personal(line: Line<'_>, start: usize, field: Field, separator: Option<u8>) -> usize {
    let takes_commas = matches!(field, Field::Birth | Field::Address | Field::MaybeAddress);
    words(line, start, separator, takes_commas, |word| {
        let is_number = word[0].is_ascii_digit();
        match field {
            Field::Person | Field::MaybePerson => {
                is_capitalised(word) && !word.contains(&b'@') || PARTICLES.has(word)
            }
            Field::Address | Field::MaybeAddress => {
                is_number || is_capitalised(word) || !VOCABULARY.has_all(word) || word.len() < 3
            }
            Field::Birth | Field::Iban => is_number || is_capitalised(word),
            Field::CardCode | Field::Email => false,
            Field::Any => true,
            _ => is_number || word[0] == b'(',
        }
    })
}

/// The end of the first word and of those after it that `belongs` accepts, up to the next pair.
fn words(
    line: Line<'_>,
    start: usize,
    separator: Option<u8>,
    takes_commas: bool,
    mut belongs: impl FnMut(&[u8]) -> bool,
) -> usize {
    let mut end = word(line, start, separator);
    for _ in 1..MOST_WORDS {
        let next = match line.after(end) {
            [b' ', ..] => end + 1,
            [b',', b' ', ..] if takes_commas => end + 2,
            // An initial, or an abbreviation in an address.
            [b'.', b' ', ..]
                if takes_commas || line.before(end).iter().rev().nth(1) == Some(&b' ') =>
            {
                end + 2
            }
            _ => break,
        };
        let word = next..word(line, next, separator);
        let text = line.get(word.clone());
        let is_pair = is_next_pair(line, next)
            || text.iter().any(|byte| b":=".contains(byte))
            || memchr::memmem::find(text, "：".as_bytes()).is_some();
        if word.is_empty() || is_pair || !belongs(text) {
            break;
        }
        end = word.end;
    }
    end
}

/// The end of a value that has its line to itself, as in YAML, less a comment.
pub(super) fn rest_of_line(line: Line<'_>, start: usize) -> usize {
    let end = line.find(start, b" #").unwrap_or(line.end());
    line.from(start).run_back(end, is_blank)
}

/// Whether credentials are a list such as `username="…", response="…"`.
fn has_parameters(line: Line<'_>, at: usize) -> bool {
    let end = line.run(at, |byte| byte.is_ascii_alphabetic() || byte == b'_');
    matches!(line.after(end), [b'=', b'!'..=b'<' | b'>'.., ..])
}

/// The end of a header: that of its line, or of the string that holds it.
fn header(line: Line<'_>, start: usize) -> usize {
    let (mut at, mut is_quoting) = (start, false);
    loop {
        at = line.run(at, |byte| byte > b' ' && !is_quote(byte) && !b"\\];,".contains(&byte));
        let (previous, next) = (line.before(at).last().copied(), line.byte(at + 1));
        let goes_on = match line.byte(at) {
            b'"' | b'\'' | b'`'
                if is_quoting || previous == Some(b'=') && (is_word(next) || next == b'/') =>
            {
                is_quoting = !is_quoting;
                true
            }
            b'\\' => !b"nr\"'".contains(&next),
            // Another header is read from its own name.
            b';' | b',' => {
                let name = line.up_to(at + NEXT_NAME_BYTES).run(line.blanks(at + 1), is_word);
                !line.has(name, b": ")
            }
            // Parameters are joined by `, ` or `; `. Any other space starts the next field.
            b' ' => is_quoting || matches!(previous, Some(b',' | b';')),
            b']' => is_word(next) || next == b'=',
            _ => false,
        };
        if !goes_on {
            return at;
        }
        line.charge(SIGN_COST);
        at += 1;
    }
}
