//! What stands where a link leads: a string, a word, a bracket, or source code.

use std::ops::Range;

use super::extent;
use super::key::Key;
use super::link::Link;
use super::reader::Reader;
use crate::finding::Finding;
use crate::judge::headers::after_scheme;
use crate::judge::name::{Binding, Name};
use crate::judge::names::Names;
use crate::judge::placeholder::{is_ordinary, is_placeholder};
use crate::lexicon::dictionary::VOCABULARY;
use crate::lexicon::meaning::{Field, Kind, Role};
use crate::lexicon::prose::{HASHERS, NODE_LABELS};
use crate::text::alphabet::{Alphabet, URL64};
use crate::text::bytes::is_word;
use crate::text::cursor::Line;
use crate::text::markers;
use crate::text::quote::{Literal, is_quote};
use crate::text::texture::Texture;

/// Longer than the name of a type or a function, with its path.
const CALLEE_BYTES: usize = 96;
/// Longer than a type with its parameters.
const IDENTIFIER_BYTES: usize = 160;

/// What Node prints before an object of no class.
const BARE_OBJECT: &str = "[Object: null prototype] ";

const IN_CALLEE: Alphabet = &URL64.and(".:");
/// A variable, or a type with its parameters.
const IN_IDENTIFIER: Alphabet = &IN_CALLEE.and("<>");

pub(super) enum Value {
    Scalar(Scalar),
    /// A list, an object, or a wrapper such as `Some("…")`.
    Group(Group),
    /// Source code or a message, which reaches to this place.
    Nothing(usize),
}

#[derive(Clone)]
pub(super) struct Scalar {
    pub(super) range: Range<usize>,
    pub(super) binding: Binding,
    /// Its quotes, if it has any.
    pub(super) literal: Option<Literal>,
}

#[derive(Clone, Copy)]
pub(super) struct Group {
    pub(super) opener: usize,
    pub(super) callee: Callee,
    pub(super) binding: Binding,
}

/// What stands before a bracket.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Callee {
    None,
    /// `Some(`, `SecretStr(`, `map[`, `crypt(`: it holds the value.
    Type,
    /// `getenv(`, `environ[`: its first string names what to fetch.
    Function,
}

impl Scalar {
    pub(super) fn end(&self) -> usize {
        self.literal.as_ref().map_or(self.range.end, |literal| literal.end)
    }

    /// Reports it if `name` makes it sensitive, or a payload. `key` is where that name stands.
    pub(super) fn judge(&self, reader: &mut Reader<'_>, name: Name, key: Option<Range<usize>>) {
        let (first, range) = (reader.out.len(), self.range.clone());
        let name = name.bound(name.binding.max(self.binding));
        if self.literal.is_none() {
            reader.judge(name, range);
        } else if reader
            .large
            .and_then(|large| name.payload_from(false, large))
            .is_some_and(|least| range.len() >= least)
        {
            reader.out.push(Finding::payload(range.clone()));
            reader.judge_string(name, range);
        } else {
            reader.judge_string(name, range);
        }
        reader.out[first..].iter_mut().for_each(|found| found.set_name(key.clone()));
    }
}

/// The value of `key`, whose name counts as `name`.
pub(super) fn of_key(names: &Names, line: Line<'_>, key: &Key, name: Name, link: Link) -> Value {
    let value = at(names, line, name, link, key.separator(line, link));
    // In YAML and INI a password has the rest of the line, unless that reads as a sentence.
    let is_bare = matches!(value, Value::Scalar(Scalar { literal: None, .. }) | Value::Nothing(_));
    if is_bare
        && name.kind == Kind::Password
        && name.is_exact
        && link.bare == Some(Binding::AfterColon)
        && key.starts_line(line)
    {
        let range = link.at..extent::rest_of_line(line, link.at);
        let text = line.get(range.clone());
        let is_phrase = text.contains(&b' ') && !text.iter().any(|byte| b"=:,;(\"'".contains(byte));
        let first = text.split(|&byte| byte == b' ').next().unwrap_or(text);
        if is_phrase
            && text.is_ascii()
            && !is_placeholder(first)
            && !is_ordinary(text)
            && text.split(|&byte| byte == b' ').count() <= 6
        {
            return Value::Scalar(Scalar { range, binding: Binding::Delimited, literal: None });
        }
    }
    value
}

/// The value that `link` leads to. `separator` is what its list is known to use.
pub(super) fn at(
    names: &Names,
    line: Line<'_>,
    name: Name,
    link: Link,
    separator: Option<u8>,
) -> Value {
    match Literal::at(line, link.at) {
        Some(literal) => quoted(line, literal, link.quoted),
        None => bare(names, line, name, link, separator),
    }
}

/// The value without quotes that `link` leads to.
pub(super) fn bare(
    names: &Names,
    line: Line<'_>,
    name: Name,
    link: Link,
    separator: Option<u8>,
) -> Value {
    let (Some(binding), start) = (link.bare, link.at) else { return Value::Nothing(link.at) };
    if let Some(length) = markers::length(line.after(start)) {
        return Value::Nothing(start + length);
    }
    if line.byte(start) == b'['
        && NODE_LABELS.has(line.get(start + 1..line.run(start + 1, is_word)))
    {
        return Value::Nothing(line.find(start, b"]").map_or(line.end(), |closer| closer + 1));
    }
    let kind = match name.kind {
        kind if name.is_sensitive() && kind != Kind::Descriptive => kind,
        _ if matches!(name.role, Role::Name | Role::DisplayName | Role::Subject) => {
            Kind::Personal(Field::MaybePerson)
        }
        kind => kind,
    };
    if let Some(group) = group(line, name, start, binding, separator) {
        return Value::Group(group);
    }
    if line.has(start, b"<Buffer ") {
        let end = line.run(start, |byte| byte != b'>');
        return Value::Scalar(Scalar {
            range: start + "<Buffer ".len()..end,
            binding: Binding::Delimited,
            literal: None,
        });
    }
    let range = start..extent::of(line, start, kind, separator);
    if range.is_empty()
        || name.is_sensitive() && is_something_else(names, line, name, binding, &range)
    {
        return Value::Nothing(range.end);
    }
    Value::Scalar(Scalar { range, binding, literal: None })
}

/// The value that is the string `literal`, unless its first quote rather closes one.
#[inline]
pub(super) fn quoted(line: Line<'_>, literal: Literal, binding: Binding) -> Value {
    let inside = line.after(literal.contents.start);
    let is_key = literal.is_closed() && line.byte(literal.end) == b':';
    // In `input("Password: ")` and `{"msg":"password:","n":1}` the quote closes a string.
    let is_closing = match inside {
        [] | [b' ', b'+' | b'%' | b'.' | b'<', b' ' | b'<', ..] => true,
        [b')' | b',' | b'}' | b']' | b';', rest @ ..] => {
            let is_last = |byte: &u8| b" \"';,)}]".contains(byte);
            rest.first().is_none_or(is_last)
                && (!literal.is_closed()
                    || is_key
                    || inside.contains(&literal.mark)
                        && line.get(literal.contents.clone()).contains(&literal.mark))
        }
        _ => false,
    };
    // After a key in the same quotes, no string is open.
    let follows_key = || {
        let lead = line.before(literal.contents.start - 1).trim_ascii_end();
        literal.is_closed() && lead.ends_with(&[literal.mark, b':'])
    };
    if is_closing && !follows_key() {
        return Value::Nothing(literal.contents.start);
    }
    Value::Scalar(Scalar { range: literal.contents.clone(), binding, literal: Some(literal) })
}

/// The list, object or call that starts at `start`. A password may hold brackets too.
fn group(
    line: Line<'_>,
    name: Name,
    start: usize,
    binding: Binding,
    separator: Option<u8>,
) -> Option<Group> {
    let prefix = match line.after(start) {
        [b'&', ..] => Some("&"),
        [b'[', b']', ..] => Some("[]"),
        [b'n', b'e', b'w', b' ', ..] => Some("new "),
        rest => Some(BARE_OBJECT).filter(|it| rest.starts_with(it.as_bytes())),
    };
    let prefix = prefix
        .filter(|it| is_word(line.byte(start + it.len())) || line.byte(start + it.len()) == b'{');
    let first = start + prefix.map_or(0, str::len);
    let near = line.up_to(first + CALLEE_BYTES);
    let end = near.run(first, |byte| IN_CALLEE.has(byte));
    // Node gives a size: `Uint8Array(32) [`.
    let size = near.run(end + 1, |byte| byte.is_ascii_digit());
    let opener = match (line.after(end), line.after(size)) {
        ([b'(', ..], [b')', b' ', b'[' | b'{', ..]) => size + 2,
        ([b'(' | b'[' | b'{', ..], _) => end,
        ([b' ', b'{', ..], _) if line.byte(first).is_ascii_uppercase() => end + 1,
        ([b'!', b'(' | b'[', ..], _) => end + 1,
        _ => return None,
    };
    let word = line.get(first..end);
    let is_hashed = HASHERS.has(word) && is_quote(line.byte(opener + 1));
    let callee = match word {
        [] => Callee::None,
        [b'A'..=b'Z', ..] | b"map" | b"dict" => Callee::Type,
        _ if prefix.is_some() || line[opener] == b'{' || is_hashed => Callee::Type,
        _ => Callee::Function,
    };
    let is_value = || {
        let texture = Texture::of(word);
        !is_hashed && (texture.is_random() || texture.digits > 1 && !VOCABULARY.has_all(word))
    };
    let inside = line.after(opener + 1);
    // A map whose keys are numbers: `{0: …}`.
    let is_numbered = line[opener] == b'{' && size > opener + 1 && line.has(size, b": ");
    let is_structure = (opener > end
        || is_numbered
        || inside.first().is_none_or(|&next| next == b' ' || is_quote(next)))
        && !is_value();
    if !is_structure && name.is_credential() {
        let whole = line.get(start..extent::word(line, start, separator.filter(|it| *it != b';')));
        let is_wrapped = matches!(whole.last(), Some(b')' | b']' | b'}'))
            || whole.iter().any(|&byte| is_quote(byte))
            || matches!(
                line.after(start + whole.len()),
                [b',' | b' ', b'!'..=0xff, ..] | [b',', b' ', ..] | [b'"' | b'\'', ..]
            ) && (word.is_empty() || line.byte(start + whole.len()) != b' ')
                && line.up_to(start + 4 * CALLEE_BYTES).run(opener, |byte| !b")]}".contains(&byte))
                    < line.end();
        // ODBC puts braces around a value with punctuation.
        let is_braced = separator == Some(b';') && line[start] == b'{';
        let is_code = !word.first().is_some_and(u8::is_ascii_digit)
            && !Texture::of(word).is_random()
            && (VOCABULARY.has_all(word)
                || callee == Callee::Function && binding > Binding::AfterEquals
                || word.contains(&b'.')
                || prefix.is_some());
        if is_braced || !is_wrapped || !is_code || word.is_empty() && is_placeholder(whole) {
            return None;
        }
    }
    let binding = if callee == Callee::Function || binding > Binding::AfterColon {
        Binding::Adjacent
    } else {
        Binding::Delimited
    };
    Some(Group { opener, callee, binding })
}

/// Whether a value without quotes is rather the next pair, a variable, a type or a message.
fn is_something_else(
    names: &Names,
    line: Line<'_>,
    name: Name,
    binding: Binding,
    value: &Range<usize>,
) -> bool {
    let (whole, rest) = (line.get(value.clone()), line.after(value.end));
    if name.kind == Kind::Cookie && whole.contains(&b'=')
        || after_scheme(name.kind, whole).is_some()
    {
        return false;
    }
    if binding > Binding::AfterEquals && extent::is_next_pair(line, value.start) {
        let end = line.run(value.start, is_word);
        let is_padding = matches!(line.after(end), [b'='] | [b'=', b'=' | ..=b' ', ..]);
        return !is_padding && Texture::of(line.get(value.start..end)).is_words();
    }
    let word = whole.strip_prefix(b"&").or(whole.strip_prefix(b"*")).unwrap_or(whole);
    // Words in another script, with no digit or symbol: a message, as a rule.
    if word.first().is_some_and(|first| !first.is_ascii()) {
        return binding > Binding::AfterEquals
            && name.is_credential()
            && Texture::of(word).is_words();
    }
    let is_identifier = word.len() <= IDENTIFIER_BYTES
        && word.first().is_some_and(|&first| first.is_ascii_alphabetic() || b"_:".contains(&first))
        && IN_IDENTIFIER.spells(word);
    // Only a path such as `config.s3.secret` is spared in spite of a digit.
    let is_dotted = word.contains(&b'.');
    let has_digit = !is_dotted && !word.contains(&b':') && word.iter().any(u8::is_ascii_digit);
    if !is_identifier || has_digit {
        return false;
    }
    let texture = Texture::of(word);
    if texture.is_random() {
        return false;
    }
    // A usage line has `--password FILE`.
    let is_argument = matches!(rest, [b',' | b')', ..]);
    let is_usage = name.is_option
        && VOCABULARY.has_all(word)
        && (!word.iter().any(u8::is_ascii_lowercase)
            || line[value.start - 1] == b' '
            || names.judge(word).kind == name.kind);
    let may_be_password = || {
        name.kind == Kind::Password
            && rest.is_empty()
            && memchr::memchr_iter(b'.', word).count() == 1
            && !VOCABULARY.has_all(word)
            && !names.judge(word).is_credential()
    };
    let is_path = is_dotted
        && (word.starts_with(b"self.")
            || word.starts_with(b"this.")
            || texture.is_words()
                && (is_argument || binding > Binding::AfterEquals)
                && !may_be_password());
    let is_type = word.windows(2).any(|pair| pair == b"::")
        || word.contains(&b'<') && VOCABULARY.has_all(word);
    let is_variable =
        (is_dotted || texture.is_words() && (is_argument || binding > Binding::AfterEquals)) && {
            let other = names.judge(word);
            (other.is_credential() || other.kind == name.kind) && VOCABULARY.has_all(word)
        };
    let next = line.blanks(value.end);
    let goes_on = rest.starts_with(b":")
        || next > value.end
            && (is_word(line.byte(next)) || b"'\"[(/".contains(&line.byte(next)))
            && !matches!(line.after(line.run(next, is_word)), [b'=' | b':', ..]);
    let is_message = binding > Binding::AfterEquals
        && goes_on
        && name.is_credential()
        && texture.is_words()
        && (name.kind != Kind::Password || VOCABULARY.has_all(word));
    is_usage || is_path || is_type || is_variable || is_message
}
