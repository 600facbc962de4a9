//! The server's process, on every system.
//!
//! These tests need no shell: this executable is also their server, in `puppet`. That is why it
//! has a `main` of its own.

#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking, as tests do")]

#[allow(dead_code, reason = "shared with the `cli` tests")]
#[path = "../cli/rig.rs"]
mod rig;
#[allow(dead_code, reason = "shared with the `cli` tests")]
#[path = "../cli/session.rs"]
mod session;

/// Lists a module's tests. One that is left out shows as dead code.
macro_rules! tests {
    ($($(#[$only:meta])* $test:ident,)*) => {
        pub(crate) const TESTS: &[(&str, fn())] =
            &[$($(#[$only])* (concat!(module_path!(), "::", stringify!($test)), $test),)*];
    };
}

mod ending;
mod features;
#[cfg(windows)]
mod launchers;
mod puppet;
#[cfg(unix)]
mod signals;
mod starting;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

fn main() -> ExitCode {
    puppet::perform_if_asked();
    let modules = [
        starting::TESTS,
        ending::TESTS,
        features::TESTS,
        #[cfg(windows)]
        launchers::TESTS,
        #[cfg(unix)]
        signals::TESTS,
    ];
    let trials = modules.concat().into_iter().map(|(name, test)| {
        Trial::test(name.trim_start_matches("process::"), move || {
            test();
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
