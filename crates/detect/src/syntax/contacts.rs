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

pub(super) const ATTENDEES: Syntax =
    Syntax { literals: &["ATTENDEE;", "ORGANIZER;"], read: attendee };

/// Enough for the parameters that stand before an attendee's name.
const PARAMETER_BYTES: usize = 160;

const PERSONAL: Name = Name::of(Kind::Personal(Field::Any));

#[derive(Clone)]
struct Card {
    /// Whether the latest property is personal. An indented line continues it.
    is_personal: bool,
}

impl Form for Card {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        let mut value = line.blanks(line.start);
        if value == line.start && value < line.end() {
            // A group's name may come first: `item1.ADR;TYPE=HOME:…`.
            let end = line.run(line.start, |byte| is_word(byte) || byte == b'.');
            let property = line.get(line.run_back(end, is_word)..end);
            if !b":;".contains(&line.byte(end)) || property.eq_ignore_ascii_case(b"END") {
                return false;
            }
            self.is_personal = VCARD_PROPERTIES.has(property);
            // An address may also stand in a parameter, in quotes.
            value = line.find_either(end, b':', b'"').map_or(line.end(), |sign| sign + 1);
        }
        if self.is_personal {
            reader.judge(PERSONAL, value..line.end());
        }
        true
    }
}

fn attendee(reader: &mut Reader<'_>, line: Line<'_>, property: Range<usize>) {
    const LEAD: &[u8] = b";CN=";
    let Some(lead) = line.up_to(property.end + PARAMETER_BYTES).find(property.start, LEAD) else {
        return;
    };
    let start = lead + LEAD.len();
    let bare = || start..line.run(start, |byte| !b";:\"".contains(&byte));
    let name = Literal::at(line, start).map_or_else(bare, |literal| literal.contents);
    reader.judge(Name::of(Kind::Personal(Field::Person)), name);
}
