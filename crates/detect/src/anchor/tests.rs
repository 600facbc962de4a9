//! The anchor pass reports what a test of every position, one byte at a time, reports.

use super::*;

const LITERALS: [&str; 6] = ["cb_", "abc", "Abca", "-c1a", "1a_", "bcabca"];

/// For each kind of anchor, its places. For words, the literals that stand there.
#[derive(Debug, Default, PartialEq)]
struct Seen {
    words: Vec<usize>,
    signs: Vec<usize>,
    line_breaks: Vec<usize>,
    second_capitals: Vec<usize>,
    ascii_words: Vec<usize>,
    long_words: Vec<Range<usize>>,
    numbers: Vec<Range<usize>>,
    colons: Vec<Range<usize>>,
}

impl Anchors for Seen {
    fn window(&mut self, base: usize, line_breaks: u64) {
        self.line_breaks.extend(bits(line_breaks).map(|bit| base + bit));
    }
    fn word(&mut self, at: usize) {
        self.words.push(at);
    }

    fn sign(&mut self, at: usize) {
        self.signs.push(at);
    }

    fn second_capital(&mut self, at: usize) {
        self.second_capitals.push(at);
    }

    fn ascii_word(&mut self, at: usize) {
        self.ascii_words.push(at);
    }

    fn long_word(&mut self, word: Range<usize>) {
        self.long_words.push(word);
    }

    fn number(&mut self, number: Range<usize>) {
        self.numbers.push(number);
    }

    fn colons(&mut self, run: Range<usize>) {
        self.colons.push(run);
    }
}

fn places(text: &[u8], pattern: &str) -> Vec<Range<usize>> {
    thread_local!(static CACHE: std::cell::RefCell<foldhash::HashMap<String, regex::bytes::Regex>> = Default::default());
    CACHE.with_borrow_mut(|cache| {
        let regex = cache.entry(pattern.into()).or_insert_with(|| crate::pattern(pattern).unwrap());
        regex.find_iter(text).map(|found| found.range()).collect()
    })
}

fn is_sign(text: &[u8], at: usize) -> bool {
    b"@$%+~".contains(&text[at])
        || b":=".contains(&text[at]) && !text[at.saturating_sub(4)..at].is_ascii()
        || text[..=at].ends_with(b"\xbc\x9a")
}

fn is_word_anchor(text: &[u8], at: usize) -> bool {
    let byte = |offset: isize| {
        at.checked_add_signed(offset).and_then(|at| text.get(at)).copied().unwrap_or(0)
    };
    let letters =
        |mut offsets: Range<isize>| offsets.all(|offset| byte(offset).is_ascii_alphabetic());
    let is_hump = |offset: isize| {
        byte(offset).is_ascii_uppercase()
            && (byte(offset - 1).is_ascii_lowercase() || byte(offset + 1).is_ascii_lowercase())
    };
    byte(0).is_ascii_alphanumeric() && !byte(-1).is_ascii_alphanumeric()
        || is_hump(0) && letters(0..2)
        || byte(-1).is_ascii_digit() && letters(0..3)
        || letters(-1..4) && (!letters(4..5) || is_hump(4))
}

fn is_in_id(text: &[u8], at: usize) -> bool {
    let around = at.checked_sub(8).and_then(|start| text.get(start..at + 5));
    around.is_some_and(|around| around.iter().all(|byte| b"0123456789abcdef-".contains(byte)))
}

fn is_in_digest(text: &[u8], number: &Range<usize>) -> bool {
    matches!(text[..number.start], [.., b'a'..=b'f'])
        && text[number.clone()].iter().all(|byte| b"0123456789-".contains(byte))
}

fn is_date(text: &[u8], number: &Range<usize>) -> bool {
    !places(&text[number.clone()], r"^\d{4}-\d\d-\d\d(\D?\d\d)?$").is_empty()
}

fn has_literal(text: &[u8], at: usize) -> bool {
    LITERALS.iter().any(|literal| {
        let start = at.checked_sub(usize::from(literal.starts_with('-')));
        let seen = start.and_then(|start| text[start..].get(..literal.len()));
        seen.is_some_and(|seen| seen.eq_ignore_ascii_case(literal.as_bytes()))
    })
}

fn slowly(text: &[u8]) -> Seen {
    let keep = |mut runs: Vec<Range<usize>>, pattern| {
        runs.retain(|run| !places(&text[run.clone()], pattern).is_empty());
        runs
    };
    Seen {
        words: (0..text.len())
            .filter(|&at| is_word_anchor(text, at) && !is_in_id(text, at) && has_literal(text, at))
            .collect(),
        signs: (0..text.len()).filter(|&at| is_sign(text, at)).collect(),
        line_breaks: (0..text.len()).filter(|&at| b"\r\n".contains(&text[at])).collect(),
        second_capitals: (2..text.len())
            .filter(|&at| match text[at - 2..] {
                [b'a'..=b'z' | 0x80.., b' ', b'A'..=b'Z', b'A'..=b'Z', ..] => false,
                [b'a'..=b'z' | 0x80.., b' ', b'A'..=b'Z', ..]
                | [b'a'..=b'z' | 0x80.., b' ', 0xc3, 0x89, ..] => true,
                _ => false,
            })
            .collect(),
        ascii_words: (0..text.len())
            .filter(|&at| matches!(text[..at], [.., 0x80..=0xff] | [.., 0x80..=0xff, b' ']))
            .filter(|&at| {
                text.get(at..at + 6).is_some_and(|it| it.iter().all(u8::is_ascii_graphic))
            })
            .collect(),
        long_words: places(text, r"[\w-]{16,}"),
        numbers: places(text, r"\d[ (-9]{5,}\d"),
        colons: keep(
            places(text, r"[[:xdigit:]:.]+"),
            r"\d[^:]{0,3}::|::[^:]{0,3}\d|:[^:]{1,4}:[^:]{1,4}:",
        ),
    }
}

#[test]
fn it_finds_what_trying_every_position_finds() {
    let prefixes = Prefixes::new(LITERALS.iter().map(|literal| (literal.as_bytes().into(), ())));
    let alphabets: [&[u8]; 5] =
        [b"abcABC1_-", b"0123 .-(a", b"ab1::.", b"abcA1 -_:@%\\\n\r\x1b\xc3\x89\x00z", b"abc"];
    let mut rng = fastrand::Rng::with_seed(1);
    for level in [Level::new(), Level::baseline()].repeat(1500) {
        let mut text = Vec::new();
        for _ in 0..rng.usize(..8) {
            text.extend(rng.choice([&b""[..], b"", b"2026-01-02", b" 10:"]).unwrap());
            let alphabet = alphabets[rng.usize(..alphabets.len())];
            text.extend((0..rng.usize(..30)).map(|_| alphabet[rng.usize(..alphabet.len())]));
        }
        let (mut seen, mut expected) = (Seen::default(), slowly(&text));
        find(level, &text, &prefixes, &mut seen);
        seen.words.retain(|&at| prefixes.at(&text, at).next().is_some());
        // Close colons with other text between them may be reported too, and so may a capital whose
        // next byte is in the next window, and the ending before it.
        seen.colons.retain(|run| expected.colons.contains(run));
        seen.second_capitals.retain(|at| expected.second_capitals.contains(at) || at % 16 != 15);
        seen.words.retain(|at| expected.words.contains(at) || (at + 4) % 16 != 15);
        expected.numbers.retain(|run| {
            seen.numbers.contains(run) || !is_in_digest(&text, run) && !is_date(&text, run)
        });
        assert_eq!(seen, expected, "{}", text.escape_ascii());
    }
}
