//! The demo's leaky MCP server. Each scene is a tool, named by its number.

use std::io::{self, BufRead, Write};

use serde_json::{Value, json};

use super::scenes::{Act, SCENES};

pub(super) fn serve() -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let Some(id) = request.get("id") else { continue };
        let tool = request["params"]["name"]
            .as_str()
            .and_then(|name| SCENES.get(name.parse::<usize>().ok()?));
        let result = match tool {
            Some(scene) => play((scene.acts)(), &mut out)?,
            None => json!({
                "protocolVersion": "2025-11-25",
                "capabilities": {"logging": {}, "tools": {}},
                "serverInfo": {"name": "leaky", "version": "1"},
            }),
        };
        writeln!(out, "{}", json!({"jsonrpc": "2.0", "id": id, "result": result}))?;
    }
    Ok(())
}

fn play(acts: Vec<Act>, out: &mut impl Write) -> io::Result<Value> {
    let content = |text: String| json!([{"type": "text", "text": text}]);
    for act in acts {
        match act {
            Act::Log(data) => {
                let params = json!({"level": "info", "data": data});
                writeln!(
                    out,
                    "{}",
                    json!({"jsonrpc": "2.0", "method": "notifications/message", "params": params})
                )?;
            }
            Act::Stderr(text) => writeln!(io::stderr(), "{text}")?,
            Act::Stdout(text) => writeln!(out, "{text}")?,
            Act::Fail(text) => return Ok(json!({"content": content(text), "isError": true})),
            Act::Return(text) => return Ok(json!({"content": content(text)})),
        }
    }
    Ok(json!({"content": []}))
}
