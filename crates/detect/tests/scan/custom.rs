//! Users' rules.

use std::collections::BTreeSet;

use mcp_hush_detect::{
    Additions, CustomRule, Group, Name, PatternError, RuleError, RuleFault, Scanner, Search,
    ValueKind, pattern,
};

use crate::support::{SCANNER, marked, scan, unmarked};

fn rule(id: &str, pattern: &str) -> CustomRule {
    CustomRule { id: id.into(), group: Group::Personal, pattern: pattern.into() }
}

fn with_rules(rules: &[CustomRule]) -> Result<Scanner, RuleError> {
    Scanner::new(&Additions { custom: rules.into(), ..Additions::default() })
}

#[test]
fn patterns_match_as_written() {
    for (pattern, case) in [
        (r"EMP-\d{6}", "«EMP-004211» emp-004211 x«EMP-004212»\nEMP-1 «EMP%2D004213»"),
        (r"(?i)\bcase-\d+", "«CASE-1» é«Case-2» showcase-3"),
        (r"\d{3}/[A-Z]{2}\b", "«123/AB» 123/ABC"),
        (r"[A-Z]{3}\d{3}", "«ABC123»"),
        (r"(red|blue)-\d|green\d", "«red-1» «green2» «blue-3»"),
        (r"^ID\d+$", "«ID1»\r\nID2 \n«ID3»"),
        (r"ward\s+\d", "«ward»\n«7»"),
        (r"(?i)größe \w+", "«GRÖßE zwölf»"),
        (r"№\p{Cyrillic}+", "«№АБ» 1"),
        (r"code .", "«code é»"),
        (r"RED[A-Z]+", "[REDACTED:x] «REDWOOD»"),
    ] {
        let scanner = with_rules(&[rule("own", pattern)]).unwrap();
        assert_eq!(marked(&scanner, &unmarked(case), &[]), case, "{pattern}");
    }
}

#[test]
fn each_of_many_rules_reports_its_own_id() {
    let rules: Vec<_> = (0..300)
        .map(|index| rule(&format!("own{}", index / 2), &format!(r"\bT{index}-\d+")))
        .collect();
    let scanner = with_rules(&rules).unwrap();
    assert_eq!(scanner.detectors().len(), SCANNER.detectors().len() + 150);
    for index in 0..300 {
        let ids: Vec<_> = scan(&scanner, &format!("a T{index}-7 b"), &[])
            .iter()
            .map(|found| scanner.detectors()[found.detector.index()].id.clone())
            .collect();
        assert_eq!(ids, [format!("own{}", index / 2)]);
    }
}

#[test]
fn rules_find_what_their_patterns_find_alone() {
    let patterns = [r"abba-\d+", r"(?i)b[ab]{2}abab-ab\b", r"\d-baab +a"];
    let scanner = with_rules(&patterns.map(|source| rule("own", source))).unwrap();
    let regexes = patterns.map(|source| pattern(source).unwrap());
    let pieces =
        ["a", "b", "ab", "abba-", "baaabab-ab", "1-baab", "1", " ", "\n", "z z z z z z z z"];
    let mut rng = fastrand::Rng::with_seed(14);
    for _ in 0..500 {
        let text: String = (0..40).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let (search, mut own) = (Search::default(), Vec::new());
        scanner.scan_value(Name::PLAIN, text.as_bytes(), ValueKind::String, &search, &mut own);
        let own = own.iter().filter(|found| found.detector.index() >= SCANNER.detectors().len());
        let found: BTreeSet<_> = own.map(|found| (found.start, found.end)).collect();
        let matches = regexes.iter().flat_map(|regex| regex.find_iter(text.as_bytes()));
        let alone: BTreeSet<_> = matches.map(|found| (found.start(), found.end())).collect();
        assert_eq!(found, alone, "{text:?}");
    }
}

#[test]
fn a_bad_rule_is_refused_with_its_position() {
    for (bad, fault) in [
        (rule("Own", "a"), RuleFault::BadId),
        (rule("", "a"), RuleFault::BadId),
        (rule("email", "a"), RuleFault::TakenId),
        (rule("personal", "a"), RuleFault::TakenId),
        (rule("own", "a*"), PatternError::MatchesEmpty.into()),
        (rule("own", r"\b"), PatternError::MatchesEmpty.into()),
        (rule("own", "(a"), PatternError::Syntax("unclosed group".into()).into()),
        (rule("own", "(a{999}){999}"), PatternError::TooLarge.into()),
    ] {
        let error = with_rules(&[rule("good", "b"), bad]).unwrap_err();
        assert_eq!((error.index, error.fault), (1, fault));
    }
    assert!(with_rules(&[rule("person", "a"), rule("composio_key", "b")]).is_ok());
    assert!(pattern(r"@example\.com$").unwrap().is_match(b"ada@example.com"));
    assert_eq!(pattern("").unwrap_err(), PatternError::MatchesEmpty);
}
