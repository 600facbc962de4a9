use std::time::Duration;

use jiff::Timestamp;

use crate::live::Live;
use crate::rig::{Home, Outcome, log, wait_for};

const STAFF: &str = "mask: {custom: [{id: staff, pattern: 'EMP-\\d+'}]}\n";
const VARIABLE: &str = "MCP_HUSH_MANAGED_POLICY";

fn managed(home: &Home, flags: &[&str]) -> Outcome {
    let mut command = home.command(&[flags, &["--", "cat"]].concat());
    Outcome::of(command.env(VARIABLE, home.path("managed.yaml")), log("EMP-1".into()))
}

#[test]
fn the_managed_policy_is_the_default() {
    let home = Home::new();
    home.write("managed.yaml", STAFF);
    managed(&home, &[]).exits(0).says("[REDACTED:staff]");
    managed(&home, &["--policy", "default"]).exits(0).says("EMP-1");
}

#[test]
fn a_lock_sets_the_options_aside_and_says_so() {
    let home = Home::new();
    home.write("managed.yaml", format!("{STAFF}locked: true\naudit: {{file: audit.jsonl}}"));
    managed(&home, &["--policy", "absent.yaml", "--audit", "own.jsonl"])
        .exits(0)
        .says("[REDACTED:staff]")
        .says("--policy is ignored")
        .says("--audit is ignored");
    assert!(home.read("audit.jsonl").contains("staff") && !home.path("own.jsonl").exists());
    managed(&home, &["--policy", "managed.yaml"]).exits(0).never_says("ignored");
}

#[test]
fn a_managed_policy_that_cannot_be_read_stops_the_start() {
    let home = Home::new();
    managed(&home, &[]).exits(2).says("managed.yaml");
    home.write("managed.yaml", "locked: true\nmaks: {}");
    managed(&home, &["--policy", "default"]).exits(2).says("managed.yaml:2");
}

#[test]
fn a_running_sidecar_takes_up_a_new_lock() {
    let home = Home::new();
    home.write("managed.yaml", STAFF);
    let mut command = home.command(&["--policy", "default", "--", "cat"]);
    let mut live = Live::start(command.env(VARIABLE, "managed.yaml"));
    assert_eq!(live.cleaned("EMP-1"), "EMP-1");
    home.write("managed.yaml", format!("{STAFF}locked: true"));
    wait_for(|| live.cleaned("EMP-1") == "[REDACTED:staff]");
    assert!(live.finish().contains("--policy is ignored"));
}

#[test]
fn an_exception_lapses_into_the_next_even_if_the_file_is_gone() {
    let (home, text) = (Home::new(), "203.0.113.9 ada@example.org");
    let soon = Timestamp::now() + Duration::from_secs(4);
    let policy = format!(
        "audit: {{file: audit.jsonl}}\nservers:
  - {{name: '*', until: 2020-01-01, policy: {{mode: monitor}}}}
  - {{name: 'jira*', until: '{soon}', policy: {{mask: {{actions: {{ip: off}}}}}}}}
  - {{name: 'j*', policy: {{mask: {{actions: {{email: off}}}}}}}}"
    );
    home.write("policy.yaml", policy);
    let [mut jira, mut other] = ["jira-eu", "git"].map(|name| {
        Live::start(&mut home.command(&["--policy", "policy.yaml", "--name", name, "--", "cat"]))
    });
    assert_eq!(jira.cleaned(text), "203.0.113.9 [REDACTED:email]");
    assert_eq!(other.cleaned(text), "[REDACTED:ip] [REDACTED:email]");
    std::fs::remove_file(home.path("policy.yaml")).unwrap();
    wait_for(|| jira.cleaned(text) == "[REDACTED:ip] ada@example.org");
    let said = jira.finish();
    assert!(said.contains("`jira*` applies until") && said.contains("has lapsed"), "{said}");
    assert!(!other.finish().contains("applies"));
    home.run(&["report", "audit.jsonl"]).exits(0).says("jira*").says("no end");
}
