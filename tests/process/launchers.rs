//! Launchers on Windows, such as `npx`, which are batch files.

use std::env;
use std::process::Command;

use serde_json::json;

use crate::puppet::{self, PUPPET, is_alive};
use crate::rig::{Home, Outcome, wait_for};
use crate::starting::{AWKWARD, PERCENTS};

tests! {
    a_launcher_is_found_with_and_without_pathext,
    a_launcher_is_found_by_its_path_or_in_the_working_directory,
    arguments_stay_text_through_a_launcher,
    an_argument_that_a_launcher_would_cut_is_refused,
    the_server_behind_a_launcher_ends_with_the_sidecar,
}

/// The sidecar, with a launcher `npx` on its `PATH`, laid out as Node.js does.
fn launching(home: &Home, server: &[&str]) -> Command {
    home.write("Node JS/npx", "#!/bin/sh\n");
    home.write("Node JS/npx.cmd", format!("@\"{}\" {PUPPET} %*\r\n", puppet::program()));
    let mut command = home.command(&[&["--"], server].concat());
    command.env("PATH", env::join_paths([home.path("missing"), home.path("Node JS")]).unwrap());
    command
}

fn a_launcher_is_found_with_and_without_pathext() {
    let home = Home::new();
    home.write("npx.cmd", "@exit 9\r\n");
    for extensions in [None, Some(".COM;.EXE;.BAT;.CMD;.VBS;.JS"), Some("")] {
        for name in ["npx", "npx.cmd", "NPX.CMD"] {
            let mut command = launching(&home, &[name, "exit", "7"]);
            Outcome::of(command.envs(extensions.map(|list| ("PATHEXT", list))), "").exits(7);
        }
    }
}

fn a_launcher_is_found_by_its_path_or_in_the_working_directory() {
    let home = Home::new();
    home.write("server.v2.bat", "@exit 7\r\n");
    let absolute = home.path("Node JS/npx");
    for name in [absolute.to_str().unwrap(), "Node JS/npx", r".\Node JS\npx.cmd", "server.v2"] {
        Outcome::of(&mut launching(&home, &[name, "exit", "7"]), "").exits(7);
    }
}

fn arguments_stay_text_through_a_launcher() {
    let home = Home::new();
    // Wine's `cmd` expands the text of `%*` once more, which no quoting can prevent.
    let percents = if env::var_os("WINEPREFIX").is_some() { &[] } else { PERCENTS };
    for argument in AWKWARD.iter().chain(percents) {
        let mut command = launching(&home, &["npx", "arguments", argument, "last"]);
        let outcome = Outcome::of(&mut command, "").exits(0);
        assert_eq!(puppet::arguments(&outcome.stdout), json!([argument, "last"]));
    }
    assert!(!home.path("injected").exists());
}

fn an_argument_that_a_launcher_would_cut_is_refused() {
    let home = Home::new();
    Outcome::of(&mut launching(&home, &["npx", "two\nlines"]), "").exits(126).says("batch file");
}

fn the_server_behind_a_launcher_ends_with_the_sidecar() {
    let home = Home::new();
    let mut session =
        puppet::start(&mut launching(&home, &["npx", "name", "server", "ready", "idle"]));
    assert!(is_alive(&home, "server"));
    session.process.kill().unwrap();
    wait_for(|| !is_alive(&home, "server"));
}
