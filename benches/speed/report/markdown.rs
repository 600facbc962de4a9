//! Prints tables, and formats their figures. A figure is missing if its run failed.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;

pub(super) fn table(title: &str, columns: &[impl AsRef<str>]) -> Result<()> {
    paragraph(&format!("### {title}\n"))?;
    row(columns)?;
    Ok(writeln!(io::stdout(), "|---|{}", "--:|".repeat(columns.len() - 1))?)
}

pub(super) fn row(cells: &[impl AsRef<str>]) -> Result<()> {
    let cells: Vec<_> = cells.iter().map(AsRef::as_ref).collect();
    Ok(writeln!(io::stdout(), "| {} |", cells.join(" | "))?)
}

pub(super) fn paragraph(text: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "\n{text}")?)
}

/// `text` as code in a table, with its white space and control characters made visible.
pub(super) fn code(text: &str) -> String {
    let escaped = text.escape_debug().to_string().replace("\\'", "'").replace("\\\"", "\"");
    format!("`{}`", escaped.replace(' ', "·").replace('|', "\\|"))
}

pub(super) fn cell(figure: Option<f64>, decimals: usize) -> String {
    figure.map_or_else(|| "failed".into(), |figure| format!("{figure:.decimals$}"))
}

pub(super) fn megabytes_per_second(bytes: usize, time: Option<Duration>) -> String {
    cell(time.map(|time| bytes as f64 / 1e6 / time.as_secs_f64()), 0)
}

pub(super) fn milliseconds(time: Option<Duration>) -> String {
    cell(time.map(|time| time.as_secs_f64() * 1e3), 1)
}
