//! The report as one page with no scripts and nothing to fetch. `maud` escapes every value.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Report;
use crate::table::{Cell, Table, grouped};
use crate::terminal::{Tone, printable};

/// Keeps the page small enough to mail.
const MAX_ROWS: usize = 2000;
/// As many time labels as fit side by side on a phone.
const LABELS: usize = 4;
/// A table with more columns takes the page's whole width, and has no room for bars.
const NARROW_COLUMNS: usize = 4;
/// A name or a time up to this long stays on one line.
const SHORT_BYTES: usize = 24;

impl Report {
    pub(crate) fn html(&self) -> String {
        let total = self.sums.total();
        let hosts = self.sums.by(|it| (!it.host.is_empty()).then(|| [it.host.clone()]));
        let policies = self.sums.by(|it| Some([it.rules.policy.clone()]));
        let excepted = self.sums.by(|it| it.rules.exception.is_some().then_some([]));
        let coverage = [
            (hosts.0.len() as u64, "hosts"),
            (self.servers().0.len() as u64, "servers"),
            (total.started, "runs"),
            (policies.0.len() as u64, "policies"),
            (excepted.0.values().map(|sum| sum.entered).sum(), "runs under an exception"),
        ];
        let findings = [
            (total.masked, "findings masked"),
            (total.monitored, "findings only monitored"),
            (total.other, "other changes"),
        ];
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy"
                        content="default-src 'none'; style-src 'unsafe-inline'";
                    title { "mcp-hush audit report" }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    header { h1 { "MCP log audit" } p { (self.period()) } }
                    main {
                        ul.statements.wide {
                            @for (tone, text) in self.statements() {
                                li class=(class(tone)) { (printable(&text)) }
                            }
                        }
                        (figures(&coverage))
                        @for table in self.coverage(MAX_ROWS) { (section(&table, true)) }
                        h2.part.wide { "What was found" }
                        (figures(&findings))
                        @if total.findings() > 0 { (self.chart()) }
                        @for table in self.findings(MAX_ROWS) {
                            (section(&table, table.headings.len() > NARROW_COLUMNS))
                        }
                    }
                    footer {
                        "A finding is one credential, personal detail or internal detail in a server's \
                         output. Other changes are omissions, drops and repairs. In monitor mode \
                         changes are recorded and not made. Audit files hold \
                         counts and never values. They can't show what no detector found, or a run \
                         that was removed whole. Made by mcp-hush " (env!("CARGO_PKG_VERSION")) "."
                    }
                }
            }
        };
        page.into_string()
    }

    fn chart(&self) -> Markup {
        let bars = self.sums.timeline.bars();
        let highest = bars.iter().map(|(_, sum)| sum.findings()).max().unwrap_or(0);
        let top = round_up(highest);
        let summary = format!("Findings over time; the highest bar is {}", grouped(highest));
        html! {
            section.wide {
                h2 { "Findings over time" }
                p.legend {
                    span.masked { "masked" } span.monitored { "only monitored" }
                    "Each bar is " (self.sums.timeline.step()) "."
                }
                div.chart role="img" aria-label=(summary) {
                    div.scale { @for mark in [top, top / 2, 0] { span { (grouped(mark)) } } }
                    div.bars {
                        @for (index, (start, sum)) in bars.iter().enumerate() {
                            div title={
                                (start) ": " (grouped(sum.masked)) " masked, "
                                (grouped(sum.monitored)) " only monitored"
                            } {
                                @for (kind, count) in [("monitored", sum.monitored), ("masked", sum.masked)] {
                                    @if count > 0 {
                                        i class=(kind) style={ "height:" (share(count, top)) } {}
                                    }
                                }
                                @let every = bars.len().div_ceil(LABELS);
                                @if index % every == 0 && index + every / 2 < bars.len() {
                                    span { (start) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn figures(figures: &[(u64, &str)]) -> Markup {
    html! {
        div.figures.wide { @for (count, label) in figures { p { b { (grouped(*count)) } (label) } } }
    }
}

fn section(table: &Table, is_wide: bool) -> Markup {
    let largest = |column: usize| table.rows.iter().filter_map(|row| row[column].count()).max();
    let largest: Vec<_> =
        (0..table.headings.len()).map(|column| largest(column).filter(|_| !is_wide)).collect();
    html! {
        section.wide[is_wide] {
            h2 { (table.title) }
            div.rows tabindex="0" { table {
                thead { tr {
                    @for (column, heading) in table.headings.iter().enumerate() {
                        th.count[table.is_counts(column)] scope="col" { (heading) }
                    }
                } }
                tbody {
                    @for row in &table.rows {
                        tr { @for (cell, top) in row.iter().zip(&largest) { (data(cell, *top)) } }
                    }
                }
            } }
        }
    }
}

/// A table's cell. A count gets a bar behind it, if its column has a `largest` to scale by.
fn data(cell: &Cell, largest: Option<u64>) -> Markup {
    match cell.count() {
        None => {
            let text = cell.shown();
            html! { td.long[text.len() > SHORT_BYTES] { (text) } }
        }
        Some(0) => html! { td.count.zero { "0" } },
        Some(count) => {
            let bar = largest.map(|largest| format!("--share:{}", share(count, largest)));
            html! { td.count style=[bar] { (cell.shown()) } }
        }
    }
}

fn class(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "good",
        Tone::Caution => "caution",
        Tone::Bad => "bad",
    }
}

fn share(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole as f64)
}

/// The top of the chart's scale: a round number whose half is whole.
fn round_up(count: u64) -> u64 {
    let unit = 10_u64.pow(count.max(1).ilog10()).max(2);
    count.div_ceil(unit).saturating_mul(unit)
}
