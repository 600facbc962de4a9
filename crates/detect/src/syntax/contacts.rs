//! People in the formats of address books and calendars: vCard and iCalendar.

use std::ops::Range;

use super::reader::{Form, Reader, Syntax};
use crate::judge::name::Name;
use crate::lexicon::keys::VCARD_PROPERTIES;
use crate::lexicon::meaning::{Field, Kind};
use crate::text::bytes::is_word;
use crate::text::cursor::Line;
use crate::text::quote::Literal;

pub(super) const CARDS: Syntax = Syntax {
    literals: &["BEGIN:VCARD"],
    read: |reader, line, _| reader.continue_on_next_lines(Card { is_personal: false }, line),
};

/// The name of an event's organiser or guest. In a certificate's name a comma comes before `CN`.
pub(super) const GUESTS: Syntax = Syntax { literals: &[";CN="], read: guest };

const PERSONAL: Name = Name::of(Kind::Personal(Field::Any));

#[derive(Clone)]
struct Card {
    /// Whether the latest property is, which an indented line continues.
    is_personal: bool,
}

impl Form for Card {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        let mut value = line.blanks(line.start);
        if value == line.start {
            // A group's name may come first: `item1.ADR;TYPE=HOME:…`.
            let end = line.run(line.start, |byte| is_word(byte) || byte == b'.');
            let property = line.get(line.run_back(end, is_word)..end);
            if !b":;".contains(&line.byte(end)) || property.eq_ignore_ascii_case(b"END") {
                return false;
            }
            self.is_personal = VCARD_PROPERTIES.has(property);
            value = line.find(end, b":").map_or(line.end(), |colon| colon + 1);
        }
        if self.is_personal {
            reader.judge(PERSONAL, value..line.end());
        }
        true
    }
}

fn guest(reader: &mut Reader<'_>, line: Line<'_>, lead: Range<usize>) {
    let bare = || lead.end..line.run(lead.end, |byte| !b";:\"".contains(&byte));
    let name = Literal::at(line, lead.end).map_or_else(bare, |literal| literal.contents);
    reader.judge(Name::of(Kind::Personal(Field::Person)), name);
}
