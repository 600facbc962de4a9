//! Sign-in links must open, so the parameters of their flow stay.

use std::ops::Range;

use crate::finding::{Basis, Finding};
use crate::lexicon::keys::{SIGN_IN_PARAMETERS, SIGN_IN_PATHS};
use crate::lexicon::network::REQUEST_METHODS;
use crate::registry::DetectorId;
use crate::text::cursor::Line;

/// Drops the findings from index `first` on that lie in such a parameter, or are the link's host.
pub(super) fn keep_flow_parameters(line: Line<'_>, out: &mut Vec<Finding>, first: usize) {
    let (mut kept, mut from) = (Vec::new(), line.start);
    // A link with no parameters needs nothing.
    let Some(query) = memchr::memrchr(b'?', line.bytes()) else { return };
    while out.len() > first
        && let Some(slashes) = line.up_to(line.start + query).find(from, b"://")
    {
        from = line.run(slashes, |byte| byte > b' ' && !b"\"'<>`".contains(&byte));
        let before = line.before(slashes);
        let lead = before.strip_suffix(b"https").or(before.strip_suffix(b"http"));
        // After a method it is a request that was made, and no link to open.
        if lead.is_some_and(|lead| !ends_with_method(lead)) {
            needed_parts(line.up_to(from), slashes + 3, &mut kept);
        }
    }
    if kept.is_empty() {
        return;
    }
    Finding::retain(out, first, |found| {
        let part = kept.get(kept.partition_point(|part| part.end < found.end));
        let is_sure = matches!(found.basis, Basis::Known | Basis::Pattern | Basis::Unread)
            || found.detector == DetectorId::URL_PASSWORD;
        is_sure || part.is_none_or(|part| part.start > found.start)
    });
}

fn ends_with_method(text: &[u8]) -> bool {
    REQUEST_METHODS.iter().any(|method| text.ends_with(method.as_bytes()))
}

/// Appends what the link that ends `line` needs, if it is a sign-in link. Its host starts at `host`.
fn needed_parts(line: Line<'_>, host: usize, kept: &mut Vec<Range<usize>>) {
    let query = line.run(host, |byte| byte != b'?');
    let path = line.up_to(query).run(host, |byte| byte != b'/');
    let mut words = line
        .get(path..query)
        .rsplit(|byte| !byte.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let is_sign_in = match words.next() {
        Some(b"in") => words.next() == Some(b"sign"),
        last => last.is_some_and(|word| SIGN_IN_PATHS.has(word)),
    };
    let (first, mut at) = (kept.len(), query + 1);
    while is_sign_in && at < line.end() {
        let end = line.run(at, |byte| byte != b'&');
        let equals = line.up_to(end).run(at, |byte| byte != b'=');
        let name = line.get(at..equals);
        kept.extend(
            SIGN_IN_PARAMETERS
                .has(name.strip_prefix(b"amp;").unwrap_or(name))
                .then_some(equals..end),
        );
        at = end + 1;
    }
    if kept.len() > first && !line.get(host..path).contains(&b'@') {
        kept.insert(first, host..path);
    }
}
