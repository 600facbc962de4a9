//! The made-up values that must not reach the client.

use std::cell::OnceCell;

use aho_corasick::AhoCorasick;
use anyhow::{Result, bail};

#[derive(Default)]
pub(super) struct Planted {
    /// Those that a pattern finds, and so the peers too.
    pub(super) shaped: Secrets,
    /// Those that only their name or their place gives away.
    pub(super) named: Secrets,
}

#[derive(Default)]
pub(super) struct Secrets {
    values: Vec<String>,
    /// Building this takes longer than most runs, so they share it.
    finder: OnceCell<AhoCorasick>,
}

impl Secrets {
    pub(super) fn add(&mut self, value: &str) {
        self.values.push(value.to_owned());
        self.finder.take();
    }

    /// Fails if one of them is in `output`.
    pub(super) fn check_gone(&self, output: &str) -> Result<()> {
        let build = || AhoCorasick::new(&self.values).expect("the values fit in an automaton");
        match self.finder.get_or_init(build).find(output) {
            Some(found) => bail!("the made-up secret {} came through", &output[found.range()]),
            None => Ok(()),
        }
    }
}
