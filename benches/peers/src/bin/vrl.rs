//! The `redact` function of VRL, Vector's remap language.

use std::io::{self, Write};

use mcp_hush_peers::{RULES, each_line, is_text};
use vrl::compiler::state::RuntimeState;
use vrl::compiler::{Context, Function, Program, TargetValue, TimeZone, compile};
use vrl::value::{ObjectMap, Secrets, Value};

fn main() -> io::Result<()> {
    if is_text() { text() } else { frames() }
}

/// Parses each frame, redacts its `data` alone, and prints it.
fn frames() -> io::Result<()> {
    let program =
        program("if exists(.params.data) { .params.data = redact!(.params.data, FILTERS) }")?;
    each_line(|line, output| {
        let frame = run(&program, serde_json::from_slice(line)?)?;
        Ok(serde_json::to_writer(output, &frame)?)
    })
}

/// Redacts each line as one string.
fn text() -> io::Result<()> {
    let program = program(". = redact(., FILTERS)")?;
    each_line(|line, output| {
        let text = run(&program, str::from_utf8(line).map_err(io::Error::other)?.into())?;
        output.write_all(text.to_str_lossy().unwrap_or_default().as_bytes())
    })
}

fn program(source: &str) -> io::Result<Program> {
    // Here `\b` is Unicode-aware unless told otherwise, and then very slow on non-ASCII text.
    let filters = RULES.map(|(_, pattern)| format!("r'{}'", pattern.replace(r"\b", r"(?-u:\b)")));
    let source = source.replace("FILTERS", &format!("filters: [{}]", filters.join(", ")));
    let functions: [Box<dyn Function>; 2] =
        [Box::new(vrl::stdlib::Exists), Box::new(vrl::stdlib::Redact)];
    let compiled = compile(&source, &functions);
    Ok(compiled.map_err(|errors| io::Error::other(format!("{errors:?}")))?.program)
}

fn run(program: &Program, value: Value) -> io::Result<Value> {
    let metadata = Value::Object(ObjectMap::new());
    let mut target = TargetValue { value, metadata, secrets: Secrets::default() };
    let (mut state, zone) = (RuntimeState::default(), TimeZone::default());
    program.resolve(&mut Context::new(&mut target, &mut state, &zone)).map_err(io::Error::other)?;
    Ok(target.value)
}
