//! A name in a line, and whatever it leads to: a value, a bracket, an indent, a column.

use std::ops::Range;

use super::key::{self, Key, REACH};
use super::link::{self, Link};
use super::markup::{self, Content};
use super::next_line::{self, Expected};
use super::reader::Reader;
use super::value::{self, Scalar, Value};
use super::{
    aligned, binary, brackets, indent, margin, playwright, prose, rows, section, table, traceback,
};
use crate::judge::name::{Binding, Name};
use crate::judge::record::Record;
use crate::lexicon::languages::may_end_in_name;
use crate::lexicon::meaning::{Kind, Role};
use crate::registry::DetectorId;
use crate::text::cursor::Line;
use crate::text::markers::MASK_OPENING;
use crate::text::quote::{Literal, is_quote};
use crate::text::texture::Texture;

/// The most words by which a name goes on past a space, each way.
const MORE_WORDS: usize = 2;

/// Longer than the `line1` of `address line1`.
const VALUE_BYTES: usize = 6;

/// What a byte of an SQL statement counts as, since each of its words is looked up.
const STATEMENT_COST: usize = 2;

/// Reads from the name that holds `line[at]`, and returns where the next name may start.
pub(crate) fn read(reader: &mut Reader<'_>, line: Line<'_>, at: usize) -> usize {
    let word = key::word_around(line, at);
    let lead = line.before(word.start);
    // Only after a space may other words make a longer name of a key.
    if lead.ends_with(MASK_OPENING.as_bytes()) || reader.has_judged(&word) && !lead.ends_with(b" ")
    {
        return word.end;
    }
    // Many words only hold a literal, as `tokenizer` does. One of those counts for nothing, unless
    // it is the start of a longer name or a quoted value.
    let next = line.byte(word.end);
    if !matches!(next, b' ' | b'[')
        && !is_quote(next)
        && reader.names.judge(line.get(word.clone())).is_idle()
    {
        return word.end;
    }
    read_named(reader, line, word)
}

/// Reads the pair whose operator is at `at`, if its name is in another script or `is_any`.
#[inline]
pub(crate) fn read_before(
    reader: &mut Reader<'_>,
    line: Line<'_>,
    at: usize,
    is_any: bool,
) -> usize {
    let near = line.from(at.saturating_sub(REACH));
    let end = near.run_back(at, |byte| byte == b' ' || is_quote(byte));
    if !is_any && !may_end_in_name(near.before(end)) {
        return at;
    }
    let start = near
        .run_back(end, |byte| key::is_name(byte) || !byte.is_ascii() || byte == b' ' && !is_any);
    if start == end { at } else { read_named(reader, line, start..end) }
}

fn read_named(reader: &mut Reader<'_>, line: Line<'_>, word: Range<usize>) -> usize {
    if let Some(at) = link::after_label(line, &word) {
        read_next_item(reader, line, &word, at);
    }
    // What starts in a string of JSON ends with it. A name at its end may be that of another value.
    let string = reader.strings.around(line, word.start).filter(|string| word.end < string.end);
    if string.is_some() {
        read_label(reader, line, &word);
    }
    let line = string.map_or(line, |string| line.from(string.start).up_to(string.end));
    let (line, first) = (line.up_to(margin::words_end(line).max(word.end)), reader.out.len());
    let quoted = key::quoted_around(line, &word);
    if let Some(key) = quoted.as_ref().filter(|key| word.end < key.end) {
        // A key is text too, and may hold a value of this name. Other names may follow in it.
        read_value(reader, line.up_to(key.end), &word);
        read_value(reader, line, key);
        return word.end;
    }
    let word = quoted.unwrap_or(word);
    read_value(reader, line, &word);
    // Names deep inside the value need no reading. One near its end may have its own value beyond.
    let value = reader
        .out
        .get(first)
        .filter(|found| !found.is_structure && found.name() == Some(word.clone()));
    let is_header = value.is_some_and(|found| found.detector == DetectorId::COOKIE);
    let value = if is_header {
        reader.out[first..].iter().take_while(|it| it.detector == DetectorId::COOKIE).last()
    } else {
        value
    };
    value
        .filter(|found| !reader.is_claimed(word.start) && found.end <= line.end())
        .map_or(0, |found| found.end.saturating_sub(REACH))
        .max(word.end)
}

/// Judges the item at `at` by the name at `word`, which labels it.
fn read_next_item(reader: &mut Reader<'_>, line: Line<'_>, word: &Range<usize>, at: usize) {
    let Some(name) = qualified(reader, line, word.clone()).name.neighbour() else { return };
    if line.ends_at(at) {
        next_line::read(reader, line, name, Expected::String(Binding::Delimited));
    } else if let Some(link) = link::item(line, at, Binding::Delimited)
        && let Value::Scalar(scalar) = value::at(reader.names, line, name, link, None)
    {
        scalar.judge(reader, name, None);
    }
}

fn read_value(reader: &mut Reader<'_>, line: Line<'_>, word: &Range<usize>) {
    match assigned(reader, line, word) {
        Some((key, _)) if is_judged(reader, line, &key) => {}
        Some((key, link)) => member(reader, line, &key.placed(line, link), link),
        None => unassigned(reader, line, word),
    }
}

/// Whether the reader of the record around `key` has left nothing to add. A credential's value is
/// read again, since it may end elsewhere when it is taken alone.
fn is_judged(reader: &Reader<'_>, line: Line<'_>, key: &Key) -> bool {
    reader.has_judged(&key.range) && key.name == reader.names.judge(line.get(key.range.clone()))
}

/// The name around `word` and the link to its value, if an operator follows it or the next words.
fn assigned(reader: &Reader<'_>, line: Line<'_>, word: &Range<usize>) -> Option<(Key, Link)> {
    if let Some(link) = link::assignment(line, word.end) {
        return Some((qualified(reader, line, word.clone()), link));
    }
    // A form's `address[city]=`.
    if line.byte(word.end) == b'[' && line.byte(word.end + 1).is_ascii_alphabetic() {
        let inner = word.end + 1..line.up_to(word.end + REACH).run(word.end + 1, key::is_name);
        let link = link::assignment(line, inner.end)?;
        let name =
            reader.names.judge(line.get(word.clone())).member(reader.names.judge(line.get(inner)));
        return Some((Key { range: word.clone(), name }, link));
    }
    // An option's name is one word, and the next is its value.
    let more_words = if line[word.start] == b'-' { 0 } else { MORE_WORDS };
    let mut end = word.end;
    for _ in 0..more_words {
        let [b' ', b'a'..=b'z' | b'A'..=b'Z' | b'1'..=b'9', ..] = line.after(end) else { break };
        let start = end + 1;
        end =
            key::accented_end(line.up_to(end + REACH), start, |byte| byte.is_ascii_alphanumeric());
        // A word as long as a password, with digits or in no language, is a value.
        if end - start >= VALUE_BYTES && Texture::of(line.get(start..end)).is_mixed() {
            break;
        }
        let spoken = match (line.before(end), line.after(end)) {
            (_, [b' ', b'"' | b'\'', ..] | [b' ', b'b', b'\'', ..]) => {
                Some(Link::quoted(Binding::Delimited, end + 1))
            }
            ([.., b'B', b'Y'], [b' ', ..]) => Some(Link::bare(Binding::Adjacent, end + 1)),
            _ => None,
        };
        if let Some(link) = link::assignment(line, end).or(spoken)
            && let Some(kind) = reader.names.exact_kind(line.get(word.start..end))
        {
            return Some((Key { range: word.start..end, name: Name::of(kind) }, link));
        }
    }
    None
}

/// The key at `word`, which the words before it may qualify: "API key", "date of birth".
fn qualified(reader: &Reader<'_>, line: Line<'_>, word: Range<usize>) -> Key {
    let (mut key, mut start) = (Key::new(reader.names, line, word.clone()), word.start);
    for _ in 0..MORE_WORDS {
        if let [.., b'a'..=b'z' | b'A'..=b'Z', b' '] = line.before(start)
            && !key.name.is_option
        {
            start = line
                .from(start.saturating_sub(REACH))
                .run_back(start - 1, |byte| byte.is_ascii_alphabetic() || byte == b'-');
        }
    }
    if start < word.start
        && let Some(kind) = reader.names.exact_kind(line.get(start..word.end))
        && !matches!(kind, Kind::Key | Kind::Token | Kind::Pass)
    {
        key.name.kind = kind;
    }
    key
}

/// Reads the value of a key, and its record if that may matter.
fn member(reader: &mut Reader<'_>, line: Line<'_>, key: &Key, link: Link) {
    let name = key.name;
    let may_be_payload = reader.large.is_some_and(|large| name.payload_from(true, large).is_some());
    if !name.is_sensitive() && !may_be_payload && name.role == Role::None {
        return;
    }
    let is_new = !reader.is_claimed(key.range.start);
    if indent::is_below(line, link).is_some() {
        if is_quote(line.byte(key.range.end))
            || line.before(link.at).trim_ascii_end().ends_with(b"=")
        {
            next_line::read(reader, line, name, Expected::String(Binding::Delimited));
        } else if is_new && (name.is_sensitive() || name.role == Role::Data) {
            indent::read(reader, line, key, link);
        }
        return;
    }
    match value::of_key(reader.names, line, key, name, link) {
        Value::Scalar(scalar) => {
            judge(reader, line, key, link, &scalar);
            let text = line.get(scalar.range.clone());
            line.charge(if name.role == Role::Statement { STATEMENT_COST * text.len() } else { 0 });
            let is_number = scalar.literal.is_none() && text.len() < 4;
            if is_new
                && (Record::depends_on_siblings(name, Some(text)) && !is_number
                    || Record::default().note(reader.names, name, text))
            {
                record(reader, line, key, link);
            }
        }
        Value::Group(_)
            if is_new
                && (name.is_sensitive()
                    || may_be_payload
                    || Record::depends_on_siblings(name, None)
                    || Record::takes_items(name)) =>
        {
            brackets::read(reader, line, key, link);
        }
        Value::Group(_) | Value::Nothing(_) => {}
    }
}

fn judge(reader: &mut Reader<'_>, line: Line<'_>, key: &Key, link: Link, scalar: &Scalar) {
    let first = reader.out.len();
    // A parser compares its tokens with words, and a sentence quotes them.
    let name = match (key.name.kind, link.quoted) {
        (Kind::Password, _) | (_, Binding::Delimited | Binding::AfterEquals) => key.name,
        _ => key.name.bound(Binding::Adjacent),
    };
    scalar.judge(reader, name, Some(key.range.clone()));
    if key.is_in_query(line, link) {
        let secrets = reader.out[first..].iter_mut().filter(|it| it.detector == DetectorId::SECRET);
        secrets.for_each(|found| found.detector = DetectorId::URL_SECRET);
    }
    let Some(literal) =
        scalar.literal.as_ref().filter(|_| reader.out.len() > first && name.is_credential())
    else {
        return;
    };
    // A plan shows the old value and the new.
    if line.has(literal.end, b" -> ")
        && let Some(new) = Literal::at(line, literal.end + 4)
    {
        reader.judge_string(name, new.contents);
    } else if let Some(expected) =
        next_line::after_string(line, literal).filter(|_| link.quoted == Binding::Delimited)
    {
        next_line::read(reader, line, name, expected);
    }
}

/// Reads the record that `key` is a member of.
fn record(reader: &mut Reader<'_>, line: Line<'_>, key: &Key, link: Link) {
    let is_yaml =
        key.starts_line(line) && line.byte(key.range.end) == b':' && !line.bytes().ends_with(b",");
    if is_yaml {
        indent::read(reader, line, key, link)
    } else {
        brackets::read(reader, line, key, link)
    }
}

/// Reads the record in which the name at `word` is a value, as in `label: "Password"`.
#[inline]
fn read_label(reader: &mut Reader<'_>, line: Line<'_>, word: &Range<usize>) {
    if let Some((key, link)) = Key::of_value(reader.names, line, word.start)
        && key.name.role != Role::None
        && !key.name.is_sensitive()
    {
        member(reader, line, &key, link);
    }
}

/// Reads from a name that no operator follows.
fn unassigned(reader: &mut Reader<'_>, line: Line<'_>, word: &Range<usize>) {
    read_label(reader, line, word);
    // The forms that start at a name with no value beside it. Each looks at the line for itself.
    table::read(reader, line, word);
    aligned::read(reader, line);
    rows::read(reader, line, word);
    binary::read(reader, line, word);
    playwright::read(reader, line, word);
    section::read(reader, line, word);
    traceback::read(reader, line, word);
    let (end, is_quoted) = (link::after_closers(line, word.end), is_quote(line.byte(word.end)));
    let key = |reader: &Reader<'_>| {
        let mut key = qualified(reader, line, word.clone());
        // An item of a list heads no message, so an unknown word in it raises no doubt.
        key.name.is_exact |= is_quoted && line.byte(end) == b',';
        Some(key).filter(|key| key.name.is_sensitive() && key.name.role != Role::Subject)
    };
    let expected = match (markup::content(line, word), line.after(end)) {
        (Some(Content::At(at)), _) => {
            let is_below = key(reader).is_some_and(|key| markup::judge(reader, line, key.name, at));
            is_below.then_some(Expected::Element)
        }
        (Some(Content::Below), _) => Some(Expected::Property),
        (_, []) if line.before(word.start).ends_with(b" name=\"") => Some(Expected::Part),
        (_, []) if line.before(word.start).ends_with(b") \"") => Some(Expected::Numbered),
        (_, [] | b" \\") if !is_quoted && !line.before(word.start).ends_with(b"/") => {
            Some(Expected::Indented)
        }
        (_, b",") if is_quoted => Some(Expected::String(if line[word.start] == b'-' {
            Binding::AfterEquals
        } else {
            Binding::Adjacent
        })),
        _ => {
            // A listing follows a path with a digest.
            let spoken =
                || prose::link(line, end).filter(|_| !line.before(word.start).ends_with(b"/"));
            if let Some(link) = link::punctuation(line, word).or_else(spoken)
                && let Some(key) = key(reader)
            {
                match value::at(reader.names, line, key.name, link, key.separator(line, link)) {
                    Value::Scalar(scalar) => judge(reader, line, &key, link, &scalar),
                    Value::Group(_) => brackets::read_line(
                        reader,
                        line.up_to(link.at + 4 * REACH),
                        Name::PLAIN,
                        Some(&key),
                        link,
                    ),
                    Value::Nothing(_) => {}
                }
            }
            None
        }
    };
    if let Some(expected) = expected
        && let Some(key) = key(reader)
    {
        next_line::read(reader, line, key.name, expected);
    }
}
