//! The parser against serde_json.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::de::IgnoredAny;

use super::string::encode;
use super::{Outline, Tape};

const PIECES: [&str; 24] = [
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    " ",
    "\"",
    "\"a\"",
    "\"a\":",
    "{\"result\":",
    "\\",
    "\\n",
    "\\u00e9",
    "\\ud83d",
    "0",
    "12",
    "-",
    ".",
    "e",
    "true",
    "null",
    "é",
    "sixteen bytes ok",
];

proptest! {
    #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn it_accepts_what_serde_json_does(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 1..7), wrapper in 0..4_usize) {
        let (open, close) = [("", ""), ("[[", "]]"), ("\"", "\""), ("{\"result\":{\"a\":{", "}}}")][wrapper];
        let text = format!("{open}{}{close}", pieces.concat());
        let is_valid = serde_json::from_str::<IgnoredAny>(&text).is_ok();
        for outline in [Outline::Whole, Outline::Frame] {
            prop_assert_eq!(Tape::default().parse(text.as_bytes(), outline).is_some(), is_valid);
        }
    }

    #[test]
    fn strings_survive_both_ways(characters in prop::collection::vec(any::<char>(), 0..24)) {
        let text = String::from_iter(characters);
        let mut ours = Vec::new();
        encode(text.as_bytes(), &mut ours);
        prop_assert_eq!(&serde_json::from_slice::<String>(&ours).unwrap(), &text);
        let escaped: String = text.encode_utf16().map(|unit| format!("\\u{unit:04X}")).collect();
        for json in [serde_json::to_string(&text).unwrap(), format!("\"{escaped}\"")] {
            let mut tape = Tape::default();
            let document = tape.parse(json.as_bytes(), Outline::Whole).unwrap();
            prop_assert!(document.root().is(&text) && !document.is_nonstandard());
        }
    }
}
