//! Examples are written with `«` and `»` around what must be found, and nothing else may be.

mod docs;
mod internal;
mod personal;
mod tokens;

use std::sync::LazyLock;

use crate::text::alphabet::{ALNUM, Alphabet, DIGITS, HEX};
use crate::{DetectorId, Name, Scanner, Search, ValueKind};

static SCANNER: LazyLock<Scanner> = LazyLock::new(Scanner::default);

/// `text` with the merged findings of these detectors marked, and the name of each.
fn marked(text: &str) -> (String, Vec<&'static str>) {
    let mut findings = Vec::new();
    let search = Search::default();
    SCANNER.scan_value(Name::PLAIN, text.as_bytes(), ValueKind::String, &search, &mut findings);
    let by_syntax = [
        DetectorId::URL_PASSWORD..=DetectorId::PRIVATE_KEY,
        DetectorId::AUTHORIZATION..=DetectorId::PERSONAL_FIELD,
    ];
    findings.retain(|found| !by_syntax.iter().any(|ids| ids.contains(&found.detector)));
    crate::resolve(&mut findings, |_| ());
    let mut shown = text.to_owned();
    for found in findings.iter().rev() {
        shown.insert(found.end, '»');
        shown.insert(found.start, '«');
    }
    (shown, findings.iter().map(|found| &*SCANNER.detectors()[found.detector.index()].id).collect())
}

/// What is wrong with the findings in `example`, all of which should be `detector`'s.
pub(super) fn fault(detector: &str, example: &str) -> Option<String> {
    let (shown, names) = marked(&example.replace(['«', '»'], ""));
    (shown != example || names.iter().any(|name| *name != detector))
        .then(|| format!("{detector}: wanted {example:?}, got {shown:?} from {names:?}"))
}

#[track_caller]
pub(super) fn assert_none(faults: impl IntoIterator<Item = Option<String>>) {
    let faults: Vec<_> = faults.into_iter().flatten().collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[track_caller]
fn check(detector: &str, examples: &[impl AsRef<str>]) {
    assert_none(examples.iter().map(|example| fault(detector, example.as_ref())));
}

/// Seeded random bytes of `alphabet`, made here so that no token is in the source. Signs are drawn
/// too, except at the ends, where they would be the sentence's. A `=` only ever pads.
pub(super) fn random_text(alphabet: Alphabet, length: usize, seed: u64) -> String {
    let bytes: Vec<_> = (0..128u8).filter(|&byte| byte != b'=' && alphabet.has(byte)).collect();
    let mut random = numbers(seed);
    let mut draw = |is_end: bool| loop {
        let byte = bytes[random() % bytes.len()];
        if !is_end || byte.is_ascii_alphanumeric() {
            break char::from(byte);
        }
    };
    (0..length).map(|at| draw(at == 0 || at + 1 == length)).collect()
}

fn numbers(mut state: u64) -> impl FnMut() -> usize {
    move || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize
    }
}

#[test]
fn ids_are_plain_and_distinct() {
    let mut seen = std::collections::HashSet::new();
    for detector in SCANNER.detectors() {
        assert!(detector.id.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'_')));
        assert!(seen.insert(&detector.id), "{} is there twice", detector.id);
    }
}

/// The matchers index freely, so they are run on seeded jumbles of the pieces that they look for.
#[test]
fn findings_in_any_jumble_are_whole_characters_inside_the_text() {
    let signs = [
        " ", " ", ".", "-", ":", "::", "@", "/", "\\", "(", ")", "+", "\"", "'", "=", "^", "_",
        "é", "用", "\n", "B", "x", "DE", ",",
    ];
    let literals: Vec<_> = super::prefixes()
        .iter()
        .map(|(literal, _)| String::from_utf8_lossy(literal).into_owned())
        .collect();
    let cues = &literals[super::vendors::prefixes().count()..];
    let mut random = numbers(11);
    for _ in 0..30_000 {
        let mut text = String::new();
        for _ in 0..random() % 14 {
            text += &match random() % 12 {
                0 => literals[random() % literals.len()].to_owned(),
                1 => cues[random() % cues.len()].to_owned(),
                2 => random_text(ALNUM, random() % 44, random() as u64),
                3 => random_text(HEX, random() % 5, random() as u64),
                4 => random_text(DIGITS, random() % 36, random() as u64),
                5 | 6 => random_text(DIGITS, random() % 5, random() as u64),
                _ => signs[random() % signs.len()].to_owned(),
            };
        }
        let mut findings = Vec::new();
        SCANNER.scan(text.as_bytes(), &[], &mut findings);
        for found in findings {
            assert!(
                text.get(found.start..found.end).is_some_and(|part| !part.is_empty()),
                "{text:?}"
            );
        }
    }
}
