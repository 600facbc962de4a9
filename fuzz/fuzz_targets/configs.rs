//! `wrap` and `unwrap` on a client's configuration, read as JSON, as TOML and as YAML.
//!
//! They may refuse a file. If they don't, it still parses, only commands and arguments have changed,
//! wrapping again changes nothing, and unwrapping restores every byte.

#![no_main]

#[allow(dead_code, unused_imports, reason = "other commands use the rest")]
#[path = "../../src/client_config/mod.rs"]
mod client_config;

use std::fs;
use std::sync::LazyLock;

use client_config::{ConfigFile, Goal, Options, Place};
use serde_json::Value;
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().expect("a folder"));

/// A reading that shares no code with the editors' own tree.
type Parser = fn(&str) -> Option<Value>;

const FORMATS: [(&str, Parser); 3] = [
    ("mcp.json", |text| jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()),
    ("config.toml", |text| toml_edit::de::from_str(text).ok()),
    ("config.yaml", |text| serde_yaml::from_str(text).ok()),
];

/// The members that hold a server's command line.
const EDITED: [&str; 3] = ["command", "cmd", "args"];

/// The file's new text, unless it is refused.
fn edit(name: &str, text: &str, goal: &Goal) -> Option<String> {
    let path = FOLDER.path().join(name);
    fs::write(&path, text).expect("the folder is writable");
    Some(ConfigFile::read(&Place { path, client: None }).ok()?.plan(goal).ok()?.text)
}

/// Whether `new` is `old` but for command lines.
fn is_same_elsewhere(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.keys().chain(new.keys()).all(|key| {
            let is_table = old.get(key).is_some_and(Value::is_object);
            // In Zed's older form, `command` is a table, with the program under `path`.
            let is_edited = EDITED.contains(&key.as_str()) || key == "path";
            (is_edited && !is_table)
                || old.get(key).zip(new.get(key)).is_some_and(|(a, b)| is_same_elsewhere(a, b))
        }),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(a, b)| is_same_elsewhere(a, b))
        }
        _ => old == new,
    }
}

fn check(name: &str, parse: Parser, text: &str) {
    // A client can't use a file that doesn't parse, whatever becomes of it.
    let Some(old) = parse(text) else { return };
    let wrap = Goal::Wrapped(Options { policy: Some("strict".into()), audit: None });
    let Some(wrapped) = edit(name, text, &wrap) else { return };
    let about = format!("{name}: {text:?}\nis wrapped as {wrapped:?}");

    let new = parse(&wrapped).unwrap_or_else(|| panic!("{about}\nwhich doesn't parse"));
    assert!(is_same_elsewhere(&old, &new), "{about}\nwhich changes another setting");
    let again = edit(name, &wrapped, &wrap);
    assert_eq!(again.as_ref(), Some(&wrapped), "{about}\nand wrapping again changes that");
    if edit(name, text, &Goal::Bare).as_deref() == Some(text) {
        let unwrapped = edit(name, &wrapped, &Goal::Bare);
        assert_eq!(unwrapped.as_deref(), Some(text), "{about}\nand unwrapping doesn't restore it");
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A byte order mark is set aside when the file is read, and put back when it is written.
    for (name, parse) in FORMATS {
        check(name, parse, text.trim_start_matches('\u{feff}'));
    }
});
