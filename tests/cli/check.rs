use crate::rig::{Home, Outcome};

fn check(policy: &str) -> Outcome {
    let home = Home::new();
    home.write("policy.yaml", policy);
    home.run(&["check", "policy.yaml"])
}

const STAFF: &str = r#"
tests:
  - name: staff ids
    data: { user: EMP-004211, path: 'C:\"in"' }
    gone: [EMP-004211]
    kept: ['C:\"in"']
"#;

#[test]
fn every_preset_passes_tests_of_its_own() {
    for (preset, _) in mcp_hush_core::PRESETS {
        let outcome = Outcome::of(Home::new().command(&["check", preset]).env("HUSH_KEY", "k"), "");
        outcome.exits(0).says("  ok  ").says(" 0 failed").never_says("note");
        Home::new().run(&["--help"]).says(preset);
    }
}

#[test]
fn a_failure_is_named_and_its_value_is_not() {
    check(STAFF).exits(1).says("FAIL  staff ids").says("0 passed, 1 failed").never_says("EMP-");
    let mask = r"mask: {custom: [{id: staff, pattern: 'EMP-\d+'}]}";
    check(&format!("{mask}{STAFF}")).exits(0).says("1 passed, 0 failed");
    check(&format!("mode: monitor\n{mask}{STAFF}")).exits(0);
    check(&format!("fields: {{otherwise: drop}}{STAFF}")).exits(1).says("the log was dropped");
}

#[test]
fn a_test_that_cannot_fail_is_pointed_out() {
    check("tests: [{name: a, data: EMP-1, gone: [EMP-2]}]").exits(0).says("mistyped");
    check("tests: [{name: a, data: EMP-1, gone: [REDACTED]}]").exits(0).never_says("mistyped");
    check("tests: [{name: a, data: EMP-1}]").exits(0).says("lists nothing");
}

#[test]
fn an_invalid_policy_does_not_hide_the_others() {
    let home = Home::new();
    home.write("bad.yaml", "version: 1\nmaks: {}\n");
    let outcome = home.run(&["check", "bad.yaml", "pci"]).exits(2);
    outcome.says("bad.yaml:2").says("pci is valid").says("1 invalid");
}

#[test]
fn the_committed_schema_is_current() {
    let schema = Home::new().run(&["schema"]).exits(0).stdout;
    let committed = include_str!("../../policies/policy.schema.json");
    let [schema, committed] =
        [&schema, committed].map(|json| json.parse::<serde_json::Value>().unwrap());
    assert!(schema == committed, "run `cargo run -- schema > policies/policy.schema.json`");
}

#[test]
fn every_entry_for_a_server_is_checked_and_listed() {
    let entries = "servers:\n- {name: a, until: 2020-03-01, policy: {}}\n- {name: b, policy: {}}";
    check(entries).exits(0).says("`a` applied until 2020-03-01 00:00 UTC").says("`b` applies\n");
    let bad = format!("{entries}\n- {{name: c, policy: {{mask: {{actions: {{emial: off}}}}}}}}");
    check(&bad).exits(2).says("policy.yaml:4").says("did you mean email?");
}
