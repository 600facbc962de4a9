//! Where a name starts and ends in a line.

use std::ops::Range;

use super::link::{self, Link};
use crate::judge::name::{Binding, Name};
use crate::judge::names::Names;
use crate::lexicon::languages::starts_accent;
use crate::lexicon::meaning::Kind;
use crate::text::alphabet::{Alphabet, ByteSet, URL64};
use crate::text::bytes::is_blank;
use crate::text::cursor::Line;
use crate::text::quote::{Literal, is_quote};

/// How far a name is followed each way from its anchor.
pub(super) const REACH: usize = 64;

/// A name in a line, and the verdict on it.
#[derive(Clone)]
pub(super) struct Key {
    pub(super) range: Range<usize>,
    pub(super) name: Name,
}

pub(super) fn is_name(byte: u8) -> bool {
    const NAME: Alphabet = &URL64.and(".");
    NAME.has(byte)
}

impl Key {
    pub(super) fn new(names: &Names, line: Line<'_>, range: Range<usize>) -> Self {
        Self { name: names.judge(line.get(range.clone())), range }
    }

    /// The key that starts at `at`, in quotes or not, and the link to its value.
    pub(super) fn at(names: &Names, line: Line<'_>, at: usize) -> Option<(Self, Link)> {
        Self::given_literal(names, line, at, Literal::at(line, at).as_ref())
    }

    /// The key at `at` and its link, for a caller that has already looked for a `literal` there.
    #[inline]
    pub(super) fn given_literal(
        names: &Names,
        line: Line<'_>,
        at: usize,
        literal: Option<&Literal>,
    ) -> Option<(Self, Link)> {
        let range = match literal {
            Some(literal) => {
                Some(literal.contents.clone()).filter(|it| !it.is_empty() && literal.is_closed())?
            }
            None => {
                // Ruby's symbols and fields, and PHP's variables.
                let start = at + usize::from(b":@$".contains(&line.byte(at)));
                let end =
                    line.up_to(at + 2 * REACH).run(start, |byte| is_name(byte) || !byte.is_ascii());
                Some(start..end).filter(|it| !it.is_empty() && !line[start].is_ascii_digit())?
            }
        };
        let link = link::assignment(line, range.end)?;
        Some((Self::new(names, line, range).placed(line, link), link))
    }

    /// The key whose value is, or ends in, the word at `word`: the `name` of `name: "API_KEY"`.
    pub(super) fn of_value(names: &Names, line: Line<'_>, word: usize) -> Option<(Self, Link)> {
        let near = line.from(word.saturating_sub(2 * REACH));
        let value = near.run_back(word, |byte| is_name(byte) || b"/#".contains(&byte));
        let operator = near.run_back(value, |byte| is_blank(byte) || is_quote(byte));
        let [.., b':' | b'=' | b'>'] = near.before(operator) else { return None };
        let end = near.run_back(operator, |byte| b":=> \"'".contains(&byte));
        let range = Some(near.run_back(end, is_name)..end).filter(|it| !it.is_empty())?;
        Some((Self::new(names, line, range), link::assignment(line, end)?))
    }

    /// The same key, with what its place in the line says about it.
    pub(super) fn placed(self, line: Line<'_>, link: Link) -> Self {
        let kind = match self.name.kind {
            Kind::Query | Kind::Key if self.is_in_query(line, link) => Kind::VagueSecret,
            Kind::Password | Kind::Pass | Kind::Secret | Kind::Token
                if self.is_heading(line, link) =>
            {
                Kind::VagueSecret
            }
            kind => kind,
        };
        Self { name: self.name.with_kind(kind), ..self }
    }

    pub(super) fn is_in_query(&self, line: Line<'_>, link: Link) -> bool {
        matches!(line.before(self.range.start), [.., b'?' | b'&' | b'#'])
            && link.bare == Some(Binding::AfterEquals)
    }

    /// Whether it only heads a message, as a path, a logger's name or a test's result does.
    fn is_heading(&self, line: Line<'_>, link: Link) -> bool {
        let is_path = match line.before(self.range.start) {
            // A Windows option.
            [b'/'] | [.., b' ', b'/'] => link.at > self.range.end + 1,
            before => before.ends_with(b"/"),
        };
        let is_logger = matches!(
            line.get(self.range.clone()),
            b"PASS" | b"auth" | b"Auth" | b"AUTH" | b"oauth"
        );
        link.bare == Some(Binding::AfterColon)
            && !b"\"'{[(".contains(&line.byte(link.at))
            && link.at < line.end()
            && (is_path || is_logger)
    }

    /// What divides the pairs of the query, the connection string or the list that it stands in.
    pub(super) fn separator(&self, line: Line<'_>, link: Link) -> Option<u8> {
        match (line.before(self.range.start), line.after(self.range.end)) {
            _ if self.is_in_query(line, link) => Some(b'&'),
            ([.., b';'] | [.., b';', b' '], _) => Some(b';'),
            (_, [b',', ..]) => Some(b','),
            _ => None,
        }
    }

    /// Whether only an indent, or the dash of a list, stands before it.
    pub(super) fn starts_line(&self, line: Line<'_>) -> bool {
        line.run_back(self.range.start, |byte| is_blank(byte) || byte == b'-') == line.start
    }
}

/// The word that holds `line[at]`. Letters with accents belong to it.
pub(super) fn word_around(line: Line<'_>, at: usize) -> Range<usize> {
    let near = line.from(at.saturating_sub(REACH)).up_to(at + REACH);
    let mut start = near.run_back(at, is_name);
    while let [.., first, 0x80..=0xbf] = *near.before(start)
        && starts_accent(first)
    {
        start = near.run_back(start - 2, is_name);
    }
    let end = accented_end(near, at, is_name);
    // Dots may lead from a name to its value.
    start
        ..line
            .get(at..end)
            .array_windows()
            .position(|pair| pair == b"..")
            .map_or(end, |dots| at + dots)
}

/// The end of a run of accepted bytes and of letters with accents.
pub(super) fn accented_end(line: Line<'_>, from: usize, accept: impl Fn(u8) -> bool) -> usize {
    let mut end = line.run(from, &accept);
    while let [first, 0x80..=0xbf, ..] = *line.after(end)
        && starts_accent(first)
    {
        end = line.run(end + 2, &accept);
    }
    end
}

/// The whole of the quoted key that `word` is a part of, as in `"old password (db)": …`.
pub(super) fn quoted_around(line: Line<'_>, word: &Range<usize>) -> Option<Range<usize>> {
    let near = line.from(word.start.saturating_sub(REACH)).up_to(word.end + REACH);
    const INSIDE: Alphabet = &ByteSet::except("\"'`=:,{}\\");
    let is_inside = |byte: u8| INSIDE.has(byte);
    let end = near.run(word.end, is_inside);
    let [mark @ (b'"' | b'\''), b':', ..] = *line.after(end) else { return None };
    let start = near.run_back(word.start, is_inside);
    let lead = near.before(start).strip_suffix(&[mark])?;
    matches!(lead, [] | [.., b' ' | b'{' | b',']).then_some(start..end)
}
