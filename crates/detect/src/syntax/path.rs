//! A token in the path of a URL: `/reset/…`, `/api/webhook/…`.

use std::ops::Range;

use super::reader::{Reader, Syntax};
use crate::judge::name::{Binding, Name};
use crate::judge::secret::URL_TOKEN_BYTES;
use crate::lexicon::keys::TOKEN_PATHS;
use crate::lexicon::meaning::Kind;
use crate::text::alphabet::ESCAPED;
use crate::text::bytes::is_word;
use crate::text::cursor::Line;
use crate::text::texture::Texture;

pub(super) const SYNTAX: Syntax = Syntax { literals: TOKEN_PATHS, read };

/// How much of a path may name further routes, before the token.
const ROUTE_BYTES: usize = 64;

fn read(reader: &mut Reader<'_>, line: Line<'_>, segment: Range<usize>) {
    if !line.before(line.run_back(segment.start, is_word)).ends_with(b"/") {
        return;
    }
    // Base64 has slashes of its own, but no words between them.
    let (whole, mut token) =
        (line.run(segment.end, |byte| ESCAPED.has(byte)), segment.end..segment.end);
    for part in line.get(segment.end..whole).split_inclusive(|&byte| byte == b'/') {
        let is_route = part.len() > 4 && Texture::of(part).is_words();
        if is_route && !token.is_empty() || token.start > segment.end + ROUTE_BYTES {
            break;
        }
        token.end += part.len();
        token.start = if is_route { token.end } else { token.start };
    }
    let end = token.end;
    token.end -= usize::from(line.get(token.clone()).ends_with(b"/"));
    if token.len() >= URL_TOKEN_BYTES
        && line.byte(end) != b'.'
        && Texture::of(line.get(token.clone())).is_all_random()
    {
        reader.judge(Name::of(Kind::VagueSecret).bound(Binding::Adjacent), token);
    }
}
