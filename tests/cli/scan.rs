use std::fs::{self, OpenOptions};
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::packed::{gunzip, gzip};
use crate::rig::{Home, Outcome, token, utf16};

const PASSWORD: &str = "Maple!Torch77";
const SESSION: &str = "5f0c2a9e-7d41-4b8a-a3c6-91e2d7f4b803";

/// Letters and digits that look random.
fn noise(seed: u64, length: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| rng.alphanumeric()).collect()
}

/// Each row's detector, name and count.
fn rows(outcome: &Outcome) -> Value {
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let rows = report["credentials"].as_array().unwrap().iter();
    rows.map(|it| json!([it["detector"], it["name"], it["count"]])).collect()
}

/// Fixes one log, checks that a second scan is clean, and gives the log.
fn fixed(content: impl AsRef<[u8]>) -> Vec<u8> {
    let home = Home::new();
    home.write("a.log", content);
    home.run(&["scan", "a.log", "--fix"]).exits(0).says("masked the credentials in 1 file");
    home.run(&["scan", "a.log"]).exits(0).says("No credential in 1 file");
    fs::read(home.path("a.log")).unwrap()
}

#[test]
fn every_copy_is_counted_under_the_name_to_rotate_it_by() {
    let (home, key, option, vendor) = (Home::new(), noise(1, 20), noise(2, 20), token());
    let server =
        json!({"command": "srv", "args": ["--token", option], "env": {"FEED_API_KEY": key}});
    home.write(".cursor/mcp.json", json!({"mcpServers": {"feed": server}}).to_string());
    // With no path, the clients' folders are read. The bare copy comes before the labelled one.
    home.write(
        ".codex/log/a.log",
        format!("logged in with {PASSWORD}\nsaw {key}, {option} and {key}\n"),
    );
    let call = json!({"method": "tools/call", "params": {"arguments": {"password": PASSWORD}}});
    home.write(".claude/debug/b.txt", format!("{call}\nusing {vendor}\n"));
    home.write(".continue/logs/old/c.log.gz", gzip(format!("using {vendor}")));

    let outcome = home.run(&["scan", "--json"]).exits(1).says("c.log.gz");
    let expected = json!([
        ["github_token", null, 2],
        ["known_value", "--token", 1],
        ["known_value", "FEED_API_KEY", 2],
        ["secret", "password", 2],
    ]);
    assert_eq!(rows(&outcome), expected);
    for mut outcome in [outcome, home.run(&["scan"]).exits(1).says("4 credentials in 3 files")] {
        for secret in [&key, &option, &vendor[4..], PASSWORD] {
            outcome = outcome.never_says(&secret[..8]);
        }
    }
}

#[test]
fn a_configured_key_is_told_from_another_that_starts_alike() {
    let (home, start) = (Home::new(), noise(9, 16));
    let [own, other] = [10, 11].map(|seed| format!("{start}{}", noise(seed, 14)));
    let server = json!({"command": "srv", "env": {"FEED_API_KEY": own, "HUB_TOKEN": token()}});
    home.write(".cursor/mcp.json", json!({"mcpServers": {"feed": server}}).to_string());
    home.write("logs/a.log", format!("saw {own} and {}\n", token()));
    home.write("logs/b.log", "started\n");
    let mut expected =
        vec![json!(["github_token", "HUB_TOKEN", 1]), json!(["known_value", "FEED_API_KEY", 1])];
    assert_eq!(rows(&home.run(&["scan", "logs", "--json"]).exits(1)), json!(expected));
    home.write("logs/b.log", format!("saw {other}\n"));
    home.write("logs/c.log", format!("api_key={other}\n"));
    expected.push(json!(["secret", "api_key", 2]));
    assert_eq!(rows(&home.run(&["scan", "logs", "--json"]).exits(1)), json!(expected));
}

#[test]
fn one_credential_has_one_row_however_it_is_written() {
    let home = Home::new();
    let secret = json!({"password": "Map/le\"Torch@77"});
    let in_text = json!({"text": secret.to_string()});
    let key = |seed: u64| {
        let lines: String = (0..4).map(|line| noise(seed + line, 64) + "\n").collect();
        let fence = |word| format!("-----{word} PRIVATE KEY-----\n");
        [fence("BEGIN"), lines, fence("END")].concat()
    };
    let url = "postgres://app:Map%2Fle%22Torch%4077@db/shop";
    let keys = format!("{}{}{}", key(10), key(20), json!({"text": key(10)}));
    home.write("a.log", format!("{secret}\n{in_text}\n{url}\n{keys}\n"));
    let expected =
        json!([["private_key", null, 2], ["private_key", null, 1], ["secret", "password", 3]]);
    assert_eq!(rows(&home.run(&["scan", "a.log", "--json"]).exits(1)), expected);
}

#[test]
fn fixing_masks_credentials_and_nothing_else() {
    let kept = json!({"sessionId": SESSION, "signature": noise(3, 80), "to": "ada@example.org"});
    let text = format!("{kept}\r\nfrom 203.0.113.9: {} é\npassword={PASSWORD}", token());
    let mask = "[REDACTED:github_token]*****************";
    let expected = text.replace(&token(), mask).replace(PASSWORD, "*************");
    assert_eq!(String::from_utf8(fixed(&text)).unwrap(), expected);
    assert_eq!(fixed(format!("\u{feff}{text}")), format!("\u{feff}{expected}").into_bytes());
    assert_eq!(gunzip(&fixed(gzip(&text))), expected);
    assert_eq!(fixed(utf16(&format!("🌳 {text}"))), utf16(&format!("🌳 {expected}")));
}

#[test]
fn json_stays_json_at_any_depth() {
    let secrets = json!({
        "password": 48_151_623,
        "api_key": "a\"b\\c/Torch77\\",
        "url": format!("https://app:{}@example.org/", noise(4, 12)),
        "headers": {"Authorization": format!("Bearer {}", noise(5, 30))},
        "note": format!("line\n{}\n", token()),
        "db_password": 482,
        "kept": 7,
    });
    let line = json!({"top": secrets, "text": secrets.to_string()}).to_string();
    let text = String::from_utf8(fixed(&line)).unwrap();
    let outer: Value = serde_json::from_str(&text).unwrap();
    let inner: Value = serde_json::from_str(outer["text"].as_str().unwrap()).unwrap();
    assert_eq!(json!([outer["top"]["kept"], inner["kept"]]), json!([7, 7]));
    for secret in ["48151623", "Torch77", &noise(4, 12), &noise(5, 30), &token()] {
        assert!(!text.contains(secret), "{text}");
    }
}

#[test]
fn a_credential_on_several_lines_leaves_as_many() {
    let key = ["-----BEGIN", "-----END"].map(|fence| format!("{fence} PRIVATE KEY-----"));
    let key = [&*key[0], &noise(7, 64), &noise(8, 64), &key[1]].join("\n");
    let json = json!({"password": [114, 190, 17, 201, 98, 45, 77, 3], "tokens": 5, "key": key});
    for text in [format!("{json:#}"), format!("{key}\nnext\n").replace('\n', "\r\n")] {
        let after = String::from_utf8(fixed(&text)).unwrap();
        let breaks =
            |text: &str| text.match_indices(['\r', '\n']).map(|it| it.0).collect::<Vec<_>>();
        assert_eq!(breaks(&after), breaks(&text), "{after}");
        assert!(!after.contains(&noise(8, 64)[..8]) && !after.contains("190"), "{after}");
        let is_json = |text: &str| text.parse::<Value>().is_ok();
        assert_eq!(is_json(&after), is_json(&text), "{after}");
    }
}

#[test]
fn a_client_that_appends_meanwhile_loses_no_line() {
    let home = Home::new();
    home.write("a.log", format!("using {}\n", token()).repeat(3000));
    let mut client = OpenOptions::new().append(true).open(home.path("a.log")).unwrap();
    let mut scan = home.command(&["scan", "a.log", "--fix"]);
    let mut scan = scan.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut appended = 0;
    loop {
        let has_ended = scan.try_wait().unwrap().is_some();
        client.write_all(b"a later line\n").unwrap();
        appended += 1;
        if has_ended {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    let masked = "using [REDACTED:github_token]*****************\n".repeat(3000);
    assert!(home.read("a.log") == masked + &"a later line\n".repeat(appended));
}

#[cfg(unix)]
#[test]
fn a_fix_that_is_killed_halfway_loses_no_line() {
    let lines = |range: std::ops::Range<u64>| range.map(|n| format!("line {n:035} {}\n", token()));
    let text: String = lines(0..2000).collect();
    let home = Home::new();
    home.write("a.log", &text);
    home.write("a.log.gz", gzip(&text));
    for file in ["a.log", "a.log.gz"] {
        // The first write past this limit kills the process.
        let script = r#"ulimit -c 0; ulimit -f 2; exec "$0" scan --fix "$1" >/dev/null 2>&1"#;
        let status = home.program("sh", &["-c", script, crate::rig::HUSH, file]).status().unwrap();
        assert_eq!(status.code(), None, "it wasn't killed");
    }
    assert_eq!(gunzip(&fs::read(home.path("a.log.gz")).unwrap()), text);
    let after = home.read("a.log");
    assert!(after.contains("REDACTED") && after.contains(&token()));
    assert!(after.lines().map(|line| &line[..41]).eq(text.lines().map(|line| &line[..41])));
}

#[test]
fn what_was_not_read_or_not_fixed_is_said() {
    let (home, line) = (Home::new(), format!("using {}\n", token()));
    home.write("files/image.png", [b"\x89PNG\0\0", line.as_bytes()].concat());
    home.run(&["scan", "files"]).exits(0).says("Skipped 1 binary file");
    home.run(&["scan", "files", "absent"]).exits(2).says("can't read absent");

    let packed = gzip(line.clone() + &noise(6, 100_000));
    let cut = &packed[..packed.len() / 2];
    home.write("cut.log.gz", cut);
    home.run(&["scan", "cut.log.gz", "--fix"]).exits(1).says("github_token").says("can't fix");
    assert_eq!(fs::read(home.path("cut.log.gz")).unwrap(), cut);

    home.write("files/.env", &line);
    home.run(&["scan", "files", "--fix"]).exits(1).says("name it to fix it");
    assert_eq!(home.read("files/.env"), line);
    home.run(&["scan", "files/.env", "--fix"]).exits(0);
}

#[test]
#[ignore = "reads 32 MiB twice; run it with --release"]
fn a_credential_between_two_parts_of_a_long_file_counts_once() {
    let home = Home::new();
    let padding = "\n".repeat((32 << 20) - 100);
    home.write("a.log", padding + &format!("using {}\n", token()).repeat(5));
    let outcome = home.run(&["scan", "a.log", "a.log", "--json"]).exits(1);
    assert_eq!(rows(&outcome), json!([["github_token", null, 5]]));
}

#[test]
#[ignore = "slow without optimisation; run it with --release"]
fn credentials_past_the_limit_share_a_row_and_are_fixed_all_the_same() {
    let home = Home::new();
    let lines = (0..50_020).map(|n| format!("using {}{}\n", &token()[..4], noise(n, 36)));
    home.write("a.log", lines.collect::<String>());
    let outcome = home.run(&["scan", "a.log", "--json", "--fix"]).exits(0);
    let rows = rows(&outcome);
    let counts: Vec<u64> = rows.as_array().unwrap().iter().flat_map(|it| it[2].as_u64()).collect();
    assert_eq!((counts.len(), counts.iter().sum()), (50_001, 50_020));
    assert!(outcome.stdout.contains(r#""truncated": true"#));
    assert!(!home.read("a.log").contains(&token()[..4]));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "unpacks 4 GiB twice; run it with --release"]
fn gzip_that_expands_without_end_fits_in_64_mib() {
    let home = Home::new();
    let one_line = gzip("a".repeat(16 << 20)).repeat(256);
    home.write("a.log.gz", [one_line, gzip(format!(" using {}", token()))].concat());
    let script = r#"ulimit -d 65536; exec "$0" scan a.log.gz"#;
    Outcome::of(&mut home.program("sh", &["-c", script, crate::rig::HUSH]), "").exits(1);
}
