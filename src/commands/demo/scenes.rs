//! What the demo's server leaks. Every value is made up, and tokens are put together at run time.

use serde_json::{Value, json};

/// The variable in which the server gets its key.
pub(super) const KEY_VARIABLE: &str = "FEED_API_KEY";
/// A value with no telling shape: only knowing the environment can catch it.
pub(super) const KEY: &str = "walnut-harbour-lantern";
/// More than the default burst.
const FLOOD: usize = 5000;

/// One thing that a tool does.
pub(super) enum Act {
    Log(Value),
    Stderr(String),
    Stdout(String),
    Fail(String),
    Return(String),
}

pub(super) struct Scene {
    pub(super) title: &'static str,
    pub(super) acts: fn() -> Vec<Act>,
}

fn token() -> String {
    ["gh", "p_", "Zt4Qm8Lw2Rk7Vd1Xn6", "Bs9Hy3Jc5Fg0Pa2Ue7"].concat()
}

fn database_url() -> String {
    ["postgres://app:", "tulip-42", "@db.example.org/shop"].concat()
}

pub(super) const SCENES: [Scene; 8] = [
    Scene {
        title: "Credentials in a log",
        acts: || vec![Act::Log(json!({"event": "push", "auth": format!("Bearer {}", token())}))],
    },
    Scene {
        title: "Personal data in a log",
        acts: || {
            vec![Act::Log(json!("ada@example.org paid by 4111 1111 1111 1111 from 203.0.113.9"))]
        },
    },
    Scene {
        title: "A whole payload in a log",
        acts: || {
            vec![Act::Log(
                json!({"tool": "send", "arguments": {"text": "The merger closes on Friday"}}),
            )]
        },
    },
    Scene {
        title: "A flood of logs",
        acts: || (1..=FLOOD).map(|row| Act::Log(json!(format!("row {row} copied")))).collect(),
    },
    Scene {
        title: "The server's own key on stderr",
        acts: || {
            let key = std::env::var(KEY_VARIABLE).unwrap_or_default();
            vec![Act::Stderr(format!("the feed rejected {key}"))]
        },
    },
    Scene {
        title: "A print to stdout, which breaks clients",
        acts: || vec![Act::Stdout("loaded /home/ada/notes/config.toml".into())],
    },
    Scene {
        title: "A password in an error",
        acts: || vec![Act::Fail(format!("no route to {}", database_url()))],
    },
    Scene {
        title: "A successful result is data, and stays",
        acts: || vec![Act::Return("The owner is ada@example.org".into())],
    },
];
