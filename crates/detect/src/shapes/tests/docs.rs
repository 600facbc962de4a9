//! Generates the page that lists every detector.

use std::fmt::Write;
use std::{env, fs};

use super::SCANNER;
use crate::Group;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/detectors.md");

const UPDATE: &str = "UPDATE_DOCS=1 cargo test -p mcp-hush-detect docs";

fn page() -> String {
    let mut kinds: Vec<(Group, &str, Vec<String>)> = Vec::new();
    for detector in SCANNER.detectors() {
        let id = format!("`{}`", detector.id);
        match kinds.iter_mut().find(|kind| (kind.0, kind.1) == (detector.group, detector.about)) {
            Some(kind) => kind.2.push(id),
            None => kinds.push((detector.group, detector.about, vec![id])),
        }
    }
    let count = SCANNER.detectors().len();
    let mut page = format!(
        "# Detectors

<!-- Don't edit this page. Generate it with: {UPDATE} -->

These are the {count} built-in detectors. A mask names the one that found the value, as in
`[REDACTED:email]`. Use that name, or its group's, under [`mask.actions`](policy.md#mask).
[Detection](detection.md) explains how they work.

## General

| Detector | Group | Finds |
|---|---|---|
"
    );
    kinds.sort_by_key(|kind| kind.0 as u8);
    for (group, about, ids) in kinds.iter().filter(|kind| kind.2.len() == 1) {
        let group = format!("{group:?}").to_lowercase();
        writeln!(page, "| {} | {group} | {about} |", ids[0]).unwrap();
    }
    for (group, about, ids) in kinds.iter_mut().filter(|kind| kind.2.len() > 1) {
        ids.sort();
        write!(page, "\n## {group:?}: {about} ({})\n\n", ids.len()).unwrap();
        let lines: Vec<_> = ids.chunks(4).map(|line| line.join(", ")).collect();
        writeln!(page, "{}", lines.join(",\n")).unwrap();
    }
    page
}

#[test]
fn the_list_in_the_docs_is_current() {
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, page()).unwrap();
    }
    let written = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    assert!(written == page(), "docs/detectors.md is out of date. Run: {UPDATE}");
}
