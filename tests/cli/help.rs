use crate::rig::Home;

#[test]
fn help_has_examples_and_no_colour_on_a_pipe() {
    Home::new().run(&["--help"]).exits(0).says("Examples:").never_says("\x1b");
}

#[test]
fn a_wrong_call_exits_2_and_says_who_is_speaking() {
    let outcome = Home::new().run(&["--polcy", "pci", "--", "server"]).exits(2).says("--policy");
    assert!(outcome.stderr.starts_with("mcp-hush: "), "{outcome:?}");
}

#[test]
fn a_forgotten_separator_gets_a_hint() {
    Home::new().run(&["npx", "some-server"]).exits(2).says("put `--` before");
}

#[test]
fn completions_know_the_subcommands() {
    Home::new().run(&["completions", "bash"]).exits(0).says("unwrap").says("--dry-run");
}

#[cfg(unix)]
#[test]
fn a_server_that_never_speaks_on_stdio_gets_a_hint() {
    let home = Home::new();
    let mut session = crate::session::Session::start(&home, &[], "exec sleep 60");
    session.stdin = None;
    assert!(session.stderr().line().ends_with("use `mcp-hush proxy`"));
}

#[cfg(unix)]
#[test]
fn explain_counts_each_change_with_its_rule_and_never_shows_a_value() {
    use crate::rig::{Outcome, log};

    let frames =
        log("for ada@example.org".into()).repeat(3) + &log("a".into()).replace("info", "debug");
    Outcome::of(&mut Home::new().command(&["--explain", "--", "cat"]), frames)
        .says("mcp-hush: log: masked (email) at data (3 times)\n")
        .says("mcp-hush: log: dropped (level): below the client's level")
        .never_says("ada");
}
