//! Logins in the traces of FTP, POP, IMAP, SMTP, Redis and HTTP.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::reader::{Form, Reader, Syntax};
use crate::finding::Finding;
use crate::judge::headers::basic_credentials;
use crate::judge::name::{Binding, Name};
use crate::lexicon::dictionary::VOCABULARY;
use crate::lexicon::meaning::Kind;
use crate::registry::DetectorId;
use crate::text::alphabet::BASE64;
use crate::text::bytes::{is_blank, is_word};
use crate::text::cursor::Line;
use crate::text::quote::{Literal, is_quote};

pub(super) const LOGINS: Syntax =
    Syntax { literals: &["PASS ", "LOGIN ", "AUTH ", "AUTH\"", "AUTH\r"], read: login };

/// `Password:` in base64, with which an SMTP server asks for it.
pub(super) const CHALLENGES: Syntax = Syntax {
    literals: &["UGFzc3dvcmQ6"],
    read: |reader, line, _| reader.continue_on_next_lines(Answer, line),
};

pub(super) const BASIC: Syntax = Syntax { literals: &["Basic "], read: basic };

const PASSWORD: Name = Name::of(Kind::Password);

/// More than any of these verbs takes.
const MOST_ARGUMENTS: usize = 4;

fn login(reader: &mut Reader<'_>, line: Line<'_>, literal: Range<usize>) {
    let verb = line.get(literal.start..line.run(literal.start, |byte| byte.is_ascii_alphabetic()));
    let end = literal.start + verb.len();
    if line.bytes().eq_ignore_ascii_case(b"AUTH") {
        return reader.continue_on_next_lines(BulkStrings { is_next: false, left: 2 }, line);
    }
    let is_quoted = line.byte(end) == b'"';
    if !is_quoted && verb.iter().any(u8::is_ascii_lowercase) {
        return;
    }
    // A test runner's `PASS` has no sign of a direction before it, and a sentence's `LOGIN` no tag.
    let lead = line.before(line.run_back(literal.start, is_blank));
    let is_sent =
        matches!(lead, [.., b'>' | b'\'' | b'"'] | [.., b'C', b':']) || lead.ends_with(b"send:");
    let tag = &lead[line.run_back(line.start + lead.len(), is_word) - line.start..];
    let is_tagged = tag.len() < 8
        && tag.iter().any(u8::is_ascii_digit)
        && tag.iter().any(u8::is_ascii_alphabetic);
    let mark = lead.last().copied().filter(|&mark| is_quote(mark) && !is_quoted);
    let line =
        mark.map_or(line, |mark| line.up_to(Literal::closed_by(line, end, mark, 1).contents.end));
    let arguments = arguments(line, end + usize::from(is_quoted));
    let is_mechanism = |word: &Range<usize>| {
        matches!(line.get(word.clone()), b"PLAIN" | b"LOGIN" | b"XOAUTH2" | b"OAUTHBEARER")
    };
    let binding = if is_sent { Binding::AfterEquals } else { Binding::Adjacent };
    match (verb[0] | 0x20, &arguments[..]) {
        (b'p', [first, .., last] | [first @ last])
            if is_sent || arguments.len() == 1 && lead.is_empty() =>
        {
            // A test runner follows its `PASS` with a file or a test's name.
            let word = line.get(first.clone());
            let is_path = word.contains(&b'/') || word.starts_with(b".");
            let is_test = word.contains(&b'.') || line.has(first.start, b"Test");
            if !is_path && (!is_test || is_sent && arguments.len() == 1) {
                reader.judge(PASSWORD.bound(binding), first.start..last.end);
            }
        }
        (b'l', [_, password]) if is_tagged => reader.judge_string(PASSWORD, password.clone()),
        (b'a', [mechanism, credentials]) if is_mechanism(mechanism) => {
            reader.judge(PASSWORD.bound(Binding::Adjacent), credentials.clone());
        }
        (b'a', [password] | [_, password])
            if !VOCABULARY.has_all(line.get(password.clone()))
                && !is_mechanism(password)
                && !is_mechanism(&arguments[0]) =>
        {
            let is_name = !line.get(password.clone()).iter().any(u8::is_ascii_lowercase)
                && line.get(password.clone()).contains(&b'-');
            if !is_name {
                reader.judge_string(
                    PASSWORD.bound(if is_quoted { Binding::AfterEquals } else { binding }),
                    password.clone(),
                );
            }
        }
        _ => {}
    }
}

/// The words and strings from `at` to the end of the line, or none if they are too many.
fn arguments(line: Line<'_>, mut at: usize) -> Vec<Range<usize>> {
    let mut arguments = Vec::new();
    while arguments.len() <= MOST_ARGUMENTS {
        let start = line.blanks(at);
        // A repr's closing quote may follow the last.
        if start == at || start == line.end() {
            return arguments;
        }
        let literal = Literal::at(line, start);
        at = literal
            .as_ref()
            .map_or_else(|| line.run(start, |byte| byte > b' '), |literal| literal.end);
        arguments.push(literal.map_or(start..at, |literal| literal.contents));
    }
    Vec::new()
}

/// The arguments of Redis's `AUTH` on the wire, each after a line with its length.
#[derive(Clone)]
struct BulkStrings {
    is_next: bool,
    left: u8,
}

impl Form for BulkStrings {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        if std::mem::take(&mut self.is_next) {
            reader.judge(PASSWORD, line.start..line.end());
            self.left -= 1;
            return self.left > 0;
        }
        self.is_next = matches!(line.bytes(), [b'$', b'0'..=b'9', ..]);
        self.is_next
    }
}

/// The client's answer to a challenge: the last word of the next line, in base64.
#[derive(Clone)]
struct Answer;

impl Form for Answer {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        let end = line
            .find(line.start, br"\r")
            .unwrap_or(line.run_back(line.end(), |byte| !BASE64.has(byte)));
        let word = line.run_back(end, |byte| BASE64.has(byte))..end;
        let plain = STANDARD.decode(line.get(word.clone())).unwrap_or_default();
        let is_challenge = plain == b"Password:";
        if !is_challenge && !plain.is_empty() && str::from_utf8(&plain).is_ok() {
            reader.judge(PASSWORD, word);
        }
        is_challenge
    }
}

fn basic(reader: &mut Reader<'_>, line: Line<'_>, scheme: Range<usize>) {
    let value = scheme.end..line.run(scheme.end, |byte| BASE64.has(byte));
    if basic_credentials(line.get(value.clone())).is_some() {
        reader.out.push(Finding::shape(value, DetectorId::AUTHORIZATION));
    }
}
