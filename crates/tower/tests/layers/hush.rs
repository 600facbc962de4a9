//! What can be changed while a server runs, and what is told to its callbacks.

use mcp_hush_tower::frames::Outcome::Sent;
use mcp_hush_tower::{Hush, Policy, System};
use tower::{Layer, ServiceExt};

use crate::frames::echo;
use crate::support::*;

#[tokio::test]
async fn a_new_policy_and_a_new_secret_reach_running_connections() {
    let hush = Hush::default();
    let service = hush.layer(echo());
    let expect = async |data: &str| {
        let sent = service.clone().oneshot(log("info", &format!("{SECRET} EMP-004211"))).await;
        assert_eq!(sent, Ok(Sent(log("info", data))));
    };
    expect(&format!("{SECRET} EMP-004211")).await;

    assert!(!hush.add_secret("short"));
    assert!(hush.clone().add_secret(SECRET));
    expect("[REDACTED:known_value] EMP-004211").await;

    let yaml = r"mask: {custom: [{id: staff, pattern: 'EMP-\d{6}'}]}";
    hush.set_policy(Policy::from_yaml(yaml, &System).unwrap());
    expect("[REDACTED:known_value] [REDACTED:staff]").await;
}

#[tokio::test]
async fn callbacks_tell_what_happened_and_never_a_value() {
    let Watched { hush, events, stderr } = watched("level: {floor: info}");
    let logs = Record::default();
    let record = logs.clone();
    hush.on_log(move |log| record.add(log.data));
    let run = lines(&[&log("info", "ada@example.org"), &log("debug", "a"), "hi ada@example.org"]);
    hush.layer(echo()).oneshot(run).await.unwrap();

    let expected = [
        "log: masked (email) at data",
        "log: dropped (level)",
        "stdout: dropped (not_a_frame)",
        "stdout: masked (email)",
    ];
    assert_eq!(events.take(), expected);
    assert_eq!(logs.take(), [r#""[REDACTED:email]""#]);
    assert_eq!(stderr.take(), ["hi [REDACTED:email]\n"]);
}

#[tokio::test]
async fn a_callback_that_panics_withholds_only_its_frame() {
    let hush = watched("").hush;
    hush.on_log(|log| assert!(!log.data.contains("boom")));
    let run = lines(&[&log("info", "boom"), &result(1)]);
    assert_eq!(hush.layer(echo()).oneshot(run).await, Ok(Sent(lines(&[&result(1)]))));
}

#[test]
fn a_bad_policy_is_an_error_that_names_it() {
    assert!(Hush::from_yaml("masc: {}").unwrap_err().to_string().contains("masc"));
    assert!(Hush::from_preset("lax").unwrap_err().to_string().contains("lax"));
    assert!(Hush::from_file("absent.yaml").unwrap_err().to_string().contains("absent.yaml"));
    assert!(Hush::from_preset("strict").is_ok());
}
