//! A figure counts only if the output is complete and masked.

use aho_corasick::AhoCorasick;
use anyhow::{Context, Result, bail, ensure};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Expect, Workload};

impl Workload {
    /// Fails if a planted secret is in `output`.
    pub(crate) fn check_masked(&self, output: &str) -> Result<()> {
        match AhoCorasick::new(&self.planted)?.find(output) {
            Some(found) => bail!("the made-up secret {} came through", &output[found.range()]),
            None => Ok(()),
        }
    }

    /// Fails unless `output` accounts for all of the input.
    pub(crate) fn check_complete(&self, output: &str) -> Result<()> {
        self.check_as(self.expect, output)
    }

    /// The same for `filter`, which masks the results in a capture too.
    pub(crate) fn check_filtered(&self, output: &str) -> Result<()> {
        self.check_as(
            if self.expect == Expect::Identical { Expect::Masked } else { self.expect },
            output,
        )
    }

    fn check_as(&self, expect: Expect, output: &str) -> Result<()> {
        let input = self.input();
        if !self.is_text() {
            for line in output.lines() {
                serde_json::from_str::<IgnoredAny>(line).context("a line is not JSON")?;
            }
        }
        let (sent, mut arrived) = (input.lines().count(), output.lines().count());
        match expect {
            Expect::Masked => ensure!(output.len() > input.len() / 2, "most of the text is gone"),
            Expect::Identical => ensure!(output == input, "the bytes changed"),
            Expect::Cut => {
                let marked = output.matches(r#""payload_omitted":true"#).count();
                ensure!(marked == sent - 1, "{marked} of {} logs were cut", sent - 1);
            }
            Expect::Counted => {
                ensure!(arrived < sent, "nothing was dropped");
                arrived = output.lines().map(stands_for).sum::<Result<_>>()?;
            }
            Expect::Delivered => {}
            Expect::Diverted => arrived += 1,
        }
        ensure!(arrived == sent, "{arrived} of {sent} lines are accounted for");
        Ok(())
    }
}

/// How many of the server's frames a delivered frame accounts for.
fn stands_for(line: &str) -> Result<usize> {
    let frame: Value = serde_json::from_str(line)?;
    let params = &frame["params"];
    if params["logger"] != "mcp-hush" {
        return Ok(1);
    }
    Ok(params["data"]["count"].as_u64().context("a notice has no count")?.try_into()?)
}
