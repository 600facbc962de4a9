//! Tables and numbers for people to read.

use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use crate::terminal::{BOLD, DIM, printable};

pub(crate) struct Table {
    pub(crate) title: String,
    pub(crate) headings: Vec<&'static str>,
    pub(crate) rows: Vec<Vec<Cell>>,
}

pub(crate) enum Cell {
    Text(String),
    Styled(Style, String),
    Count(u64),
}

impl Cell {
    pub(crate) fn count(&self) -> Option<u64> {
        if let Self::Count(count) = self { Some(*count) } else { None }
    }

    pub(crate) fn shown(&self) -> String {
        match self {
            Self::Text(text) | Self::Styled(_, text) => printable(text),
            Self::Count(count) => grouped(*count),
        }
    }
}

impl Table {
    pub(crate) fn is_counts(&self, column: usize) -> bool {
        self.rows.first().is_some_and(|row| row[column].count().is_some())
    }

    /// Keeps the first `limit` rows, and says so in the title.
    pub(crate) fn cut(&mut self, limit: usize) {
        if self.rows.len() > limit {
            self.title += &format!(" (the first {limit} of {})", grouped(self.rows.len() as u64));
            self.rows.truncate(limit);
        }
    }

    pub(crate) fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let headings = self.headings.iter().map(|&heading| Cell::Styled(DIM, heading.into()));
        let headings: Vec<Cell> = headings.collect();
        let rows = || [&headings].into_iter().chain(&self.rows);
        let width = |column: usize| rows().map(|row| row[column].shown().width()).max();
        let widths: Vec<usize> = (0..headings.len()).filter_map(width).collect();

        writeln!(out, "{BOLD}{}{BOLD:#}", printable(&self.title))?;
        for row in rows() {
            let mut line = String::new();
            for (column, cell) in row.iter().enumerate() {
                let style = if let Cell::Styled(style, _) = cell { *style } else { Style::new() };
                let text = cell.shown();
                let padding = " ".repeat(widths[column] - text.width());
                let (left, right) =
                    if self.is_counts(column) { (&*padding, "") } else { ("", &*padding) };
                line += &format!("  {left}{style}{text}{style:#}{right}");
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

/// `1,234,567`
pub(crate) fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// `1 run`, `2 runs`
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}
