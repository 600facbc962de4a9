use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::live::Live;
use crate::rig::{HUSH, Home, Outcome, log, token, wait_for};

const KEY: &str = "a key for these tests and nothing else";
const KEYED: &str = "mask: {hash_key: {env: HUSH_KEY}}";

/// Runs `cat` as the server, so that the frames sent come back as its own.
fn audited(home: &Home, policy: &str, frames: &str) -> Outcome {
    home.write("policy.yaml", policy);
    let args = ["--policy", "policy.yaml", "--audit", "audit.jsonl", "--", "cat"];
    Outcome::of(home.command(&args).env("HUSH_KEY", KEY), frames).exits(0)
}

fn records(home: &Home) -> Vec<Value> {
    home.read("audit.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn total(records: &[Value], cause: &str) -> u64 {
    records.iter().filter(|it| it["cause"] == cause).map(|it| it["count"].as_u64().unwrap()).sum()
}

fn wait_for_record(home: &Home, text: &str) {
    wait_for(|| fs::read_to_string(home.path("audit.jsonl")).is_ok_and(|it| it.contains(text)));
}

#[test]
fn a_run_is_recorded_with_counts_and_no_values() {
    let (home, secret) = (Home::new(), token());
    let frames = log(json!({"rows": [{"owner": "ada@example.org"}]})).repeat(3);
    audited(&home, "", &(frames + &log(json!({&secret: {"note": secret}}))));

    let records = records(&home);
    let (start, end) = (&records[0], records.last().unwrap());
    assert_eq!(
        json!([start["type"], start["server"], start["mode"]]),
        json!(["start", "cat", "enforce"])
    );
    assert_eq!(json!([end["type"], end["status"]]), json!(["end", 0]));
    assert_eq!(total(&records, "email"), 3);
    assert!(records.iter().any(|it| it["path"] == "data.rows[].owner" && it["channel"] == "log"));
    let text = home.read("audit.jsonl");
    assert!(!text.contains("example.org") && !text.contains(&secret[4..14]), "{text}");
    assert_eq!(fs::metadata(home.path("audit.jsonl")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_server_is_named_after_its_package_and_never_after_a_secret() {
    let home = Home::new();
    home.write("npx", "#!/bin/sh\nexit 3\n");
    fs::set_permissions(home.path("npx"), fs::Permissions::from_mode(0o755)).unwrap();
    for args in [&["-y", "@acme/files@1.2.3", "/srv"][..], &[&token()], &["--pin", "tulip"]] {
        let command = [&["--audit", "audit.jsonl", "--", "sh", "-c", "exit 3"][..], args].concat();
        home.run(&command).exits(3);
        home.run(&[&["--audit", "audit.jsonl", "--", "./npx"][..], args].concat()).exits(3);
    }
    let records = records(&home);
    let names: Vec<&str> = records.iter().filter_map(|it| it["server"].as_str()).collect();
    assert_eq!(names, ["sh", "@acme/files@1.2.3", "sh", "npx", "sh", "npx"]);
    assert_eq!(records[1]["status"], 3);
}

#[test]
fn invented_keys_are_summed_and_none_is_lost() {
    let home = Home::new();
    let key =
        |n: u32| n.to_string().bytes().map(|digit| char::from(digit + 49)).collect::<String>();
    let frames: String = (0..3000).map(|n| log(json!({key(n): "ada@example.org"}))).collect();
    audited(&home, "rate: {logs: off}", &frames);
    let records = records(&home);
    assert_eq!(total(&records, "email"), 3000);
    assert!(records.iter().any(|it| it["path"] == "*"));
}

#[test]
fn records_arrive_while_the_server_runs_and_a_reload_is_one() {
    let home = Home::new();
    home.write("policy.yaml", "mode: monitor\naudit: {file: audit.jsonl}");
    let mut live = Live::start(&mut home.command(&["--policy", "policy.yaml", "--", "cat"]));
    live.cleaned("ada@example.org");
    wait_for_record(&home, "email");
    home.run(&["report", "audit.jsonl"]).exits(0).says("1 run unfinished");
    home.write("policy.yaml", "audit: {file: audit.jsonl}");
    wait_for(|| live.cleaned("203.0.113.9") == "[REDACTED:ip]");
    live.cleaned("ada@example.org bo@example.org");
    live.finish();
    let report = home.run(&["report", "audit.jsonl"]).exits(0).never_says("unfinished:");
    assert!(report.has_row(&["email", "2", "1"]), "{}", report.stdout);
    report.says("reached the client unmasked");
}

#[test]
fn fifty_sidecars_share_a_file() {
    let home = Home::new();
    let frames = log(json!("ada@example.org")).repeat(20);
    std::thread::scope(|scope| {
        for _ in 0..50 {
            let mut command = home.command(&["--audit", "audit.jsonl", "--", "cat"]);
            let frames = &frames;
            scope.spawn(move || Outcome::of(&mut command, frames).exits(0));
        }
    });
    let report =
        home.run(&["report", "audit.jsonl"]).exits(0).says("50 runs: every chain is intact");
    assert!(report.has_row(&["email", "1,000"]), "{}", report.stdout);
}

#[test]
fn a_file_that_cannot_be_opened_stops_the_start() {
    let home = Home::new();
    home.write("no", "a file, where a folder would have to be");
    home.run(&["--audit", "no/audit.jsonl", "--", "touch", "ran"]).exits(2).says("no/audit.jsonl");
    assert!(!home.path("ran").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported_once_and_masking_goes_on() {
    let home = Home::new();
    let mut command = home.command(&["--audit", "/dev/full", "--", "cat"]);
    let outcome = Outcome::of(&mut command, log(json!("ada@example.org"))).exits(0);
    assert_eq!(outcome.stderr.matches("/dev/full").count(), 1, "{outcome:?}");
    outcome.says("[REDACTED:email]");
}

#[test]
fn a_write_that_half_fits_leaves_no_half_line() {
    let home = Home::new();
    // Past the size limit a write fails as it does on a full disk, once its signal is ignored.
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" --audit audit.jsonl -- cat"#;
    let mut command = std::process::Command::new("sh");
    command.args(["-c", script, HUSH]).current_dir(home.path(""));
    let note = "ada@example.org";
    let frames = log(json!({"a": note, "b": note, "c": note, "d": note, "e": note}));
    Outcome::of(&mut command, &frames).exits(0).says("can't write the audit file");
    audited(&home, "", &frames);
    home.run(&["report", "audit.jsonl"]).exits(0).says("1 run unfinished");
}

#[test]
fn only_the_key_shows_a_forgery() {
    let report = |home: &Home, key: &str, flags: &[&str]| {
        let args = [&["report", "audit.jsonl"], flags].concat();
        Outcome::of(home.command(&args).env("HUSH_KEY", key), "")
    };
    let home = Home::new();
    audited(&home, KEYED, &log(json!("ada@example.org")));
    report(&home, KEY, &["--require-key"]).exits(0).says("verified with the key");
    report(&home, KEY, &["--policy", "policy.yaml"]).exits(0).says("verified with the key");
    report(&home, "another key", &[]).exits(1).says("forged, or signed with another key");
    report(&home, "", &[]).exits(0).says("not checked for forgery").never_says("verified");
    report(&home, "", &["--require-key"]).exits(2);

    // Whoever lacks the key can still write a run that claims none.
    audited(&home, "", "");
    report(&home, KEY, &[]).exits(0).says("1 run not signed");
    report(&home, KEY, &["--require-key"]).exits(1);
}

#[test]
fn a_missing_folder_is_made_and_a_tilde_is_the_home_folder() {
    let home = Home::new();
    home.write("etc/policy.yaml", "name: Acme\naudit: {file: ~/state/hush/audit.jsonl}");
    let mut command = home.command(&["--policy", "~/etc/policy.yaml", "--", "true"]);
    Outcome::of(command.env("USER", "ada"), "").exits(0);
    let text = home.read("state/hush/audit.jsonl");
    let start: Value = serde_json::from_str(text.lines().next().unwrap()).unwrap();
    let host = gethostname::gethostname().into_string().unwrap();
    assert_eq!(
        json!([start["host"], start["user"], start["policy_name"]]),
        json!([host, "ada", "Acme"])
    );
    assert_eq!(fs::metadata(home.path("state/hush")).unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn a_rotated_file_is_followed_and_its_parts_are_read_in_any_order() {
    let home = Home::new();
    let mut live = Live::start(&mut home.command(&["--audit", "audit.jsonl", "--", "cat"]));
    live.cleaned("203.0.113.9");
    wait_for_record(&home, r#""cause":"ip""#);
    fs::rename(home.path("audit.jsonl"), home.path("audit.jsonl.1")).unwrap();
    live.cleaned("ada@example.org");
    live.finish();
    assert_eq!(total(&records(&home), "email"), 1);

    home.write("audit.jsonl.1.gz", crate::packed::gzip(home.read("audit.jsonl.1")));
    fs::remove_file(home.path("audit.jsonl.1")).unwrap();
    for files in [&["audit.jsonl", "audit.jsonl.1.gz"][..], &["."]] {
        home.run(&[&["report"], files].concat()).exits(0).says("1 run: every chain is intact");
    }
}

#[test]
fn a_missing_final_newline_does_not_spoil_the_next_run() {
    let home = Home::new();
    audited(&home, "", "");
    home.write("audit.jsonl", home.read("audit.jsonl").trim_end());
    audited(&home, "", "");
    home.run(&["report", "audit.jsonl"]).exits(0).says("2 runs: every chain is intact");
}

#[test]
fn a_run_under_another_policy_is_named_and_can_fail_the_report() {
    let home = Home::new();
    home.write("company.yaml", "servers: [{name: 'jira*', until: 2999-01-01, policy: {}}]");
    home.write("own.yaml", "extends: company.yaml\nmask: {actions: {credentials: off}}");
    let run = |policy, name| {
        let args = ["--policy", policy, "--name", name, "--audit", "audit.jsonl", "--", "true"];
        home.run(&args).exits(0);
    };
    let report = |flags: &[&str]| {
        home.run(&[&["report", "audit.jsonl", "--policy", "company.yaml"], flags].concat())
    };
    run("company.yaml", "jira-eu");
    run("own.yaml", "mcp-hush verify");
    let good = report(&["--require-policy"]).exits(0).says("Every run was under company.yaml");
    good.says("jira*  2999-01-01 00:00  jira-eu").says("1 run of `verify`").never_says("own.yaml");

    run("own.yaml", "files");
    report(&["--require-policy"]).exits(1).says("FAIL  1 run under another").says("own.yaml");
    report(&[]).exits(0).says("note  1 run under another policy than company.yaml");
    report(&["--require-policy", "--policy", "own.yaml"]).exits(0);
}

#[test]
fn a_known_value_is_recorded_under_its_variable() {
    let (home, secret) = (Home::new(), "Maple!Torch77");
    let mut command = home.command(&["--audit", "audit.jsonl", "--", "cat"]);
    Outcome::of(command.env("FEED_API_KEY", secret), log(json!(["saw", secret]))).exits(0);
    let report = home.run(&["report", "audit.jsonl"]).exits(0);
    assert!(report.has_row(&["cat", "FEED_API_KEY", "1"]), "{}", report.stdout);
    assert!(!home.read("audit.jsonl").contains("Torch"));
}
