//! Picks the values to learn out of variables, command lines, files, requests and output.

use crate::finding::{Basis, Finding};
use crate::judge::headers::basic_credentials;
use crate::judge::name::Name;
use crate::judge::names::folded;
use crate::judge::placeholder::{is_location, is_ordinary, is_version_or_date};
use crate::known::store::Origin;
use crate::known::values::KnownValues;
use crate::lexicon::dictionary::VOCABULARY;
use crate::lexicon::keys::SETTINGS_FILES;
use crate::lexicon::meaning::Kind;
use crate::registry::DetectorId;
use crate::scanner::{Scanner, ValueKind};
use crate::search::Search;
use crate::text::arguments::options;
use crate::text::bytes::{is_word, run_end};
use crate::text::texture::Texture;
use crate::view::escaped;

/// A shorter value that only looks random may be an id or a part of one.
const GUESSED_BYTES: usize = 16;

/// A cookie may have parts such as `&user=7`, but with more than these it is a form or a query.
const MOST_PARTS: usize = 16;

/// What a file that a setting names is expected to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Names and values, in any syntax.
    Settings,
    /// Those, or else one bare secret.
    Secret,
}

impl Finding {
    /// Whether it is sure enough, and unlike ordinary text, to be looked for wherever else it stands.
    pub fn is_worth_learning(&self, text: &[u8]) -> bool {
        let value = &text[self.range()];
        self.is_distinctive(value)
            || memchr::memchr(b'\\', value).is_some()
                && self.is_distinctive(&escaped::string(text, self.range()).text)
    }

    fn is_distinctive(&self, value: &[u8]) -> bool {
        let texture = || Texture::of(value);
        match (self.detector, self.basis) {
            (
                _,
                Basis::Known | Basis::FromOutput | Basis::Handle | Basis::Lookalike | Basis::Unread,
            ) => false,
            (DetectorId::PERSON | DetectorId::PERSONAL_FIELD, basis) => basis == Basis::SecretName,
            _ if self.is_structure || !self.is_credential() => false,
            (_, Basis::Shape) => true,
            // A passphrase may be words, but not those of logs.
            (_, Basis::PasswordName) => texture().is_mixed() || !is_ordinary(value),
            (_, Basis::SecretName) => texture().is_mixed() || texture().digits >= 8,
            // A wrong guess must not spread, so a vague name counts only for what is surely no word,
            // version or file name.
            _ => {
                let texture = texture();
                let is_key = texture.is_all_random() && value.len() >= GUESSED_BYTES;
                let is_password = texture.is_mixed() && texture.symbols > 0 && texture.digits > 0;
                (is_key || is_password && self.detector == DetectorId::SECRET)
                    && !is_version_or_date(value)
            }
        }
    }
}

/// Whether a value in output is rather the start of a record, or runs over several of its members.
/// Its common words would then be looked for in all later output.
fn is_misread(text: &[u8], found: &Finding) -> bool {
    let value = &text[found.range()];
    let is_pair = |at: usize| matches!(value[run_end(value, at, is_word)..], [b'=', ..]);
    let spans_members = memchr::memchr_iter(b' ', value).any(|space| match value[..space] {
        [.., b'"' | b'\'', b',' | b':'] => true,
        [.., b','] => is_pair(space + 1),
        _ => false,
    });
    let is_form =
        memchr::memchr_iter(b'&', value).filter(|at| is_pair(at + 1)).count() > MOST_PARTS;
    let is_next_pair = text[..found.start].ends_with(b" ")
        && is_pair(0)
        && VOCABULARY.has(&value[..run_end(value, 0, is_word)]);
    spans_members
        || is_form
        || is_next_pair
        || matches!(value, [b'[' | b'{' | b'(', words @ ..] if is_ordinary(words))
}

impl Scanner {
    /// Learns the value of a finding in `text`, as it stands and with its escapes undone.
    pub fn learn_finding(
        &self,
        known: &mut KnownValues,
        text: &[u8],
        found: &Finding,
        origin: Origin<'_>,
    ) {
        let value = &text[found.range()];
        let mut learn = |value: &[u8]| match found.is_credential() {
            true => known.learn_from(value, origin),
            false => known.learn_person(value, origin),
        };
        learn(value);
        if value.contains(&b'\\') {
            learn(&escaped::string(value, 0..value.len()).text);
        }
        if value.contains(&b'%') || value.contains(&b'+') && !found.is_credential() {
            let spaced: Vec<u8> =
                value.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }).collect();
            [value, &spaced]
                .into_iter()
                .for_each(|value| _ = learn(&escaped::web(value, 0..value.len()).text));
        }
        if let Some(login) = (found.detector == DetectorId::AUTHORIZATION)
            .then(|| basic_credentials(value))
            .flatten()
        {
            let (user, password) = login.split_at(memchr::memchr(b':', &login).unwrap_or(0));
            // An API key may stand in for the user.
            learn(if password.len() > 2 { &password[1..] } else { user });
        }
    }

    /// Learns the values that are about to be masked in `text`, and appends each later place of one.
    /// `findings` are in order. With `needs_rescan`, `seen` has grown since the text was scanned.
    pub fn learn_output(
        &self,
        seen: &mut KnownValues,
        text: &[u8],
        needs_rescan: bool,
        findings: &mut Vec<Finding>,
    ) {
        let (count, version, mut searched) = (findings.len(), seen.version(), 0);
        let mut search_to = |end: usize, seen: &KnownValues, findings: &mut Vec<Finding>| {
            let first = findings.len();
            if needs_rescan || seen.version() != version {
                seen.find(&text[searched..end], findings);
            }
            Finding::shift(&mut findings[first..], searched);
            searched = end;
        };
        for index in 0..count {
            let found = findings[index];
            // A vendor's token gives itself away wherever it stands.
            let is_marked = found.basis == Basis::Shape
                && ![DetectorId::URL_PASSWORD, DetectorId::AUTHORIZATION].contains(&found.detector);
            if !is_marked && found.is_worth_learning(text) && !is_misread(text, &found) {
                search_to(found.end, seen, findings);
                self.learn_finding(seen, text, &found, Origin::Output);
            }
            // A value under a vague name may hold a pair such as `password=…`.
            let value = &text[found.range()];
            if found.basis == Basis::WeakName
                && found.detector == DetectorId::SECRET
                && !found.is_structure
                && value.contains(&b'=')
            {
                search_to(found.end, seen, findings);
                self.learn_value(seen, Name::PLAIN, value, Origin::Output);
            }
        }
        search_to(text.len(), seen, findings);
        self.tidy(text, findings, count);
    }

    /// Learns what the detectors are sure of in a value from a request, under this name.
    pub fn learn_value(
        &self,
        known: &mut KnownValues,
        name: Name,
        value: &[u8],
        origin: Origin<'_>,
    ) {
        let mut found = Vec::new();
        self.scan_value(name, value, ValueKind::String, &Search::default(), &mut found);
        // What is sent as a password is one, though it be made of common words.
        let is_password =
            |found: &Finding| name.kind == Kind::Password && found.basis == Basis::PasswordName;
        for found in
            found.iter().filter(|found| is_password(found) || found.is_worth_learning(value))
        {
            self.learn_finding(known, value, found, origin);
        }
    }

    /// Learns an environment variable if its name is secret-looking, and every credential in its
    /// value, which may be a URL, JSON or a list of headers.
    pub fn learn_variable(&self, known: &mut KnownValues, name: &[u8], value: &[u8]) {
        self.learn_setting(known, self.name(name), value, &String::from_utf8_lossy(name));
    }

    /// Learns the credentials on a command line: the values of secret-looking options, and those
    /// in assignments, headers and URLs.
    pub fn learn_arguments(&self, known: &mut KnownValues, arguments: &[Vec<u8>]) {
        for (name, value) in options(arguments) {
            let source = if name.is_empty() {
                "the command line".into()
            } else {
                String::from_utf8_lossy(name)
            };
            self.learn_setting(known, self.name(name), value, &source);
        }
    }

    /// Learns the credentials in a file's text.
    pub fn learn_file(&self, known: &mut KnownValues, path: &str, kind: FileKind, text: &[u8]) {
        let is_bare = kind == FileKind::Secret && !text.trim_ascii().contains(&b'\n');
        if !self.learn_setting(known, Name::PLAIN, text, path) && is_bare {
            known.learn_from(text, Origin::Setting(path));
        }
    }

    /// What the file holds that a variable or an option with this name and value names, if it names
    /// one that may hold secrets: `--env-file`, `KUBECONFIG`, `DB_PASSWORD_FILE`.
    pub fn named_file(&self, name: &[u8], value: &[u8]) -> Option<FileKind> {
        let whole: Vec<u8> = folded(name).collect();
        let suffix = [&b"file"[..], b"path"].into_iter().find(|suffix| whole.ends_with(suffix));
        let stem = suffix.and_then(|suffix| name.get(..name.len() - suffix.len()));
        let names_secret = match stem {
            Some(stem) => self.name(stem).is_credential(),
            None => is_location(value) && self.name(name).kind == Kind::Secret,
        };
        names_secret
            .then_some(FileKind::Secret)
            .or(SETTINGS_FILES.ends(&whole).then_some(FileKind::Settings))
    }

    /// Says whether `value` held a credential.
    fn learn_setting(
        &self,
        known: &mut KnownValues,
        name: Name,
        value: &[u8],
        source: &str,
    ) -> bool {
        let mut found = Vec::new();
        self.scan_value(Name::PLAIN, value, ValueKind::String, &Search::default(), &mut found);
        // A secret that holds others, such as a service account's JSON, also holds ordinary text.
        let is_document = value.starts_with(b"{") && !found.is_empty();
        if name.is_credential() && !is_document {
            let kind = if name.kind == Kind::Token { Kind::Secret } else { name.kind };
            self.scan_value(
                name.with_kind(kind),
                value,
                ValueKind::String,
                &Search::default(),
                &mut found,
            );
        }
        found.retain(|found| found.is_credential() && !value[found.range()].starts_with(b"-----"));
        for found in &found {
            let source = match found.name() {
                Some(name) => format!("{} in {source}", String::from_utf8_lossy(&value[name])),
                None => source.into(),
            };
            self.learn_finding(known, value, found, Origin::Setting(&source));
        }
        !found.is_empty()
    }
}
