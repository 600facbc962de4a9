//! The workloads that would expose a cost that grows faster than the input.

use super::catalogue::long_request;
use super::script::{Channel, Script, TYPICAL_LEAK_PERCENT};
use super::{Expect, Workload};

/// Text that starts a match again and again without finishing it.
pub(crate) const RUNS: [&str; 7] =
    ["@", "a@", "1234567890", "password=", "[{(", "\"'\\\"", "\u{1b}[31m"];

/// One line of `unit` over and over, with a secret at each end.
pub(crate) fn long_line(unit: &str, channel: Channel, bytes: usize) -> Workload {
    let mut script = Script::new();
    let [first, last] = ["$github"; 2].map(|secret| script.faker.fill(secret));
    let text = format!("{first} {} {last}", unit.repeat(bytes / unit.len()));
    let id = script.request("");
    script.send(channel, id, &text);
    script.finish(if channel == Channel::Stray { Expect::Diverted } else { Expect::Delivered })
}

/// One object whose keys all become the same mask and must yet stay apart.
pub(crate) fn masked_keys(count: usize) -> Workload {
    let mut script = Script::new();
    script.work.policy += &format!("limits: {{ items: {count}, data_bytes: {} }}\n", count * 100);
    let members: Vec<_> = (0..count).map(|_| script.faker.fill(r#""$email":$d"#)).collect();
    script.log(&format!("{{{}}}", members.join(",")));
    script.finish(Expect::Masked)
}

/// `count` requests at once, each of which gets progress, two logs and an answer.
pub(crate) fn requests_in_flight(count: usize) -> Workload {
    let mut script = Script::new();
    let ids: Vec<_> = (0..count).map(|_| long_request(&mut script)).collect();
    for id in ids {
        serve(&mut script, id, 2);
    }
    script.finish(Expect::Masked)
}

/// `count` requests in turn, each with a new secret that the server then logs with no label.
pub(crate) fn learned_secrets(count: usize) -> Workload {
    conversation(count, 5)
}

/// `count` frames in turns of a hundred, with no id, token or secret used twice.
pub(crate) fn long_conversation(count: usize) -> Workload {
    conversation(count / 100, 96)
}

fn conversation(turns: usize, logs: usize) -> Workload {
    let mut script = Script::new();
    for _ in 0..turns {
        let secret = script.faker.fill("$opaque");
        let id = script.request(&format!(r#""api_key":"{secret}""#));
        script.log(&format!(r#""Upstream refused {secret} twice""#));
        serve(&mut script, id, logs);
        script.end_turn();
    }
    script.finish(Expect::Masked)
}

fn serve(script: &mut Script, id: usize, logs: usize) {
    script.progress(id, "Working");
    for _ in 0..logs {
        script.typical_log(TYPICAL_LEAK_PERCENT);
    }
    script.result(id, "Done");
}
