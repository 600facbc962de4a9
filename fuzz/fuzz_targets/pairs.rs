//! No text before or after it hides a secret that only its name gives away, and every finding is a
//! range of whole characters.

#![no_main]

use std::sync::LazyLock;

use mcp_hush_detect::{KnownValues, Scanner, Search, ValueKind};
use mcp_hush_fuzz::secret::SECRET;

static SCANNER: LazyLock<Scanner> = LazyLock::new(Scanner::default);

const FORMS: [(&str, &str); 6] = [
    ("password=", " "),
    (r#""api_key": ""#, "\""),
    (r#"\"client_secret\":\""#, "\\\""),
    ("--token ", " "),
    ("<password>", "</password>"),
    ("https://app:", "@db.test/"),
];

libfuzzer_sys::fuzz_target!(|noise: &[u8]| {
    let (before, after) = FORMS[noise.len() % FORMS.len()];
    let text =
        [noise, b" ", before.as_bytes(), SECRET.as_bytes(), after.as_bytes(), noise].concat();
    let (mut findings, mut known) = (Vec::new(), KnownValues::recent(8));
    SCANNER.scan(&text, &[], &mut findings);
    let start = noise.len() + 1 + before.len();
    let is_covered = |at: usize| findings.iter().any(|it| (it.start..it.end).contains(&at));
    assert!((start..start + SECRET.len()).all(is_covered), "{}", text.escape_ascii());

    // These two must merely not panic.
    SCANNER.learn_variable(&mut known, b"TOKEN", noise);
    SCANNER.scan_value(
        SCANNER.name(noise),
        noise,
        ValueKind::String,
        &Search { known: &[&known], payloads: None },
        &mut Vec::new(),
    );
    SCANNER.scan(&text, &[&known], &mut findings);
    for finding in findings {
        assert!(finding.start < finding.end && finding.end <= text.len());
        assert!(
            str::from_utf8(&text)
                .map_or(true, |text| text.get(finding.start..finding.end).is_some())
        );
    }
});
