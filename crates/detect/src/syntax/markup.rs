//! The XML element that holds a name's value.

use std::ops::Range;

use super::reader::Reader;
use crate::judge::name::{Binding, Name};
use crate::text::bytes::{is_word, trimmed};
use crate::text::cursor::Line;
use crate::text::quote::is_quote;

/// Enough for an attribute that holds a namespace's URL.
const ATTRIBUTE_BYTES: usize = 192;

/// Where an element's value is.
pub(super) enum Content {
    /// It starts here.
    At(usize),
    /// In an element on the next line.
    Below,
}

/// The content of the element that has this name, has it in an attribute, or follows
/// `<key>name</key>`.
pub(super) fn content(line: Line<'_>, name: &Range<usize>) -> Option<Content> {
    match (line.before(name.start), line.after(name.end)) {
        // SAML's attributes, whose names may be URIs.
        (_, [b'"', b'>' | b' ', ..]) if let Some(content) = saml_value(line, name) => Some(content),
        // A label's text is for people.
        ([lead @ .., b'=', _], [quote, b'>', ..])
            if is_quote(*quote) && !lead.ends_with(b" for") =>
        {
            Some(Content::At(name.end + 2))
        }
        (_, rest @ [b'<', b'/', ..]) => {
            let tag = [&b"</name>"[..], b"</key>"].into_iter().find(|tag| rest.starts_with(tag))?;
            let next = line.blanks(name.end + tag.len());
            if next == line.end() {
                Some(Content::Below)
            } else {
                value_element(line, next).map(Content::At)
            }
        }
        (_, [b'>' | b' ', ..]) => start_tag(line, name).map(Content::At),
        _ => None,
    }
}

/// If the element of a property's value starts at `at`, where its content does.
pub(super) fn value_element(line: Line<'_>, at: usize) -> Option<usize> {
    let tags = [&b"<value><string>"[..], b"<value>", b"<string>"];
    let plain = tags.into_iter().find(|tag| line.after(at).starts_with(tag));
    plain.map(|tag| at + tag.len()).or_else(|| {
        let name = line.run(at + 1, |byte| is_word(byte) || byte == b':');
        let is_value = line.byte(at) == b'<' && line.before(name).ends_with(b"AttributeValue");
        is_value.then(|| end_of_tag(line, name))?
    })
}

/// The `<AttributeValue>` in `<Attribute … Name="…">`, if `line[name]` ends the name of one.
fn saml_value(line: Line<'_>, name: &Range<usize>) -> Option<Content> {
    let value = line
        .from(name.start.saturating_sub(ATTRIBUTE_BYTES))
        .run_back(name.start, |byte| byte != b'"');
    line.before(value).ends_with(b"Name=\"").then_some(())?;
    let tag = line.from(value.saturating_sub(ATTRIBUTE_BYTES)).run_back(value, |byte| byte != b'<');
    line.before(line.run(tag, |byte| byte != b' ')).ends_with(b"Attribute").then_some(())?;
    let next = line.blanks(end_of_tag(line, name.end)?);
    value_element(line, next).or((next == line.end()).then_some(next)).map(Content::At)
}

/// Where the tag ends whose attributes go on from `at`.
fn end_of_tag(line: Line<'_>, at: usize) -> Option<usize> {
    let end = line.up_to(at + ATTRIBUTE_BYTES).run(at, |byte| byte != b'>');
    (line.byte(end) == b'>' && (end == at || is_quote(line[end - 1]))).then_some(end + 1)
}

/// If `line[name]` is that of a start tag, where the element's content starts.
fn start_tag(line: Line<'_>, name: &Range<usize>) -> Option<usize> {
    let has_namespace = line.before(name.start).ends_with(b":");
    let start = if has_namespace { line.run_back(name.start - 1, is_word) } else { name.start };
    line.before(start).ends_with(b"<").then_some(())?;
    end_of_tag(line, name.end)
}

/// Judges the content that starts at `at`. Says whether it is on the next line instead.
pub(super) fn judge(reader: &mut Reader<'_>, line: Line<'_>, name: Name, at: usize) -> bool {
    const DATA: &[u8] = b"<![CDATA[";
    let at = line.blanks(at);
    let (start, closer): (_, &[u8]) =
        if line.has(at, DATA) { (at + DATA.len(), b"]]>") } else { (at, b"<") };
    let end = line.find(start, closer).unwrap_or(line.end());
    // With no end tag, `<token>` is a placeholder in a usage line.
    let is_closed = matches!(line.after(end), [b'<', b'/', ..] | [b']', ..]);
    reader.judge(
        name.bound(if is_closed { Binding::Delimited } else { Binding::InSentence }),
        trimmed(&line, start..end),
    );
    at == line.end()
}
