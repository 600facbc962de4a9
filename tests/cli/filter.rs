//! `filter` and `demo`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::rig::{Home, Outcome, log, token, utf16};

fn capture(address: &str) -> String {
    let quiet = log(json!({"to": address})).trim_end().replace("info", "debug");
    let result = r#"{"jsonrpc":"2.0","id":1,"result":{"to":"ada@example.org"}}"#;
    format!("text\r\n\nto {address}\n{quiet}\n{result}\n{{\"msg\":\"{address}\"}}")
}

#[test]
fn frames_and_text_are_cleaned_in_order() {
    let home = Home::new();
    home.write("p.yaml", "mode: monitor\nlevel: {floor: error}");
    let outcome = Outcome::of(
        &mut home.command(&["filter", "--policy", "p.yaml"]),
        capture("ada@example.org"),
    );
    assert_eq!(outcome.exits(0).stdout, capture("[REDACTED:email]"));
}

#[test]
fn files_are_read_however_they_were_saved() {
    let (home, text) = (Home::new(), capture("ada@example.org"));
    home.write("marked", format!("\u{feff}{text}"));
    home.write("wide", utf16(&text));
    let stdout = home.run(&["filter", "marked", "wide"]).exits(0).stdout;
    assert_eq!(stdout.replace('\u{feff}', ""), format!("{0}\n{0}", capture("[REDACTED:email]")));
    home.run(&["filter", "absent"]).exits(2).says("absent");
}

#[test]
fn explain_says_what_fired_and_where() {
    let home = Home::new();
    home.write("a.log", capture("ada@example.org"));
    assert_eq!(
        home.run(&["filter", "--explain", "a.log"]).stderr,
        "mcp-hush: a.log:3: stderr: masked (email), byte 4\n\
         mcp-hush: a.log:4: log: masked (email) at data.to, byte 1\n\
         mcp-hush: a.log:6: stderr: masked (email) at data.msg, byte 1\n"
    );
}

#[test]
fn the_demo_shows_each_leak_before_and_not_after() {
    let stdout = Home::new().run(&["demo"]).exits(0).stdout;
    let (before, after): (String, String) =
        stdout.split("\n\n").filter_map(|scene| scene.split_once("\n  after")).unzip();
    for leak in ["Zt4Qm8", "4111", "merger", "row 5000", "walnut", "/home/ada", "tulip"] {
        assert!(before.contains(leak) && !after.contains(leak), "{leak}: {stdout}");
    }
    assert!(
        after.contains("messages_suppressed") && after.contains("The owner is ada@example.org")
    );
}

#[test]
fn a_frame_does_not_pass_a_line_that_looks_folded() {
    let input = format!("rows read: 1200 \n{}after\n", log(json!("next")));
    assert_eq!(Outcome::of(&mut Home::new().command(&["filter"]), &input).exits(0).stdout, input);
}

#[test]
fn explain_counts_a_line_that_has_waited_for_the_next() {
    let input =
        format!("start\nsent {0}\nto ada@example.org {0}\n{1}", token(), log(json!("next")));
    assert_eq!(
        Outcome::of(&mut Home::new().command(&["filter", "--explain"]), input).stderr,
        "mcp-hush: -:2: stderr: masked (github_token), byte 6\n\
         mcp-hush: -:3: stderr: masked (email), byte 4\n\
         mcp-hush: -:3: stderr: masked (github_token), byte 20\n"
    );
}

#[test]
fn a_held_line_shows_though_the_pipe_stays_silent() {
    let (home, line) = (Home::new(), "listening on /run/orders/server.socket\n");
    let mut command = home.command(&["filter"]);
    let mut filter = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    filter.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
    let mut shown = String::new();
    BufReader::new(filter.stdout.as_mut().unwrap()).read_line(&mut shown).unwrap();
    assert_eq!(shown, line);
    assert!(filter.wait().unwrap().success());
}

#[test]
fn explain_counts_bytes_from_the_newline() {
    let input = format!("one\n10%\rsent {}\nend\n", token());
    assert_eq!(
        Outcome::of(&mut Home::new().command(&["filter", "--explain"]), input).stderr,
        "mcp-hush: -:2: stderr: masked (github_token), byte 10\n"
    );
}
