//! The arguments of an XML-RPC call that logs in.

use std::ops::Range;

use super::reader::{Form, Reader, Syntax};
use crate::judge::name::Name;
use crate::lexicon::meaning::Kind;
use crate::text::cursor::Line;

pub(super) const SYNTAX: Syntax =
    Syntax { literals: &["<methodName>authenticate<", "<methodName>login<"], read: remote_call };

/// The strings of a call to a method that logs in.
#[derive(Clone)]
struct RemoteCall;

fn remote_call(reader: &mut Reader<'_>, line: Line<'_>, method: Range<usize>) {
    if !reader.is_open_after::<RemoteCall>(line) && RemoteCall.read(reader, line.from(method.end)) {
        reader.continue_on_next_lines(RemoteCall, line);
    }
}

impl Form for RemoteCall {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        const START: &[u8] = b"<string>";
        let end = line.find(line.start, b"</methodCall>");
        let (line, mut at) = (line.up_to(end.unwrap_or(line.end())), line.start);
        while let Some(tag) = line.find(at, START) {
            at = line.run(tag + START.len(), |byte| byte != b'<');
            reader.judge(Name::of(Kind::InsideSecret), tag + START.len()..at);
        }
        end.is_none() && line.bytes().trim_ascii_end().ends_with(b">")
    }
}
