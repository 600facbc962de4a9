//! Allowlists and omitted paths.

use std::borrow::Cow;

use wildmatch::WildMatch;

use super::bound::wrapper_key;
use crate::clean::OMITTED_KEY;
use crate::json::{Kind, Tree, Value};
use crate::policy::{Allow, Cursor, Fields, Otherwise, Paths};

const USUAL_MEMBERS: usize = 8;

/// How much of a value stays.
pub(super) enum Selection<'a> {
    All,
    Part(Tree<'a>),
    Drop,
}

impl Fields {
    #[inline]
    pub(super) fn entry(&self, logger: Option<Value<'_>>, data: Value<'_>) -> Option<&Allow> {
        self.allow.iter().find(|entry| {
            matches(&entry.logger, || logger) && matches(&entry.event, || data.get("event"))
        })
    }

    /// Whether any log could lose a part to these rules.
    pub(crate) fn has_rules(&self) -> bool {
        !self.allow.is_empty() || self.otherwise != Otherwise::Keep || self.omit.start().is_open()
    }

    /// What stays of `data`, given the [`entry`](Self::entry) that matches it.
    #[inline]
    pub(super) fn select<'a>(&self, entry: Option<&Allow>, data: Value<'a>) -> Selection<'a> {
        let nothing = Paths::default();
        let keep = match (entry, self.otherwise) {
            (Some(entry), _) => Some(&entry.keep),
            (None, Otherwise::Keep) if !self.omit.start().is_open() => return Selection::All,
            (None, Otherwise::Keep) => None,
            (None, Otherwise::Omit) => Some(&nothing),
            (None, Otherwise::Drop) => return Selection::Drop,
        };
        let top = Progress {
            keep: keep.map(|paths| (paths, Cow::Borrowed(paths.start()))),
            omit: (&self.omit, Cow::Borrowed(self.omit.start())),
        };
        let selection = match wrapper_key(data.kind()) {
            Some(key) => top.key(key.as_bytes()).select(data),
            None => top.object(data, true),
        };
        match selection {
            Selection::Drop => Selection::Part(Tree::Object(Vec::new())),
            selection => selection,
        }
    }
}

fn matches<'a>(glob: &Option<WildMatch>, value: impl FnOnce() -> Option<Value<'a>>) -> bool {
    glob.as_ref().is_none_or(|glob| {
        let text = value().and_then(Value::text).unwrap_or_default();
        glob.matches(&String::from_utf8_lossy(&text))
    })
}

/// How far each list of paths has matched. Under a kept path, `keep` is gone.
struct Progress<'p> {
    keep: Option<(&'p Paths, Cow<'p, Cursor>)>,
    omit: (&'p Paths, Cow<'p, Cursor>),
}

impl Progress<'_> {
    fn advance(&self, keep: impl Fn(&Paths, &Cursor) -> Cursor, omit: Cursor) -> Self {
        let keep = self
            .keep
            .as_ref()
            .map(|(paths, cursor)| (*paths, Cow::<Cursor>::Owned(keep(paths, cursor))));
        Self {
            keep: keep.filter(|(_, cursor)| !cursor.matched),
            omit: (self.omit.0, Cow::Owned(omit)),
        }
    }

    fn key(&self, key: &[u8]) -> Self {
        self.advance(|paths, at| paths.key(at, key), self.omit.0.key(&self.omit.1, key))
    }

    /// A path without its `[]` omits inside arrays but keeps nothing there: the safe way for each.
    fn items(&self) -> Self {
        self.advance(|paths, at| paths.items(at, false), self.omit.0.items(&self.omit.1, true))
    }

    fn select<'a>(&self, value: Value<'a>) -> Selection<'a> {
        match (&self.keep, value.kind()) {
            _ if self.omit.1.matched => Selection::Drop,
            (None, _) if !self.omit.1.is_open() => Selection::All,
            (Some((_, cursor)), _) if !cursor.is_open() => Selection::Drop,
            (_, Kind::Object) => self.object(value, false),
            (_, Kind::Array) => self.array(value),
            (None, _) => Selection::All,
            (Some(_), _) => Selection::Drop,
        }
    }

    fn object<'a>(&self, object: Value<'a>, is_top: bool) -> Selection<'a> {
        let (mut kept, mut whole) = (Vec::with_capacity(USUAL_MEMBERS), true);
        for (key, value) in object.members() {
            let selection = if is_top && key.is(OMITTED_KEY) && value.kind() == Kind::Bool {
                Selection::All
            } else {
                self.key(&key.text_up_to(usize::MAX)).select(value)
            };
            kept.extend(selection.of(value, &mut whole).map(|value| (Tree::Same(key), value)));
        }
        self.conclude(whole, kept.is_empty(), Tree::Object(kept))
    }

    fn array<'a>(&self, array: Value<'a>) -> Selection<'a> {
        let (inside, mut whole) = (self.items(), true);
        let items = array.items().filter_map(|item| inside.select(item).of(item, &mut whole));
        let kept: Vec<Tree<'a>> = items.collect();
        self.conclude(whole, kept.is_empty(), Tree::Array(kept))
    }

    /// A container that was only on the way to kept paths goes if it has lost everything.
    fn conclude<'a>(&self, whole: bool, is_empty: bool, kept: Tree<'a>) -> Selection<'a> {
        match (whole, is_empty && self.keep.is_some()) {
            (true, _) => Selection::All,
            (false, true) => Selection::Drop,
            (false, false) => Selection::Part(kept),
        }
    }
}

impl<'a> Selection<'a> {
    /// What is left of `value`; clears `whole` unless that is all of it.
    fn of(self, value: Value<'a>, whole: &mut bool) -> Option<Tree<'a>> {
        *whole &= matches!(self, Self::All);
        match self {
            Self::All => Some(Tree::Same(value)),
            Self::Part(part) => Some(part),
            Self::Drop => None,
        }
    }
}
