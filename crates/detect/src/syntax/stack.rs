//! The names that are open around a place in a text, whether brackets or indents hold them open.

use std::ops::Range;

use super::key::Key;
use super::reader::{Offset, Reader};
use super::value::{Callee, Group, Scalar};
use crate::finding::Finding;
use crate::judge::columns::Heading;
use crate::judge::name::{Binding, Name};
use crate::judge::record::Record;
use crate::judge::secret;
use crate::lexicon::meaning::Kind;

/// Deeper brackets are only counted, and their values judged by the deepest name.
const MOST_LEVELS: usize = 128;
const USUAL_LEVELS: usize = 4;

/// How many values of a record may await a clue, and for how many lines.
const MOST_WAITING: usize = 256;
const MOST_WAITING_LINES: usize = 64;

/// One list or record.
#[derive(Clone)]
struct Level {
    name: Name,
    group: Group,
    start: Offset,
    record: Record,
    /// Whether a clue in the record around it could change its name.
    awaits: bool,
    waiting: Vec<Waiting>,
    /// The line on which it began to wait.
    since: usize,
    /// What it is in the level around it.
    place: Place,
    is_list: bool,
    items: usize,
    /// The names of its items, where a statement or a list of columns gives them.
    columns: Vec<Name>,
    /// Its items so far, while it may be the heading of a list of rows.
    heading: Option<Heading>,
    /// The largest of its items, while all are numbers.
    largest: Option<u64>,
    /// From what size it is a payload.
    payload_from: Option<usize>,
}

#[derive(Clone, Copy)]
enum Place {
    Member(Name),
    Item(usize),
}

/// A value that a later clue may give another name.
#[derive(Clone)]
struct Waiting {
    member: Name,
    /// Where in that member it stands, unless it is all of it.
    inside: Option<Place>,
    range: Range<Offset>,
    /// Nothing for a list or an object.
    scalar: Option<Scalar>,
}

/// The outermost level is the record that reading began in, whose start was not seen.
#[derive(Clone)]
pub(super) struct Stack {
    levels: Vec<Level>,
    uncounted: usize,
    lines: usize,
}

impl Level {
    fn new(name: Name, place: Place, group: Group, start: Offset) -> Self {
        Self {
            name,
            group,
            start,
            record: Record::default(),
            awaits: false,
            waiting: Vec::new(),
            since: 0,
            place,
            items: 0,
            columns: Vec::new(),
            is_list: false,
            heading: None,
            largest: name.numbers_from().map(|_| 0),
            payload_from: None,
        }
    }

    /// The name of what stands at `place` by this level's own name, before any clue.
    #[inline(always)]
    fn inherited(&self, place: Place) -> Name {
        let name = name_inside(self.name, &self.columns, place);
        match (place, self.group.callee) {
            (Place::Item(0), Callee::Function) if name.is_credential() => {
                name.with_kind(Kind::VagueSecret)
            }
            (Place::Item(1..), Callee::Type)
                if name.is_credential()
                    && self.group.binding == Binding::Delimited
                    && self.is_call() =>
            {
                name.bound(Binding::Adjacent)
            }
            _ => name.bound(self.group.binding),
        }
    }

    fn is_call(&self) -> bool {
        self.group.callee != Callee::None
    }

    /// Whether it is or may yet be reported as a whole.
    fn is_whole(&self) -> bool {
        self.payload_from.is_some() || self.largest.is_some()
    }

    /// Reports it as a whole if it is a payload, a key's bytes or a date. It ends at `end`.
    fn report(&self, reader: &mut Reader<'_>, end: usize) {
        // A line whose budget is spent has no known end, and is masked anyway.
        let range = reader.find(self.start).unwrap_or(0).min(end)..end;
        if let Some(least) = self.payload_from {
            report_payload(reader, range.clone(), least);
        }
        if let Some(largest) = self.largest {
            // `date(1999, 5, 2)` keeps its brackets.
            let is_call = reader.text.get(range.start) == Some(&b'(') && range.len() > 2;
            let range = if is_call { range.start + 1..end - 1 } else { range };
            reader.out.extend(secret::numbers(self.name, self.items, largest, range));
        }
    }
}

#[inline(always)]
fn name_inside(outer: Name, columns: &[Name], place: Place) -> Name {
    match place {
        Place::Member(key) => outer.member(key),
        Place::Item(_) if outer.holds_rows() => outer.item(),
        Place::Item(index) => outer.item().in_column(columns.get(index)),
    }
}

fn report_payload(reader: &mut Reader<'_>, range: Range<usize>, least: usize) {
    if secret::has_size(&reader.text[range.clone()], least) {
        reader.out.push(Finding::payload(range).structure());
    }
}

impl Stack {
    pub(super) fn new(name: Name, start: Offset) -> Self {
        let group = Group { opener: 0, callee: Callee::None, binding: Binding::Delimited };
        let root = Level { largest: None, ..Level::new(name, Place::Item(0), group, start) };
        let mut levels = Vec::with_capacity(USUAL_LEVELS);
        levels.push(root);
        Self { levels, uncounted: 0, lines: 0 }
    }

    /// How many levels are open inside the outermost.
    pub(super) fn depth(&self) -> usize {
        self.levels.len() - 1 + self.uncounted
    }

    fn top(&mut self) -> &mut Level {
        let last = self.levels.len() - 1;
        &mut self.levels[last]
    }

    fn place(&mut self, key: Option<&Key>) -> Place {
        key.map_or(Place::Item(self.top().items), |key| Place::Member(key.name))
    }

    /// The name that counts for the member `key`, or for the next item.
    #[inline]
    pub(super) fn name(&mut self, key: Option<&Key>) -> Name {
        let place = self.place(key);
        let name = self.top().inherited(place);
        if name.has_role() { self.top().record.name(name).unwrap_or(name) } else { name }
    }

    /// Takes a member or an item that is a string or a word.
    pub(super) fn scalar(&mut self, reader: &mut Reader<'_>, key: Option<&Key>, scalar: &Scalar) {
        let (place, text) = (self.place(key), &reader.text[scalar.range.clone()]);
        let top = self.top();
        let own = top.inherited(place);
        let awaits = Record::depends_on_siblings(own, Some(text));
        let told = if awaits { top.record.name(own) } else { None };
        scalar.judge(reader, told.unwrap_or(own), key.map(|key| key.range.clone()));
        top.items += 1;
        top.heading
            .take_if(|heading| scalar.literal.is_none() || !heading.push(reader.names, text));
        let is_bare_item = key.is_none() && scalar.literal.is_none();
        top.largest = top
            .largest
            .filter(|_| is_bare_item)
            .and_then(|largest| Some(largest.max(secret::number(text)?)));
        let range = reader.offset(scalar.range.start)..reader.offset(scalar.range.end);
        self.wait(place, awaits && told.is_none(), range, Some(scalar));
        let (level, key) = match (place, self.top().place) {
            (Place::Member(key), _) => (self.levels.len() - 1, key),
            (Place::Item(_), Place::Member(list)) if Record::takes_items(list) => {
                (self.levels.len() - 2, list)
            }
            _ => return,
        };
        if self.levels[level].record.note(reader.names, key, text) {
            self.rename_waiting(reader, level);
        }
    }

    /// Keeps a value that has just been read, if it or the level that holds it awaits a clue.
    #[inline]
    fn wait(&mut self, place: Place, awaits: bool, range: Range<Offset>, scalar: Option<&Scalar>) {
        if !awaits && !self.top().awaits {
            return;
        }
        let (top, lines) = (self.levels.len() - 1, self.lines);
        let (member, outer) = (self.levels[top].inherited(place), self.levels[top].name);
        let wanted = [
            (awaits, top, member, None),
            (self.levels[top].awaits, top.wrapping_sub(1), outer, Some(place)),
        ];
        for (_, level, member, inside) in wanted.into_iter().filter(|it| it.0) {
            let level = &mut self.levels[level];
            if level.waiting.is_empty() {
                level.since = lines;
            }
            if level.waiting.len() < MOST_WAITING {
                level.waiting.push(Waiting {
                    member,
                    inside,
                    range: range.clone(),
                    scalar: scalar.cloned(),
                });
            }
        }
    }

    fn rename_waiting(&mut self, reader: &mut Reader<'_>, level: usize) {
        let Level { record, waiting, .. } = &mut self.levels[level];
        waiting.retain(|value| {
            let Some(member) = record.name(value.member) else { return true };
            let name = value
                .inside
                .map_or(member, |place| name_inside(member, record.columns(member), place));
            let (Some(start), Some(end)) =
                (reader.find(value.range.start), reader.find(value.range.end))
            else {
                return false;
            };
            match &value.scalar {
                Some(scalar) => {
                    Scalar { range: start..end, ..scalar.clone() }.judge(reader, name, None)
                }
                None => {
                    if let Some(least) =
                        reader.large.and_then(|large| name.payload_from(true, large))
                    {
                        report_payload(reader, start..end, least);
                    }
                }
            }
            false
        });
    }

    /// Opens a member or an item that is a list or a record.
    pub(super) fn enter(&mut self, reader: &Reader<'_>, key: Option<&Key>, group: Group) {
        if self.levels.len() == MOST_LEVELS {
            self.uncounted += 1;
            return;
        }
        let (place, name, lines) = (self.place(key), self.name(key), self.lines);
        let top = self.top();
        let group = Group { binding: group.binding.max(top.group.binding), ..group };
        let is_list = |group: Group| reader.text.get(group.opener) == Some(&b'[');
        let is_first_row = key.is_none()
            && top.items == 0
            && top.columns.is_empty()
            && top.is_list
            && is_list(group);
        let large = reader.large.filter(|_| group.binding == Binding::Delimited);
        let level = Level {
            awaits: Record::depends_on_siblings(name, None) && top.record.name(name).is_none(),
            since: lines,
            is_list: is_list(group),
            heading: is_first_row.then(Heading::default),
            columns: if top.name.holds_rows() {
                top.columns.clone()
            } else {
                top.record.columns(name).into()
            },
            payload_from: large.and_then(|large| name.payload_from(true, large)),
            ..Level::new(name.bound(Binding::Delimited), place, group, reader.offset(group.opener))
        };
        (top.items, top.largest, top.heading) = (top.items + 1, None, None);
        self.levels.push(level);
    }

    /// Closes the innermost level, which ends at `end`.
    pub(super) fn leave(&mut self, reader: &mut Reader<'_>, end: usize) {
        if self.uncounted > 0 {
            self.uncounted -= 1;
        } else if self.levels.len() > 1
            && let Some(level) = self.levels.pop()
        {
            level.report(reader, end);
            if let Some(columns) = level.heading.and_then(Heading::columns) {
                (self.top().name, self.top().columns) = (self.top().name.of_rows(), columns);
            }
            self.wait(level.place, level.awaits, level.start..reader.offset(end), None);
        }
    }

    /// Opens what is indented under a key, from `at` on. That may be a usage text or a list in prose,
    /// and so is never reported as a whole.
    pub(super) fn enter_indent(&mut self, reader: &Reader<'_>, name: Name, at: usize) {
        let group = Group { opener: at, callee: Callee::None, binding: Binding::Delimited };
        self.enter(reader, Some(&Key { range: at..at, name }), group);
        (self.top().payload_from, self.top().largest) = (None, None);
    }

    pub(super) fn leave_indent(&mut self) {
        self.levels.truncate(self.depth().max(1));
    }

    /// Starts the next record of a list in which no bracket divides them.
    pub(super) fn next_record(&mut self) {
        (self.top().record, self.top().waiting) = Default::default();
    }

    pub(super) fn next_line(&mut self) {
        self.lines += 1;
        for level in self.levels.iter_mut().filter(|it| self.lines > it.since + MOST_WAITING_LINES)
        {
            level.waiting.clear();
            level.awaits = false;
        }
    }

    /// From where on a later line may still lead to a finding.
    pub(super) fn held_from(&self) -> Option<Offset> {
        let starts = self.levels.iter().flat_map(|level| {
            let own = (level.awaits || level.is_whole()).then_some(level.start);
            own.into_iter().chain(level.waiting.iter().map(|value| value.range.start).min())
        });
        starts.min()
    }

    pub(super) fn has_open_name(&self) -> bool {
        self.levels.iter().any(|level| level.name.is_sensitive())
    }

    /// Reports the open levels as far as `end`.
    pub(super) fn pause(&self, reader: &mut Reader<'_>, end: usize) {
        self.levels.iter().for_each(|level| level.report(reader, end));
    }
}
