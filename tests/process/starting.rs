//! What the server is given, and what it gives back.

use serde_json::json;

use crate::puppet::{self, READY, wrapped};
use crate::rig::{Home, Outcome};

tests! {
    arguments_stay_text,
    the_servers_status_is_the_sidecars,
    a_missing_program_gives_127,
    all_that_the_server_wrote_before_its_exit_arrives,
    the_end_of_input_reaches_the_server_which_may_still_answer,
}

/// What a shell or a careless quoting would change.
pub(crate) const AWKWARD: &[&str] = &[
    "two words",
    "",
    r#"{"say": "a & b"}"#,
    "a&echo.>injected",
    r#""&echo.>injected&""#,
    "http://localhost/?a=1&b=2",
    "(a|b)^<c>!",
    r"C:\a folder\",
    "索引é",
];

pub(crate) const PERCENTS: &[&str] = &["%PATH%", "p%40ss%20word"];

fn arguments_stay_text() {
    let arguments = [AWKWARD, PERCENTS, &["$HOME", "two\nlines", r#"\"#, r#"a\"b"#, "*"]].concat();
    let outcome = Home::new().run(&wrapped(&[&["arguments"], &arguments[..]].concat())).exits(0);
    assert_eq!(puppet::arguments(&outcome.stdout), json!(arguments));
}

fn the_servers_status_is_the_sidecars() {
    // A status on Windows has 32 bits. The last is that of an access violation.
    let wide: &[i32] = if cfg!(windows) { &[256, 259, 0xC000_0005_u32.cast_signed()] } else { &[] };
    for &status in [0, 1, 3, 255].iter().chain(wide) {
        let home = Home::new();
        let mut session =
            puppet::start(&mut home.command(&wrapped(&["ready", "exit", &status.to_string()])));
        assert_eq!(session.status(), Some(status));
    }
}

fn a_missing_program_gives_127() {
    Home::new().run(&["--", "no-such-server"]).exits(127).says("can't start `no-such-server`");
}

fn the_end_of_input_reaches_the_server_which_may_still_answer() {
    let outcome = Outcome::of(&mut Home::new().command(&wrapped(&["echo", "ready"])), "").exits(0);
    assert_eq!((outcome.stdout.trim_end(), outcome.stderr.as_str()), (READY, ""));
}

fn all_that_the_server_wrote_before_its_exit_arrives() {
    let frames = format!("{READY}\n").repeat(20_000);
    let outcome = Outcome::of(&mut Home::new().command(&wrapped(&["echo"])), &frames).exits(0);
    assert!(outcome.stdout == frames, "{} of {} bytes", outcome.stdout.len(), frames.len());
}
