//! Path patterns such as `rows[].id` and `**.sql`, matched one step at a time.

use foldhash::HashMap;
use smallvec::SmallVec;
use wildmatch::WildMatch;

enum Segment {
    Key(Box<str>),
    Glob(WildMatch),
    /// `**`
    AnyDepth,
    /// `[]`
    Items,
    End,
}

/// A set of patterns, laid end to end.
#[derive(Default)]
pub(crate) struct Paths {
    segments: Vec<Segment>,
    start: Cursor,
    /// The places of the plain keys that patterns start with. Most steps are first ones, and an
    /// allowlist has many such keys.
    first_keys: HashMap<Box<[u8]>, Vec<u32>>,
}

/// The segments that the next step could match.
#[derive(Clone, Default)]
pub(crate) struct Cursor {
    places: SmallVec<[u32; 8]>,
    /// Whether it also stands at each of the `first_keys`.
    has_first_keys: bool,
    /// Whether the steps so far are all of a pattern.
    pub(crate) matched: bool,
}

impl Cursor {
    /// Whether a pattern could still match further down.
    pub(crate) fn is_open(&self) -> bool {
        self.has_first_keys || !self.places.is_empty()
    }
}

impl Paths {
    pub(crate) fn add(&mut self, pattern: &str) -> Result<(), String> {
        let first = self.segments.len() as u32;
        for part in pattern.split('.') {
            let key = part.trim_end_matches("[]");
            if key.is_empty() || key.contains(['[', ']']) {
                return Err(format!(
                    "`{pattern}` is no path; write it like details.host or rows[].id"
                ));
            }
            self.segments.push(match key {
                "**" => Segment::AnyDepth,
                _ if key.contains('*') => Segment::Glob(WildMatch::new(key)),
                _ => Segment::Key(key.into()),
            });
            self.segments.extend((0..(part.len() - key.len()) / 2).map(|_| Segment::Items));
        }
        self.segments.push(Segment::End);
        let mut start = std::mem::take(&mut self.start);
        self.enter(first, &mut start);
        start.places.retain(|&mut place| {
            let Segment::Key(key) = &self.segments[place as usize] else { return true };
            self.first_keys.entry(key.as_bytes().into()).or_default().push(place);
            false
        });
        self.start = Cursor { has_first_keys: !self.first_keys.is_empty(), ..start };
        Ok(())
    }

    pub(crate) fn start(&self) -> &Cursor {
        &self.start
    }

    fn enter(&self, place: u32, cursor: &mut Cursor) {
        match self.segments[place as usize] {
            Segment::End => cursor.matched = true,
            _ if cursor.places.contains(&place) => {}
            Segment::AnyDepth => {
                cursor.places.push(place);
                self.enter(place + 1, cursor);
            }
            _ => cursor.places.push(place),
        }
    }

    /// Steps into a member. A key with dots, such as `http.method`, also counts as its parts.
    #[inline]
    pub(crate) fn key(&self, from: &Cursor, key: &[u8]) -> Cursor {
        if from.is_open() { self.open_key(from, key) } else { Cursor::default() }
    }

    fn open_key(&self, from: &Cursor, key: &[u8]) -> Cursor {
        let mut next = Cursor::default();
        self.step(from, key, &mut next);
        if key.contains(&b'.') {
            let mut cursor = from.clone();
            for part in key.split(|byte| *byte == b'.') {
                let before = std::mem::take(&mut cursor);
                cursor.matched = before.matched;
                self.step(&before, part, &mut cursor);
            }
            next.matched |= cursor.matched;
            cursor.places.into_iter().for_each(|place| self.enter(place, &mut next));
        }
        next
    }

    fn step(&self, from: &Cursor, key: &[u8], next: &mut Cursor) {
        let first = from.has_first_keys.then(|| self.first_keys.get(key)).flatten();
        first.into_iter().flatten().for_each(|place| self.enter(place + 1, next));
        for &place in &from.places {
            match &self.segments[place as usize] {
                Segment::AnyDepth => self.enter(place, next),
                Segment::Key(name) if name.as_bytes() == key => self.enter(place + 1, next),
                Segment::Glob(glob) if glob.matches(&String::from_utf8_lossy(key)) => {
                    self.enter(place + 1, next);
                }
                _ => {}
            }
        }
    }

    /// Steps into an array's items. If `lenient`, a pattern may leave out its `[]`.
    pub(crate) fn items(&self, from: &Cursor, lenient: bool) -> Cursor {
        let mut next =
            Cursor { has_first_keys: from.has_first_keys && lenient, ..Cursor::default() };
        for &place in &from.places {
            match self.segments[place as usize] {
                Segment::Items => self.enter(place + 1, &mut next),
                Segment::AnyDepth => self.enter(place, &mut next),
                _ if lenient => self.enter(place, &mut next),
                _ => {}
            }
        }
        next
    }
}
