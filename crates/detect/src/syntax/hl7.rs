//! The segments of HL7 version 2 that describe a patient, a relative or a guarantor.

use std::ops::Range;

use super::reader::{Reader, Syntax};
use crate::judge::name::Name;
use crate::lexicon::meaning::{Field, Kind};
use crate::text::bytes::is_word;
use crate::text::cursor::Line;

pub(super) const SYNTAX: Syntax = Syntax { literals: &["PID|", "NK1|", "GT1|"], read };

/// The numbers of the fields with an id, a name, a date of birth, an address or a phone.
fn personal_fields(segment: &[u8]) -> &'static [usize] {
    match segment {
        b"PID" => &[2, 3, 4, 5, 6, 7, 9, 11, 13, 14, 18, 19, 20, 21],
        b"NK1" => &[2, 4, 5, 6, 16],
        b"GT1" => &[2, 3, 4, 5, 6, 7, 8, 12],
        _ => &[],
    }
}

fn read(reader: &mut Reader<'_>, line: Line<'_>, segment: Range<usize>) {
    let personal = personal_fields(line.get(segment.start..segment.end - 1));
    if line.before(segment.start).ends_with(b"|") {
        return;
    }
    // The first field only counts the segments. A table of processes has a heading there.
    let mut end = line.run(segment.end, |byte| byte.is_ascii_digit());
    for number in 2..=personal.last().copied().unwrap_or(0) {
        if line.byte(end) != b'|' {
            return;
        }
        let start = end + 1;
        // Two quotes are an empty value, and one ends the string that holds the message.
        end = if line.has(start, b"\"\"|") {
            start + 2
        } else {
            line.run(start, |byte| byte != b'|' && byte != b'"')
        };
        // The next such segment is read from its own name.
        if !personal_fields(line.get(line.from(start).run_back(end, is_word)..end)).is_empty() {
            return;
        }
        if personal.contains(&number) {
            reader.judge(Name::of(Kind::Personal(Field::Any)), start..end);
        }
    }
}
