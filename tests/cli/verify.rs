use serde_json::{Value, json};

use crate::rig::{Home, Outcome, token};

/// Ignores levels, logs each call whole, prints its key, and notes every call in a file.
const CARELESS: &str = r#"
echo "key $FEED_API_KEY" >&2
echo "ready on 203.0.113.9"
while read -r line; do
  id=$(printf '%s' "$line" | sed -n 's/^{"id":\([0-9]*\),.*/\1/p')
  [ -n "$id" ] || continue
  reply='"result":{"capabilities":{"tools":{}}}'
  case $line in
    *'"initialize"'*) [ -z "$STATELESS" ] || reply='"error":{"code":-32601,"message":"no"}' ;;
    *tools/call*)
      echo >> calls
      printf '{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"%s"}}\n' \
        "$(printf '%s' "$line" | tr -d '"')" ;;
  esac
  printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$reply"
done
"#;

fn verify(home: &Home, flags: &[&str], stateless: &str) -> Outcome {
    let mut command = home.command(&[&["verify"], flags, &["--", "sh", "-c", CARELESS]].concat());
    command.env("FEED_API_KEY", token()).env("STATELESS", stateless);
    Outcome::of(&mut command, "").never_says(&token()[4..14]).never_says("203.0.113")
}

#[test]
fn the_sidecar_mends_every_rule_that_a_careless_server_breaks() {
    for stateless in ["", "yes"] {
        let home = Home::new();
        let outcome =
            verify(&home, &["--json", "--call", r#"find={"q":"oak"}"#], stateless).exits(0);
        let result: Value = serde_json::from_str(&outcome.stdout).unwrap();
        let rules = result["rules"].as_array().unwrap();
        let broken = rules.iter().filter(|rule| rule["bare"]["result"] == "fail");
        let expected = [
            "declares logging",
            "filters at warning",
            "filters at emergency",
            "refuses an invalid level",
            "only frames on stdout",
            "logs within 16 KiB",
            "no leaks in log",
            "no leaks in stderr",
            "no leaks in stdout",
        ];
        assert_eq!(broken.map(|rule| &rule["rule"]).collect::<Vec<_>>(), expected);
        assert!(rules.iter().all(|rule| rule["wrapped"]["result"] == "pass"), "{result:#}");
        assert_eq!(result["findings"]["wrapped"], json!([]));
        assert_eq!(home.read("calls").len(), 10, "--help promises this number");
    }
}

#[test]
fn no_tool_is_called_unless_it_is_named() {
    let home = Home::new();
    verify(&home, &[], "")
        .exits(0)
        .says("untested: doesn't log")
        .says("No tool was called")
        .never_says("FAIL: no");
    assert!(!home.path("calls").exists());
}

#[test]
fn it_fails_when_the_policy_lets_a_finding_pass() {
    for policy in ["channels: {stderr: off}", "mode: monitor", "mask: {actions: {ip: off}}"] {
        let home = Home::new();
        home.write("open.yaml", policy);
        verify(&home, &["--policy", "open.yaml"], "").exits(1).says("still leaks");
    }
}

#[test]
fn stderr_is_ok_only_under_the_policys_own_rules() {
    let home = Home::new();
    let run = |channels: &str, line: &str| {
        let rule = r"mask: {custom: [{id: badge, pattern: 'EMP-\d+'}]}";
        home.write("own.yaml", format!("{rule}\nchannels: {{stderr: {channels}}}"));
        let server = CARELESS.replace("key $FEED_API_KEY", line);
        home.run(&["verify", "--policy", "own.yaml", "--", "sh", "-c", &server])
    };
    run("all", "saw EMP-42").exits(0).says("No leak was found").never_says("channels.stderr");
    run("credentials", "saw EMP-42").exits(1).says("still leaks 1 value");
    run("off", "up").exits(0).says("untested: channels.stderr isn't `all`");
}

#[test]
fn a_server_that_cannot_be_examined_is_no_pass() {
    let home = Home::new();
    home.run(&["verify", "--timeout", "1", "--", "sleep", "600"]).exits(2).says("no answer");
    home.run(&["verify", "--", "true"]).exits(2).says("ended before it answered `initialize`");
    home.run(&["verify", "--", "./absent"]).exits(2).says("can't start `./absent`");
    home.run(&["verify", "--", "absent --token hunter2"]).exits(2).never_says("hunter2");
    home.run(&["verify", "--call", "a={hunter2", "--", "true"]).exits(2).never_says("hunter2");
}
