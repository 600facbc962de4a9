//! Finds credentials in a file's text. This is all that `scan` knows of the detectors.

use std::io::{self, Read};
use std::ops::Range;

use mcp_hush_detect::{
    Basis, DetectorId, Finding, Flow, Group, KnownValues, Origin, Scanner, Search, TextStream,
    resolve,
};

use super::files::Encoding;
use crate::client_config::Server;

/// It stays in a core's cache.
const CHUNK_BYTES: usize = 128 << 10;
/// More than a private key has. The start of a longer value tells it from others well enough.
const VALUE_BYTES: usize = 8 << 10;
const NAME_BYTES: usize = 64;

/// Part of the lines that open and close a private key.
const KEY_FENCE: &[u8] = b"-----";

#[derive(Default)]
pub(super) struct Detection {
    scanner: Scanner,
    /// The source of each is its index in the ledger.
    known: KnownValues,
    /// What first found each credential of the ledger.
    detectors: Vec<String>,
}

/// A credential at one place.
pub(super) struct Occurrence {
    pub(super) value: Vec<u8>,
    pub(super) detector: String,
    /// The variable or field that it stood under.
    pub(super) name: Option<String>,
    /// Whether its copies are worth looking for.
    pub(super) is_sure: bool,
    /// The index of the credential that it is a copy or a piece of.
    pub(super) copy_of: Option<usize>,
    finding: Finding,
}

/// A credential, or one line of it.
pub(super) struct Hit<'a> {
    /// Where it starts in the file.
    pub(super) offset: u64,
    /// The text that it is in, and its place there.
    pub(super) text: &'a [u8],
    pub(super) range: Range<usize>,
    pub(super) detector: &'a str,
    /// Whether it is a further line of the private key before it.
    is_next_line: bool,
    finding: &'a Finding,
}

impl Hit<'_> {
    /// Whether it is a number or a list in JSON, and not in a string.
    pub(super) fn is_bare_json(&self) -> bool {
        self.finding.quote.is_some()
    }

    /// Whether it is the rest of the hit before it.
    pub(super) fn is_rest(&self) -> bool {
        self.finding.is_rest
    }
}

impl Detection {
    /// Takes the ledger's next credential, and looks for copies of its `sample` from now on.
    pub(super) fn learn(&mut self, detector: &str, sample: Option<&Occurrence>) {
        if let Some(Occurrence { value, finding, .. }) = sample {
            let (mut whole, index) = (*finding, self.detectors.len().to_string());
            (whole.start, whole.end) = (0, value.len());
            self.scanner.learn_finding(&mut self.known, value, &whole, Origin::Setting(&index));
        }
        self.detectors.push(detector.into());
    }

    /// The secrets that a sidecar would learn from this server's settings and arguments.
    pub(super) fn secrets_of(&self, server: &Server<'_>) -> Vec<Occurrence> {
        let (mut known, mut texts) = (KnownValues::default(), Vec::new());
        let arguments: Vec<Vec<u8>> = server.words().into_iter().map(Into::into).collect();
        self.scanner.learn_arguments(&mut known, &arguments);
        server.for_each_setting(|name, value| {
            self.scanner.learn_variable(&mut known, name.as_bytes(), value.as_bytes());
            texts.push(value.as_bytes().to_vec());
        });

        // The set doesn't give its values away, but it finds them where they came from.
        let (mut secrets, mut findings) = (Vec::new(), Vec::new());
        for text in &texts {
            findings.clear();
            self.scanner.scan(text, &[&known], &mut findings);
            findings.retain(|finding| known.source(finding).is_some());
            resolve(&mut findings, |_| ());
            secrets.extend(findings.iter().map(|finding| Occurrence {
                value: text[finding.range()].into(),
                detector:
                    self.by_shape(&text[finding.range()]).unwrap_or(self.detector(finding)).into(),
                name: known.source(finding).and_then(|name| self.harmless(name.as_bytes())),
                is_sure: true,
                copy_of: None,
                finding: *finding,
            }));
        }
        secrets
    }

    /// Calls `each` with every whole credential and its offset. `text` starts at `start`.
    pub(super) fn occurrences(
        &self,
        text: impl Read,
        start: u64,
        encoding: Encoding,
        mut each: impl FnMut(Occurrence, u64),
    ) -> io::Result<()> {
        let mut open = None::<(Occurrence, u64)>;
        let read = self.hits(text, start, encoding, |hit| {
            let (occurrence, _) = match &mut open {
                Some(open) if hit.is_rest() || hit.is_next_line => open,
                _ => {
                    open.take()
                        .into_iter()
                        .for_each(|(occurrence, offset)| each(occurrence, offset));
                    open.insert((self.occurrence(hit), hit.offset))
                }
            };
            let room = VALUE_BYTES - occurrence.value.len();
            occurrence.value.extend(hit.text[hit.range.clone()].iter().take(room));
            Ok(())
        });
        open.into_iter().for_each(|(occurrence, offset)| each(occurrence, offset));
        if read? {
            Ok(())
        } else {
            Err(io::Error::other("part of a line was too intricate to examine"))
        }
    }

    /// Without its value, which may go on in further hits.
    fn occurrence(&self, &Hit { text, finding, detector, .. }: &Hit<'_>) -> Occurrence {
        Occurrence {
            value: Vec::new(),
            detector: detector.into(),
            name: finding.name().and_then(|name| self.harmless(&text[name])),
            // Keys share lines, which would then pass for copies of one another.
            is_sure: finding.detector != DetectorId::PRIVATE_KEY && finding.is_worth_learning(text),
            copy_of: self.index_of(finding),
            finding: *finding,
        }
    }

    /// Calls `each` with every hit, in order. What was read before an error is still scanned.
    /// Says whether all of the text was examined.
    pub(super) fn hits(
        &self,
        mut text: impl Read,
        mut offset: u64,
        encoding: Encoding,
        mut each: impl FnMut(&Hit<'_>) -> io::Result<()>,
    ) -> io::Result<bool> {
        let search = Search { known: &[&self.known], payloads: None };
        let (mut stream, mut chunk) = (TextStream::default(), Vec::with_capacity(CHUNK_BYTES));
        let (mut is_in_key, mut is_examined) = (false, true);
        loop {
            chunk.clear();
            let read = (&mut text).take(CHUNK_BYTES as u64).read_to_end(&mut chunk);
            let has_more = matches!(read, Ok(CHUNK_BYTES));
            stream.push(&chunk);
            let flow = if has_more { Flow::Going } else { Flow::Ended };
            while let Some(piece) = stream.next(&self.scanner, &search, flow) {
                let (text, mut passed) = (piece.text, 0);
                is_examined &= piece.findings.iter().all(|it| it.basis != Basis::Unread);
                piece.findings.retain(|finding| self.is_to_rotate(text, finding));
                resolve(piece.findings, |_| ());
                for finding in piece.findings.iter().map(Some).chain([None]) {
                    let gap = &text[passed..finding.map_or(text.len(), |it| it.start)];
                    offset += encoding.width(gap);
                    is_in_key = is_in_key && memchr::memmem::find(gap, KEY_FENCE).is_none();
                    let Some(finding) = finding else { break };
                    let (range, detector) = (finding.range(), self.detector(finding));
                    let is_key = finding.detector == DetectorId::PRIVATE_KEY;
                    let is_next_line = is_in_key && is_key;
                    each(&Hit { offset, text, range, detector, is_next_line, finding })?;
                    offset += encoding.width(&text[finding.range()]);
                    (passed, is_in_key) = (finding.end, is_key);
                }
            }
            if !has_more {
                return read.and(Ok(is_examined));
            }
        }
    }

    /// Clients tie a conversation together by UUIDs and signatures, which open nothing. What a
    /// sidecar would mask only to be safe must not be overwritten for good.
    fn is_to_rotate(&self, text: &[u8], finding: &Finding) -> bool {
        let detector = &self.scanner.detectors()[finding.detector.index()];
        let is_session =
            || finding.detector == DetectorId::SESSION_ID && is_uuid(&text[finding.range()]);
        let is_signature =
            |name: Range<usize>| text[name].to_ascii_lowercase().ends_with(b"signature");
        detector.group == Group::Credentials
            && !matches!(finding.basis, Basis::Unread | Basis::Handle)
            && !is_session()
            && !finding.name().is_some_and(is_signature)
    }

    /// The credential of the ledger that this is a copy of.
    fn index_of(&self, finding: &Finding) -> Option<usize> {
        self.known.source(finding)?.parse().ok()
    }

    fn detector(&self, finding: &Finding) -> &str {
        match self.index_of(finding) {
            Some(index) => &self.detectors[index],
            None => &self.scanner.detectors()[finding.detector.index()].id,
        }
    }

    /// The detector that recognises `value` with nothing around it, as it does a vendor's token.
    fn by_shape(&self, value: &[u8]) -> Option<&str> {
        let mut findings = Vec::new();
        self.scanner.scan(value, &[], &mut findings);
        findings
            .iter()
            .find(|it| self.is_to_rotate(value, it))
            .map(|finding| self.detector(finding))
    }

    /// A name is printed, so it must be one, and no secret itself.
    fn harmless(&self, name: &[u8]) -> Option<String> {
        let mut findings = Vec::new();
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-. ".contains(byte);
        let is_name = (1..=NAME_BYTES).contains(&name.len()) && name.iter().all(is_plain);
        self.scanner.scan(name, &[&self.known], &mut findings);
        (is_name && findings.is_empty()).then(|| String::from_utf8_lossy(name).into())
    }
}

fn is_uuid(value: &[u8]) -> bool {
    let groups = value.split(|&byte| byte == b'-');
    groups
        .map(|it| it.iter().all(u8::is_ascii_hexdigit).then_some(it.len()))
        .eq([8, 4, 4, 4, 12].map(Some))
}
