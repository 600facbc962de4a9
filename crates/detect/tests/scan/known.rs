//! Values that were learned.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use fastrand::Rng;
use mcp_hush_detect::{KnownValues, Origin};

use crate::support::{SCANNER, marked, random, scan, unmarked};

fn knowing(values: &[&str]) -> KnownValues {
    let mut known = KnownValues::default();
    values.iter().for_each(|value| assert!(known.learn(value.as_bytes()), "{value}"));
    known
}

fn knows(known: &KnownValues, value: &str) -> bool {
    marked(&SCANNER, &format!("saw {value} there"), &[known]) == format!("saw «{value}» there")
}

#[test]
fn whole_encoded_and_in_pieces() {
    let known = knowing(&[
        "k3v9x0qa",
        "m4\"z\\8 é/+w2r7",
        "q7w1e9r3t5y8u2i6o4p0a1s7d3",
        "my-database-4242",
    ]);
    for case in [
        "x«k3v9x0qa»x k3v9x0q x",
        "a «m4%22z%5C8%20%C3%A9%2F%2Bw2r7» b",
        "a «m4%22z%5c8+%c3%a9%2f%2bw2r7» b",
        r#"a «m4\"z\\8 \u00e9\/+w2r7» b"#,
        r#"a «m4\\\"z\\\\8 é/+w2r7» b"#,
        "a «e9r3t5y8u2i6o4p0» b «e9r3t5y8u2i6» c e9r3t5y8u2i d",
        "a «q7w1e9»  \n     «a1s7d3» b",
        "a q7w1e\n1s7d3 b",
        "«a1s7d3» and «q7w1e9»",
        "opened the database\ndatabase ready",
    ] {
        assert_eq!(marked(&SCANNER, &unmarked(case), &[&known]), case);
    }
}

#[test]
fn a_vendors_prefix_is_no_piece() {
    let known = knowing(&[&format!("sk-{}-api03-{}", "ant", random(&mut Rng::with_seed(3), 60))]);
    let line = "expected the sk-ant-api03-... form";
    assert_eq!(marked(&SCANNER, line, &[&known]), line);
}

#[test]
fn in_base64_at_any_alignment() {
    for value in ["k3v9x0qa", "k3v9x0qa?>?>~~~1"] {
        for (lead, engine) in
            ["", "a", "ab"].into_iter().flat_map(|lead| [(lead, STANDARD), (lead, URL_SAFE)])
        {
            let text = format!("saw {} there", engine.encode(format!("{lead}{value}!")));
            let found = scan(&SCANNER, &text, &[&knowing(&[value])]);
            assert!(
                found.iter().any(|found| found.end - found.start >= value.len() * 4 / 3 - 1),
                "{text}"
            );
        }
    }
}

#[test]
fn ordinary_values_are_not_learned() {
    let mut known = KnownValues::default();
    for value in [
        "k3v",
        "walnut",
        "481516",
        "postgres",
        "ChangeMe",
        "/etc/app/token.json",
        "C:\\keys\\a.pem",
        "${API_TOKEN}",
        "disabled",
    ] {
        assert!(!known.learn(value.as_bytes()), "{value}");
    }
    assert!(known.is_empty());
}

#[test]
fn every_one_of_many_is_found_at_every_offset() {
    let mut rng = Rng::with_seed(4);
    let random = (0..500).map(|index| random(&mut rng, 8 + index % 40));
    let values: Vec<_> =
        random.chain((0..500).map(|index| format!("shared-start-{index:04}"))).collect();
    for values in [&values[..], &values[500..]] {
        let known = knowing(&values.iter().map(String::as_str).collect::<Vec<_>>());
        for (index, value) in values.iter().enumerate() {
            let lead = ".".repeat(1 + index % 13);
            assert_eq!(
                marked(&SCANNER, &format!("{lead}{value}."), &[&known]),
                format!("{lead}«{value}».")
            );
        }
    }
}

#[test]
fn a_recent_set_keeps_the_latest_and_the_repeated() {
    let (mut rng, mut known) = (Rng::with_seed(5), KnownValues::recent(256));
    let values: Vec<_> = (0..2000).map(|_| random(&mut rng, 20)).collect();
    for value in &values {
        known.learn(value.as_bytes());
        known.learn(b"k3v9x0qa-again");
    }
    assert!(
        knows(&known, "k3v9x0qa-again") && values[1745..].iter().all(|value| knows(&known, value))
    );
    assert!(!values[..1400].iter().any(|value| knows(&known, value)));
    (0..16).for_each(|_| assert!(known.learn(random(&mut rng, 5000).as_bytes())));
    assert!(!knows(&known, &values[1999]));
}

#[test]
fn from_variables_arguments_and_requests() {
    let mut known = KnownValues::default();
    for (name, value) in [
        ("FEED_TOKEN", "sunflower"),
        ("UPSTREAM_AUTH", "Bearer aa11bb22cc"),
        ("DATABASE_URL", "postgres://app:bb22%40cc33dd@db/shop"),
        ("HEADERS", r#"{"X-Api-Key": "cc33dd44ee", "Accept": "text/plain"}"#),
        ("GIT_AUTHOR_NAME", "release-robot"),
        ("MAX_TOKENS", "40960000"),
    ] {
        SCANNER.learn_variable(&mut known, name.as_bytes(), value.as_bytes());
    }
    let arguments = [
        "--api-key",
        "dd44ee55ff",
        "--password=ee55 ff66",
        "-e",
        "DB_PASS=ff66gg77hh",
        "--header",
        "Authorization: Bearer gg77hh88ii",
        "--token",
        "--log-level",
        "--name",
        "catalogue1",
    ];
    SCANNER.learn_arguments(&mut known, &arguments.map(|argument| argument.into()));
    for (name, value) in [("password", "hh88ii99jj"), ("dsn", "Server=db;Password=ii99jj00kk;")] {
        SCANNER.learn_value(
            &mut known,
            SCANNER.name(name.as_bytes()),
            value.as_bytes(),
            Origin::Other,
        );
    }
    for value in [
        "sunflower",
        "aa11bb22cc",
        "bb22@cc33dd",
        "cc33dd44ee",
        "dd44ee55ff",
        "ee55 ff66",
        "ff66gg77hh",
        "gg77hh88ii",
        "hh88ii99jj",
        "ii99jj00kk",
    ] {
        assert!(knows(&known, value), "{value}");
    }
    for value in ["text/plain", "release-robot", "40960000", "--log-level", "catalogue1"] {
        assert!(!knows(&known, value), "{value}");
    }
}

#[test]
fn debug_shows_no_value() {
    assert_eq!(format!("{:?}", knowing(&["k3v9x0qa"])), "KnownValues { len: 1, .. }");
}

#[test]
fn any_random_value_under_a_sure_name_is_learned() {
    let (mut rng, name) = (Rng::with_seed(17), SCANNER.name(b"api_key"));
    for length in (8..30).cycle().take(3000) {
        let (value, mut known) =
            (format!("q7{}", random(&mut rng, length)), KnownValues::default());
        SCANNER.learn_value(&mut known, name, value.as_bytes(), Origin::Other);
        assert!(!known.is_empty(), "{value}");
    }
}
