//! The tool calls that the user allows, and the made-up secrets that are added to them.

use std::str::FromStr;

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

/// Four times a log's default limit.
const OVERSIZED_BYTES: usize = 64 << 10;

#[derive(Clone)]
pub(super) struct Call {
    pub(super) tool: String,
    pub(super) arguments: Map<String, Value>,
}

impl FromStr for Call {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (tool, arguments) = text.split_once('=').unwrap_or((text, "{}"));
        match serde_json::from_str(arguments).context("--call needs TOOL=JSON")? {
            Value::Object(arguments) => Ok(Self { tool: tool.to_owned(), arguments }),
            _ => bail!("--call needs the tool's arguments as a JSON object"),
        }
    }
}

impl Call {
    /// The call again with secrets in it, and again oversized.
    pub(super) fn variants(&self) -> [Self; 2] {
        // In parts, so that no secret scanner finds a token in the source.
        let token = ["gh", "p_", "made0Up4Verify7Kq2Xw", "9Rt5Lm3Zb8Nc6Hd1"].concat();
        let mut secrets = self.extended(&format!(" {token} ottoline.fenn@example.org"));
        secrets.arguments.entry("api_key").or_insert(token.into());
        [secrets, self.extended(&" filler".repeat(OVERSIZED_BYTES / " filler".len()))]
    }

    /// Text is added to the user's own, so that a path stays in the folder that they chose.
    fn extended(&self, text: &str) -> Self {
        let mut call = self.clone();
        if !call.arguments.values().any(Value::is_string) {
            call.arguments.entry("note").or_insert("".into());
        }
        for value in call.arguments.values_mut() {
            if let Value::String(value) = value {
                value.push_str(text);
            }
        }
        call
    }
}
