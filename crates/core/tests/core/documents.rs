//! One text, one result: what holds for generated documents in every channel.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::rig::*;
use crate::text::Stderr;

const KEYS: &[&str] = &[
    "password",
    "db_password",
    "api_key",
    "api_keys",
    "token",
    "credentials",
    "key",
    "session_id",
    "last_name",
    "phone",
    "email",
    "address",
    "customer",
    "name",
    "value",
    "type",
    "id",
    "count",
    "items",
    "config",
    "note",
];

const TEXTS: &[&str] = &[
    "ok",
    "DB_PASSWORD",
    "Summer 2024!",
    "$uperSecret",
    "***",
    "Ottoline Fenn",
    "ada@example.org",
    "41 Larkspur Way",
    "say \"hi\" \\ bye",
    "token=k3v9x0qa2m retry",
    "é 索引",
    "",
];

fn document() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        4 => select(TEXTS).prop_map(Value::from),
        2 => "[A-Za-z0-9]{24}".prop_map(Value::from),
        1 => select(&[7_u64, 4_155_550_132, 481_516_234][..]).prop_map(Value::from),
        1 => select(vec![Value::Null, true.into()]),
    ];
    let object = |inner| {
        let members = prop::collection::btree_map(select(KEYS), inner, 1..4);
        members.prop_map(|members| json!(members))
    };
    let value = leaf.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from), object(inner)]
    });
    object(value.boxed())
}

fn yaml(value: &Value, indent: &str) -> String {
    let deeper = format!("{indent}  ");
    match value {
        Value::Object(members) => members
            .iter()
            .map(|(key, it)| format!("\n{indent}{key}:{}", yaml(it, &deeper)))
            .collect(),
        Value::Array(items) => {
            items.iter().map(|it| format!("\n{indent}-{}", yaml(it, &deeper))).collect()
        }
        _ => format!(" {value}"),
    }
}

/// The document as programs print it.
fn texts(document: &Value) -> [String; 5] {
    [
        format!("got {document}\n"),
        format!("got {document:#}\n"),
        format!("got {}\n", json!(document.to_string())),
        format!("got {document:#?}\n"),
        format!("got{}\n", yaml(document, "")),
    ]
}

fn on_stderr<'a>(chunks: impl IntoIterator<Item = &'a str>) -> String {
    let mut stderr = Stderr::new("");
    chunks.into_iter().map(|chunk| stderr.write(chunk)).collect::<String>() + &stderr.finish()
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(&text["got ".len()..]).unwrap_or_else(|error| panic!("{error}: {text}"))
}

/// Which detector names a mask may depend on what was learned before it.
fn without_ids(text: impl ToString) -> String {
    let text = text.to_string();
    let mut parts = text.split("[REDACTED:");
    let first = parts.next().unwrap_or_default();
    parts.fold(first.into(), |text, part| text + "[" + part.trim_start_matches(|it| it != ']'))
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn a_text_is_masked_alike_however_it_comes(document in document()) {
        for text in texts(&document) {
            let whole = without_ids(on_stderr([&*text]));
            prop_assert_eq!(&without_ids(on_stderr(text.split_inclusive('\n'))), &whole);
            let mut link = Link::new("limits: {string_bytes: 100000, data_bytes: 200000}");
            let logged = link.cleaned(text.clone());
            prop_assert_eq!(&without_ids(logged.as_str().unwrap()), &whole);
        }
    }

    #[test]
    fn json_stays_json_and_is_masked_as_data_is(document in document()) {
        let data = without_ids(Link::new("").cleaned(document.clone()));
        let [compact, indented, quoted, ..] = texts(&document).map(|text| on_stderr([&*text]));
        let unquoted = format!("got {}", parsed(&quoted).as_str().unwrap());
        for text in [compact, indented, unquoted] {
            prop_assert_eq!(&without_ids(parsed(&text)), &data);
        }
    }

    #[test]
    fn masking_twice_equals_masking_once(document in document()) {
        for once in texts(&document).map(|text| on_stderr([&*text])) {
            prop_assert_eq!(on_stderr([&*once]), once);
        }
    }

    #[test]
    fn any_delimited_value_under_password_goes(
        start in "[ -~]{0,3}", middle in "[a-z]{3}[0-9]{2}[A-Z]{3}", end in "[ -~]{0,3}"
    ) {
        let password = format!("{start}{middle}{end}");
        let member = json!({"password": password});
        let csv = format!("user,password\nada,\"{}\"\n", password.replace('"', "\"\""));
        let sql = format!("INSERT INTO users (password) VALUES ('{}')", password.replace(['\'', '\\'], "''"));
        for text in texts(&member).into_iter().chain([csv, sql]) {
            assert_gone(&middle, on_stderr([&*text]));
        }
        prop_assert_eq!(Link::new("").cleaned(member), json!({"password": "[REDACTED:secret]"}));
    }
}

#[test]
fn no_mask_takes_the_punctuation_of_json() {
    for document in [
        json!({"columns": ["password"], "rows": [[0]]}),
        json!({"auth": {"": "Zq7Lm2Xv9Rt4Kd8Wz1Bn6Hs3"}}),
        json!({"h": {":Bearer ": "Zq7Lm2Xv9Rt4Kd8Wz1Bn6Hs3"}}),
        json!({"": "token=:Zq7Lm2Xv9Rt4Kd8Wz1Bn6Hs3?", "r": "Zq7Lm2Xv9Rt4Kd8Wz1Bn6Hs3"}),
    ] {
        let cleaned = parsed(&on_stderr([&*format!("got {document}\n")]));
        assert_ne!(cleaned, document);
        assert_gone("Zq7Lm2Xv9Rt4Kd8Wz1Bn6Hs3", cleaned);
    }
}

#[test]
fn json_stays_valid_whatever_its_keys_look_like() {
    let backslashes = "\\".repeat(40);
    for document in [
        json!({"9&quot;@b.tn": ""}),
        json!({"Authorization:": {"": ""}}),
        json!({"Authorization:": [true, 5, {}]}),
        json!({"Cookie('": {"": "Zq7Lm2Xv9Rt4Kd8Wz1Bn6Hs3"}, "": 5}),
        json!({"g": format!("Zq7Lm2Xv9Rt4Kd8Wz1Bn6Hs3{backslashes}&quot;"), "n": [1, null]}),
    ] {
        for text in [format!("got {document}\n"), format!("got {document:#}\n")] {
            let cleaned = on_stderr([&*text]);
            let json = &cleaned[cleaned.find('{').unwrap()..];
            assert!(serde_json::from_str::<Value>(json).is_ok(), "{cleaned}");
        }
    }
}
