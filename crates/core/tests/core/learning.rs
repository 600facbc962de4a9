//! Where secrets and people are learned, and for how long.

use std::path::Path;

use serde_json::json;

use crate::rig::*;
use crate::text::Stderr;

const MASK: &str = "[REDACTED:known_value]";

fn secret(index: usize) -> String {
    format!("q{:016x}Z", (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

#[test]
fn from_the_files_that_a_server_is_given() {
    let files = [
        (".env", format!("# mail\nexport SMTP_PASSWORD='{}'\nREGION=north-west-7\n", secret(0))),
        ("prod.env", format!("\u{feff}FEED_TOKEN = \"{}\"\r\n", secret(1))),
        ("app.yaml", format!("db:\n  password: {}\n", secret(2))),
        ("token", format!("{}\n", secret(3))),
        ("notes.txt", format!("password={}\n", secret(4))),
    ];
    let read = |path: &Path| Some(files.iter().find(|it| path.ends_with(it.0))?.1.clone().into());
    let arguments = ["--env-file", "prod.env", "--config=app.yaml", "notes.txt"].map(Vec::from);
    let mut link = Link::new("");
    link.engine.learn_files(&[("FEED_TOKEN_FILE".into(), "token".into())], &arguments, read);
    for index in 0..4 {
        assert_eq!(link.cleaned(format!("saw {}", secret(index))), format!("saw {MASK}"));
    }
    assert_eq!(link.events()[0], "log: masked (known_value) from SMTP_PASSWORD in .env at data");
    let unnamed = format!("saw {} in north-west-7", secret(4));
    assert_eq!(link.cleaned(unnamed.clone()), unnamed);
}

#[test]
fn from_any_string_of_a_request_and_under_any_quoting() {
    let mut link = Link::new("");
    link.ask(call(
        1,
        json!({"command": "mysql -u root -p'Hx7!kq9'", "password": "it's m4ple\\otter-77"}),
    ));
    for (sent, expected) in [
        ("denied Hx7!kq9, not aHx7!kq9a", format!("denied {MASK}, not aHx7!kq9a")),
        (r#"sh -c 'it'"'"'s m4ple\otter-77'"#, format!("sh -c '{MASK}'")),
        (r"near 'it''s m4ple\\otter-77'", format!("near '{MASK}'")),
        (r"connect('it's m4ple\otte...')", format!("connect('{MASK}...')")),
    ] {
        assert_eq!(link.cleaned(sent), expected);
    }
}

#[test]
fn what_a_request_in_flight_taught_is_never_forgotten() {
    let mut link = Link::new("rate: {logs: off}");
    (0..2000).for_each(|id| _ = link.ask(call(id, json!({"password": secret(id)}))));
    for id in (0..2000).step_by(97) {
        assert_eq!(link.cleaned(secret(id)), MASK);
    }
    link.emit((0..2000).map(done));
    assert_eq!(link.cleaned(secret(0)), secret(0));
}

#[test]
fn a_word_that_labels_a_secret_is_not_learned() {
    let mut link = Link::new("");
    link.ask(call(1, json!({"secret": "billing-service"})));
    assert_eq!(link.cleaned("billing-service not found"), "billing-service not found");
}

#[test]
fn what_was_masked_once_is_masked_from_then_on() {
    let mut stderr = Stderr::new("");
    stderr.write(format!("api_key={} {{'last_name': 'Featherstone'}}\n", secret(0)));
    assert_eq!(stderr.link.cleaned(format!("saw {}", secret(0))), format!("saw {MASK}"));
    assert_eq!(stderr.write("ask Featherstone\n"), "ask [REDACTED:person]\n");
}

#[test]
fn a_random_password_is_not_taken_for_short_words() {
    let line = Stderr::new("").write("password='rLm#cy!V6D~A<x'; args=('rLm#cy!V6D~A<x',)\n");
    assert_eq!(line, format!("password='[REDACTED:secret]'; args=('{MASK}',)\n"));
}

#[test]
fn a_value_that_runs_over_members_is_not_learned() {
    let mut stderr = Stderr::new("");
    stderr.write(
        "Authorization: AWS4-HMAC-SHA256 Credential=a1/eu-west-1/store, SignedHeaders=host\n",
    );
    let later = "saw /eu-west-1/store, SignedHeaders=host\n";
    assert_eq!(stderr.write(later), later);
}

#[test]
fn a_whole_form_under_a_secret_name_teaches_none_of_its_words() {
    let form: String = (0..20).map(|index| format!("&favourite_colour_{index}=green")).collect();
    let mut link = Link::new("");
    assert_gone(&secret(0), link.cleaned(format!("cookie={}{form}", secret(0))));
    assert_eq!(link.cleaned("set favourite_colour_7=green"), "set favourite_colour_7=green");
}

#[test]
fn a_value_in_a_string_is_judged_with_its_escapes_undone() {
    let (mut stderr, piece) = (Stderr::new(""), "v9Rt4Kd8Wz1Bn6Hs3");
    let cookie = format!("Cookie:(amp;TED:emaen=esti\\\\\\22{piece}6r0.113.0horC\nsent");
    stderr.write(format!("got {}\n", json!({"g": cookie})));
    assert_gone(piece, stderr.write(format!("saw {piece} again\n")));
}

#[test]
fn a_pair_inside_a_value_and_a_password_like_a_pair_are_learned() {
    let password = secret(0);
    for (first, echo) in [
        (format!(r#"got ["token:", "password={password}"]"#), password.clone()),
        (format!(r#"password="admin={password}""#), format!("admin={password}")),
    ] {
        let mut stderr = Stderr::new("");
        stderr.write(format!("{first}\n"));
        assert!(stderr.write(format!("tried {echo} again\n")).contains("known_value"), "{first}");
    }
}

#[test]
fn a_colour_code_that_was_cut_short_hides_no_letter_of_a_known_value() {
    let (mut stderr, password) = (Stderr::new(""), ["Zq7Lm2Xv9", "Rt4Kd8"].concat());
    stderr.write(format!("password={password}\n"));
    let shown = stderr.write(format!("x \x1b[2{password}\n"));
    assert!(shown.ends_with("x \x1b[2[REDACTED:known_value]\n"), "{shown}");
}

#[test]
fn quotes_in_one_line_change_nothing_in_the_next() {
    let lines = ["password: \"erroad'a7\"\n", "got ''\n", "saw erroa'da'7\n"];
    let mut stderr = Stderr::new("");
    let line_by_line = lines.map(|line| stderr.write(line));
    assert_eq!(Stderr::new("").write(lines.concat()), line_by_line.concat());
}

#[test]
fn a_carriage_return_is_an_edge_at_which_a_known_value_may_be_cut() {
    let (mut stderr, password) = (Stderr::new(""), ["Zq7Lm2Xv9", "Rt4Kd8Wz1Bn6"].concat());
    stderr.write(format!("password={password} user=ada\n"));
    let shown = stderr.write(format!("sent\r{} more\n", &password[6..13]));
    assert!(shown.ends_with("sent\r[REDACTED:known_value] more\n"), "{shown}");
}
