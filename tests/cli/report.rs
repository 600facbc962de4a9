use sha2::{Digest, Sha256};

use crate::rig::{Home, Outcome, utf16};

/// Written by release 0.1.0. Every later release must go on reading it, so it is never remade.
const VERSION_1: &str = include_str!("audit-v1.jsonl");
const ITS_KEY: &str = "fixture";

fn report(text: &(impl AsRef<[u8]> + ?Sized)) -> Outcome {
    let home = Home::new();
    home.write("audit.jsonl", text);
    Outcome::of(home.command(&["report", "audit.jsonl"]).env("HUSH_KEY", ITS_KEY), "")
}

fn joined<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    lines.into_iter().flat_map(|line| [line, "\n"]).collect()
}

/// Seals a run as docs/audit.md describes, with none of the product's code.
fn sealed(run: usize, members: &[&str]) -> String {
    let mut hash = [0; 32];
    let lines = members.iter().enumerate().map(|(seq, members)| {
        let head = r#"{"v":1,"time":"2027-01-02T10:00:00Z""#;
        let id = (run as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let content = format!(r#"{head},"run":"{id:016x}","seq":{seq},{members}"#);
        hash = Sha256::new().chain_update(hash).chain_update(&content).finalize().into();
        format!("{content},\"hash\":\"{}\"}}\n", hex::encode(hash))
    });
    lines.collect()
}

#[test]
fn version_1_is_read_also_as_windows_saves_it() {
    let plain =
        report(VERSION_1).exits(0).says("1 run signed, and verified").says("1 run not signed");
    for row in
        [&["billing", "3", "0", "1", "1", "0"][..], &["email", "2", "1"], &["card", "1", "0"]]
    {
        assert!(plain.has_row(row), "{row:?} in {}", plain.stdout);
    }
    let windows = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n\r\n"));
    assert_eq!(report(&windows).exits(0).stdout, plain.stdout);
    assert_eq!(report(&utf16(VERSION_1)).exits(0).stdout, plain.stdout);
}

#[cfg(unix)]
#[test]
fn files_of_the_first_release_verify_beside_new_ones() {
    let home = Home::new();
    home.write("old.jsonl", VERSION_1);
    home.write("hush.key", ITS_KEY);
    home.write("policy.yaml", "mask: {hash_key: {file: hush.key}}\naudit: {file: new.jsonl}");
    let mut sidecar = home.command(&["--policy", "policy.yaml", "--name", "billing", "--", "cat"]);
    Outcome::of(&mut sidecar, crate::rig::log("ada@example.org".into())).exits(0);
    // A file that the old release began goes on under the new one, too.
    home.write("both.jsonl", [VERSION_1, &home.read("new.jsonl")].concat());
    for files in [&["old.jsonl", "new.jsonl"][..], &["both.jsonl"]] {
        let outcome = home.run(&[&["report", "--policy", "policy.yaml"], files].concat()).exits(0);
        assert!(outcome.has_row(&["billing", "4", "0", "1", "2", "0"]), "{}", outcome.stdout);
        outcome.says("3 runs: every chain is intact").says("2 runs signed, and verified");
    }
}

#[test]
fn runs_that_saw_no_traffic_are_named_and_old_runs_are_not_guessed_at() {
    let rules = r#""policy":"p","mode":"enforce""#;
    let start = |server: &str| {
        let place = format!(r#""server":"{server}","host":"pc-7","user":"ada""#);
        format!(r#""type":"start",{place},{rules},"program":"","traffic":false"#)
    };
    let traffic = format!(r#""type":"policy",{rules},"traffic":true"#);
    let runs = [sealed(1, &[&start("web")]), sealed(2, &[&start("git"), &traffic])];
    let outcome = report(&(runs.concat() + VERSION_1)).exits(0).says("1 run saw no MCP traffic");
    assert!(outcome.has_row(&["pc-7", "ada", "web", "1"]), "{}", outcome.stdout);
    outcome.says("pc-7       ada        git, web");
}

#[test]
fn every_removed_repeated_or_edited_line_shows() {
    let lines: Vec<&str> = VERSION_1.lines().collect();
    for (index, line) in lines.iter().enumerate() {
        let with = |new: &[&str]| joined([&lines[..index], new, &lines[index + 1..]].concat());
        if line.contains(r#""type":"end""#) {
            report(&with(&[])).exits(0).says("1 run unfinished");
        } else {
            report(&with(&[])).exits(1).says("1 record missing").says("1 problem");
        }
        report(&with(&[line, line])).exits(1).says("repeated");
        let place = format!("audit.jsonl:{}: the record was edited", index + 1);
        report(&with(&[&line.replacen(r#""time":"20"#, r#""time":"19"#, 1)])).exits(1).says(&place);
        report(&with(&[&line.replace(r#""}"#, r#"","count":0}"#)])).exits(1).says("not an audit");
        if let Some((unsigned, _)) = line.split_once(r#","mac""#) {
            report(&with(&[&format!("{unsigned}}}")])).exits(1);
        }
    }
}

#[test]
fn a_run_may_go_on_in_the_next_file() {
    let home = Home::new();
    home.write("old", joined(VERSION_1.lines().take(2)));
    home.write("new", joined(VERSION_1.lines().skip(2)));
    home.run(&["report", "old", "new"]).exits(0).never_says("unfinished:");
}

#[test]
fn other_files_are_refused_by_name() {
    report("").exits(2).says("no audit records");
    report("some log\n").exits(2).says("no audit records");
    report("{\"v\":2}\n").exits(2).says("audit.jsonl:1: audit format 2 needs a newer");
    let home = Home::new();
    home.run(&["report", "absent.jsonl"]).exits(2).says("absent.jsonl");
    home.write("audit.jsonl", VERSION_1);
    home.run(&["report", "audit.jsonl", "--html", "./audit.jsonl"]).exits(2);
    assert_eq!(home.read("audit.jsonl"), VERSION_1);
}

#[test]
fn names_from_a_file_stay_text() {
    let name = r#""<script>\"\u001b[2J\nok""#;
    let start =
        format!(r#""type":"start","server":{name},"policy":{name},"mode":{name},"program":"""#);
    let change = format!(
        r#""type":"change","channel":{name},"action":"masked","cause":{name},"path":{name},"count":7"#
    );
    let home = Home::new();
    home.write("audit.jsonl", sealed(1, &[&start, &change]));
    let mut command = home.command(&["report", "audit.jsonl", "--html", "page.html"]);
    let outcome = Outcome::of(command.env("CLICOLOR_FORCE", "1"), "").exits(0);
    outcome.says(r#"<script>"\u{1b}[2J\nok"#).never_says("\x1b[2J");
    let page = home.read("page.html");
    assert!(page.contains("&lt;script&gt;&quot;") && page.contains("Findings over time"));
    assert!(!page.contains("<script") && !page.contains("src=") && !page.contains("href="));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "writes 200 MB; run it with --release"]
fn a_million_records_fit_in_100_mib() {
    let start = r#""type":"start","server":"s","policy":"p","mode":"enforce","program":"""#;
    let change = r#""type":"change","channel":"log","action":"masked","cause":"ip","count":1"#;
    // Runs that never end are the worst case, since each one's last hash must be kept.
    for per_run in [1000, 1] {
        let (home, mut run) = (Home::new(), vec![change; per_run]);
        run[0] = start;
        let text: String = (0..1_000_000 / per_run).map(|id| sealed(id, &run)).collect();
        home.write("audit.jsonl", text);
        let script = r#"ulimit -d 102400; exec "$0" report audit.jsonl --html page.html"#;
        let mut command = std::process::Command::new("sh");
        command.args(["-c", script, crate::rig::HUSH]).current_dir(home.path(""));
        Outcome::of(&mut command, "").exits(0).says("1,000,000 records");
    }
}
