//! A figure counts only if the output is complete and masked.

use anyhow::{Context, Result, ensure};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Expect, Workload};

impl Workload {
    /// Fails if a planted secret is in `output`.
    pub(crate) fn check_masked(&self, output: &str) -> Result<()> {
        self.planted.shaped.check_gone(output)?;
        self.planted.named.check_gone(output)
    }

    /// What is asked of a scanner, which has only patterns, and on raw lines may break their JSON.
    pub(crate) fn check_scanned(&self, output: &str) -> Result<()> {
        self.planted.shaped.check_gone(output)?;
        self.check_amount(Expect::Masked, output)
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
        if !self.is_text() {
            for line in output.lines() {
                serde_json::from_str::<IgnoredAny>(line).context("a line is not JSON")?;
            }
        }
        self.check_amount(expect, output)
    }

    fn check_amount(&self, expect: Expect, output: &str) -> Result<()> {
        let input = self.input();
        let (sent, mut arrived) = (input.lines().count(), output.lines().count());
        match expect {
            Expect::Masked | Expect::Shortened => {
                ensure!(output.len() > input.len() / 2, "most of the text is gone");
            }
            Expect::Identical => ensure!(output == input, "the bytes changed"),
            Expect::Cut => {
                let marked = output.matches(r#""payload_omitted":true"#).count();
                ensure!(marked == sent - 1, "{marked} of {} logs were cut", sent - 1);
            }
            Expect::Counted => {
                ensure!(arrived < sent, "nothing was dropped");
                arrived = output.lines().map(stands_for).sum::<Result<_>>()?;
            }
            Expect::Delivered => ensure!(arrived > 0, "nothing arrived"),
            Expect::Diverted => arrived += 1,
        }
        let may_join = self.is_text() && matches!(expect, Expect::Shortened | Expect::Delivered);
        ensure!(arrived == sent || may_join, "{arrived} of {sent} lines are accounted for");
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
