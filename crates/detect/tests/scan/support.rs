//! Cases are written with `«` and `»` around what must be found. `$R`, `$H` and `$B` stand for
//! random letters and digits, hex and a line of base64, so that no token is in the source.

use std::sync::LazyLock;

use fastrand::Rng;
use mcp_hush_detect::{Finding, Flow, KnownValues, Name, Scanner, Search, TextStream, ValueKind};

pub(crate) static SCANNER: LazyLock<Scanner> = LazyLock::new(Scanner::default);

pub(crate) fn random(rng: &mut Rng, length: usize) -> String {
    (0..length).map(|_| rng.alphanumeric()).collect()
}

pub(crate) fn expand(case: &str, rng: &mut Rng) -> String {
    let mut parts = case.split('$');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_at_checked(1) {
            Some(("R", rest)) => text += &(random(rng, 28) + rest),
            Some(("H", rest)) => text += &format!("{:032x}{rest}", rng.u128(..)),
            Some(("B", rest)) => {
                text +=
                    &format!("{}+{}/{}{rest}", random(rng, 20), random(rng, 20), random(rng, 22))
            }
            _ => text += &format!("${part}"),
        }
    }
    text.replace("<BEGIN>", &format!("-----BEGIN {} KEY-----", "PRIVATE"))
}

pub(crate) fn unmarked(case: &str) -> String {
    case.replace(['«', '»'], "")
}

/// `text` with each stretch of findings replaced by what `mask` makes of it.
pub(crate) fn replace(
    text: &[u8],
    findings: &mut [Finding],
    mask: impl Fn(&Finding, &[u8]) -> Vec<u8>,
) -> Vec<u8> {
    findings.sort_by_key(|finding| (finding.start, finding.detector));
    let (mut output, mut at) = (Vec::new(), 0);
    let mut findings = findings.iter().peekable();
    while let Some(first) = findings.next() {
        assert!(first.start < first.end, "an empty finding");
        output.extend(&text[at..first.start]);
        at = first.end;
        while let Some(next) = findings.next_if(|next| next.start < at) {
            at = at.max(next.end);
        }
        output.extend(mask(first, &text[first.start..at]));
    }
    output.extend(&text[at..]);
    output
}

pub(crate) fn mark(text: &[u8], findings: &mut [Finding]) -> Vec<u8> {
    replace(text, findings, |_, found| ["«".as_bytes(), found, "»".as_bytes()].concat())
}

pub(crate) fn scan(scanner: &Scanner, text: &str, known: &[&KnownValues]) -> Vec<Finding> {
    let mut findings = Vec::new();
    scanner.scan(text.as_bytes(), known, &mut findings);
    findings
}

pub(crate) fn marked(scanner: &Scanner, text: &str, known: &[&KnownValues]) -> String {
    String::from_utf8(mark(text.as_bytes(), &mut scan(scanner, text, known)))
        .expect("whole characters")
}

pub(crate) fn masked(text: &str) -> String {
    let mask = |finding: &Finding, _: &[u8]| {
        format!("[REDACTED:{}]", SCANNER.detectors()[finding.detector.index()].id).into_bytes()
    };
    String::from_utf8(replace(text.as_bytes(), &mut scan(&SCANNER, text, &[]), mask))
        .expect("whole characters")
}

/// Checks each case with several random values, and that a second masking changes nothing.
#[track_caller]
pub(crate) fn check(cases: &[&str]) {
    let mut rng = Rng::with_seed(1);
    let failures: Vec<_> = cases
        .iter()
        .filter_map(|case| {
            (0..20).find_map(|_| {
                let expected = expand(case, &mut rng);
                let (got, once) =
                    (marked(&SCANNER, &unmarked(&expected), &[]), masked(&unmarked(&expected)));
                let twice = masked(&once);
                (got != expected || twice != once)
                    .then(|| format!("want {expected:?}\n got {got:?}\nthen {twice:?}"))
            })
        })
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

pub(crate) fn scan_value(name: Name, value: &[u8], kind: ValueKind) -> Vec<Finding> {
    let mut findings = Vec::new();
    SCANNER.scan_value(name, value, kind, &Search::default(), &mut findings);
    findings
}

/// A stream, and what it has released, with the findings marked.
#[derive(Default)]
pub(crate) struct Stream {
    pub(crate) stream: TextStream,
    pub(crate) known: KnownValues,
    pub(crate) output: Vec<u8>,
}

impl Stream {
    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.stream.push(bytes);
        self.release(Flow::Going);
    }

    pub(crate) fn release(&mut self, flow: Flow) {
        let search = Search { known: &[&self.known], payloads: None };
        while let Some(piece) = self.stream.next(&SCANNER, &search, flow) {
            self.output.extend(mark(piece.text, piece.findings));
        }
    }

    pub(crate) fn pause(&mut self) -> String {
        self.release(Flow::Paused);
        String::from_utf8_lossy(&self.output).into()
    }

    pub(crate) fn finish(mut self) -> String {
        self.release(Flow::Ended);
        assert!(!self.stream.is_holding());
        String::from_utf8_lossy(&self.output).into()
    }
}

/// What is left to read of a text with marks, less its white space.
pub(crate) fn unmasked_words(marked: &str) -> String {
    marked.split(['«', '»']).step_by(2).flat_map(str::split_whitespace).collect()
}
