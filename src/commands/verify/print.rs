//! The two runs side by side, as a table or as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::observed::Observed;
use super::rules::{self, Grade, Judgement};
use crate::table::{Cell, Table, counted};
use crate::terminal::{BAD, DIM, GOOD};

pub(super) fn table(bare: &Observed, wrapped: &Observed, out: &mut impl Write) -> io::Result<()> {
    let rows = compare(bare, wrapped)
        .map(|(rule, bare, wrapped)| vec![Cell::Text(rule), cell(bare), cell(wrapped)]);
    let headings = vec!["Rule", "Bare", "Wrapped"];
    Table { title: "Logging rules".into(), headings, rows: rows.collect() }.print(out)?;
    match wrapped.leak_count() {
        0 => {
            writeln!(out, "\n{GOOD}No leak was found in the wrapped server's output.{GOOD:#}")
        }
        leaks => writeln!(
            out,
            "\n{BAD}The wrapped server still leaks {}.{BAD:#}",
            counted(leaks, "value")
        ),
    }
}

pub(super) fn json(bare: &Observed, wrapped: &Observed, out: &mut impl Write) -> io::Result<()> {
    let rules: Value = compare(bare, wrapped)
        .map(|(rule, bare, wrapped)| json!({"rule": rule, "bare": bare, "wrapped": wrapped}))
        .collect();
    let findings = json!({"bare": findings(bare), "wrapped": findings(wrapped)});
    let passed = wrapped.leak_count() == 0;
    writeln!(out, "{:#}", json!({"passed": passed, "rules": rules, "findings": findings}))
}

/// Each rule's name, and its judgement in either run.
fn compare(
    bare: &Observed,
    wrapped: &Observed,
) -> impl Iterator<Item = (String, Judgement, Judgement)> {
    let pairs = rules::judge(bare).into_iter().zip(rules::judge(wrapped));
    pairs.map(|((rule, bare), (_, wrapped))| (rule, bare, wrapped))
}

fn findings(seen: &Observed) -> Value {
    let leaks = seen.leaks.iter();
    leaks
        .map(|((channel, id), n)| json!({"channel": channel, "detector": id, "count": n}))
        .collect()
}

fn cell(Judgement { result, detail }: Judgement) -> Cell {
    match result {
        Grade::Pass => Cell::Styled(GOOD, "ok".into()),
        Grade::Fail => Cell::Styled(BAD, format!("FAIL: {detail}")),
        Grade::Untested => Cell::Styled(DIM, format!("untested: {detail}")),
    }
}
