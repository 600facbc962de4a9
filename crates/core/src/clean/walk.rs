//! Goes through a JSON value, and gives each string the name that its surroundings imply.

use mcp_hush_detect::{Context, Name, Sequence, ValueKind, has_size};

use super::memo::Facts;
use super::naming::{self, Members};
use super::place::{Place, Step, is_field_name};
use super::{Cleaner, LOOKAHEAD, OMITTED, OMITTED_KEY, Text, Unfinished, keys};
use crate::event::{Channel, Reason};
use crate::json::{self, Kind, Tree, Value, pick};

/// The members of an object that stay as they are, whatever they hold.
#[derive(Clone, Copy)]
pub(crate) enum Unmasked {
    Nothing,
    /// The marker of data that has been cleaned before.
    Marker,
    /// The keys of `_meta` that the protocol reads.
    ProtocolMeta,
    /// The base64 of an image or a sound, and of a resource, which a client would reject with a mask in it.
    Image,
    Blob,
    /// An error's code.
    Code,
    CodeAndData,
}

impl Unmasked {
    /// What to spare of an object in a reply, which may be a block.
    fn media(object: Value<'_>) -> Self {
        match pick!(object, "type", "uri") {
            [Some(kind), _] if kind.is("image") || kind.is("audio") => Self::Image,
            [_, Some(_)] => Self::Blob,
            _ => Self::Nothing,
        }
    }

    #[inline(always)]
    fn has(self, key: Value<'_>, value: Value<'_>) -> bool {
        match self {
            Self::Nothing => false,
            Self::Marker => {
                (value.kind() == Kind::Bool) & (key.span().len() == OMITTED_KEY.len() + 2)
                    && key.is(OMITTED_KEY)
            }
            Self::ProtocolMeta => key.text().is_some_and(|key| {
                key.starts_with(b"io.modelcontextprotocol/")
                    || matches!(&*key, b"traceparent" | b"tracestate" | b"progressToken")
            }),
            Self::Image => key.is("data") && value.kind() == Kind::String,
            Self::Blob => key.is("blob") && value.kind() == Kind::String,
            Self::CodeAndData if key.is("data") => true,
            Self::Code | Self::CodeAndData => key.is("code") && value.kind() == Kind::Number,
        }
    }
}

impl<'a> Cleaner<'a> {
    /// Cleans any value.
    #[inline(never)]
    pub(crate) fn value<'v>(&mut self, value: Value<'v>, place: &Place<'_>) -> Option<Tree<'v>> {
        self.value_in(value, place, Sequence::None, &[])
    }

    /// Cleans a log's data, whose strings go on from those that earlier logs have left `unfinished`.
    #[inline]
    pub(crate) fn data<'v>(
        &mut self,
        data: Value<'v>,
        place: &Place<'_>,
        unfinished: &'a mut Unfinished,
    ) -> Option<Tree<'v>> {
        unfinished.begin_log();
        self.unfinished = Some(unfinished);
        if data.is_container() {
            self.container(data, place, &[])
        } else {
            self.value_under(b"", data, place, &[])
        }
    }

    /// Cleans the value of the member with this `key`, which is empty for data that has no members.
    #[inline(never)]
    fn value_under<'v>(
        &mut self,
        key: &[u8],
        value: Value<'v>,
        place: &Place<'_>,
        columns: &[Name],
    ) -> Option<Tree<'v>> {
        let unfinished = self.unfinished.as_mut().filter(|_| value.kind() == Kind::String);
        let mut context = unfinished.map(|unfinished| unfinished.take(key));
        let sequence = match &mut context {
            Some(context) if key.is_empty() => Sequence::Messages(context),
            Some(context) => Sequence::Members(context),
            None => Sequence::None,
        };
        let cleaned = self.value_in(value, place, sequence, columns);
        if let Some((unfinished, context)) = self.unfinished.as_mut().zip(context) {
            unfinished.keep(key, context);
        }
        cleaned
    }

    /// `columns` name the items of a list by their places.
    #[inline(always)]
    fn value_in<'v>(
        &mut self,
        value: Value<'v>,
        place: &Place<'_>,
        sequence: Sequence<'_>,
        columns: &[Name],
    ) -> Option<Tree<'v>> {
        if self.is_payload(value, place.name) {
            return self.omit_payload(value, place);
        }
        let index = Some(value.index());
        let cleaned = match value.kind() {
            Kind::String => {
                let text = value.text_up_to(self.window);
                self.text(Text { index, ..Text::string(&text) }, place, sequence)
            }
            Kind::Number => {
                let number = Text { bytes: value.raw(), kind: ValueKind::Number, index };
                self.text(number, place, Sequence::None)
            }
            Kind::Null | Kind::Bool | Kind::NotFinite => None,
            Kind::Array | Kind::Object | Kind::Unparsed => {
                return self.container(value, place, columns);
            }
        };
        cleaned.map(Tree::Text)
    }

    #[inline(always)]
    fn is_payload(&self, value: Value<'_>, name: Name) -> bool {
        let least = self
            .payloads
            .and_then(|payloads| name.payload_from(value.is_container(), payloads.large));
        least.is_some_and(|least| match value.kind() {
            Kind::String => value.inside().len() >= least && !value.is(OMITTED),
            _ => value.is_container() && has_size(value.raw(), least),
        })
    }

    /// Leaves out a payload. The secrets in it are learned all the same, as they are from text.
    #[inline(never)]
    fn omit_payload<'v>(&mut self, payload: Value<'v>, place: &Place<'_>) -> Option<Tree<'v>> {
        let (bytes, index) = match payload.kind() {
            Kind::String => (payload.text_up_to(LOOKAHEAD), Some(payload.index())),
            _ => (payload.raw().into(), None),
        };
        let text = Text { index, ..Text::string(&bytes[..bytes.len().min(LOOKAHEAD)]) };
        self.find(text, &place.trusted(), Sequence::None);
        self.omit(Reason::Payload, place)
    }

    /// Cleans a `_meta` object, except for the keys that the protocol reads.
    pub(crate) fn meta<'v>(&mut self, meta: Value<'v>) -> Option<Tree<'v>> {
        let place = Place::root("_meta");
        if meta.kind() != Kind::Object {
            return self.value(meta, &place);
        }
        self.object(meta, &place, Unmasked::ProtocolMeta)
    }

    /// Cleans one member's value, and leaves its key alone.
    pub(crate) fn member<'v>(
        &mut self,
        key: Value<'_>,
        value: Value<'v>,
        object: &Place<'_>,
    ) -> Option<Tree<'v>> {
        let place = object.child(Step::Key(key.inside()), self.name(key));
        self.value(value, &place)
    }

    fn container<'v>(
        &mut self,
        value: Value<'v>,
        place: &Place<'_>,
        columns: &[Name],
    ) -> Option<Tree<'v>> {
        if place.depth > self.limits.depth {
            return self.omit(Reason::Size, place);
        }
        match (value.kind(), self.masker.channel) {
            (Kind::Array, _) => {
                self.numbers(value, place).or_else(|| self.array(value, place, columns))
            }
            (Kind::Object, Channel::Error | Channel::Result) => {
                self.object(value, place, Unmasked::media(value))
            }
            (Kind::Object, _) if place.depth == 1 => self.object(value, place, Unmasked::Marker),
            (Kind::Object, _) => self.object(value, place, Unmasked::Nothing),
            _ => self.unparsed(value, place),
        }
    }

    /// The one mask for a list that is a key's bytes or a date.
    #[inline]
    fn numbers<'v>(&mut self, list: Value<'v>, place: &Place<'_>) -> Option<Tree<'v>> {
        let scanner = self.masker.engine.policy.scanner();
        let found = scanner.scan_numbers(place.name, list.raw(), list.items().map(Value::raw))?;
        let mut mask = Vec::new();
        self.masker
            .counts(list.raw(), &found)
            .then(|| self.masker.write_mask(&found, list.raw(), place, &mut mask))?;
        Some(Tree::Text(mask))
    }

    fn omit<'v>(&mut self, reason: Reason, place: &Place<'_>) -> Option<Tree<'v>> {
        self.leave_out(reason, place);
        Some(Tree::text(OMITTED))
    }

    /// What is too deep or too large to walk goes whole: in a reply, only if its text has a finding.
    fn unparsed<'v>(&mut self, value: Value<'v>, place: &Place<'_>) -> Option<Tree<'v>> {
        if matches!(self.masker.channel, Channel::Error | Channel::Result) {
            let text = json::unescape(value.raw(), usize::MAX);
            self.masked(Text::string(&text), place, Sequence::None)?;
        }
        self.omit(Reason::Size, place)
    }

    fn array<'v>(
        &mut self,
        array: Value<'v>,
        place: &Place<'_>,
        columns: &[Name],
    ) -> Option<Tree<'v>> {
        let (mut context, mut previous, mut edits) = (Context::default(), None, Vec::new());
        let (columns, of_rows) =
            if place.name.holds_rows() { (&[][..], columns) } else { (columns, &[][..]) };
        let scanner = self.masker.engine.policy.scanner();
        let heading = of_rows.is_empty().then(|| naming::heading(scanner, array)).flatten();
        for (index, item) in array.items().enumerate() {
            if index == self.limits.items {
                self.leave_out(Reason::Size, place);
                let Tree::Array(mut items) = Tree::Edited(array, edits).opened() else {
                    return None;
                };
                items.truncate(index);
                return Some(Tree::Array(items));
            }
            let of_rows = heading.as_deref().filter(|_| index > 0).unwrap_or(of_rows);
            let name = naming::item(place.name, previous, item, |label| self.name(label))
                .in_column(columns.get(index));
            let cleaned = self.value_in(
                item,
                &place.child(Step::Item, name),
                Sequence::Items(&mut context),
                of_rows,
            );
            edits.extend(cleaned.map(|cleaned| (item, cleaned)));
            previous = Some(item);
        }
        (!edits.is_empty()).then_some(Tree::Edited(array, edits))
    }

    /// Cleans an object's keys and values.
    pub(crate) fn object<'v>(
        &mut self,
        object: Value<'v>,
        place: &Place<'_>,
        unmasked: Unmasked,
    ) -> Option<Tree<'v>> {
        let (mut members, mut edits) = (Members::new(object, place.name), Vec::new());
        let is_finished = self.unfinished.as_ref().is_none_or(|it| !it.has_members());
        let may_pass_over = is_finished && place.name.passes_nothing_on();
        let (mut room, mut end, mut is_renamed) = (self.limits.items, None, false);
        for (index, (key, value)) in object.members().enumerate() {
            if unmasked.has(key, value) {
                continue;
            }
            if room == 0 {
                self.leave_out(Reason::Size, place);
                end = Some(index);
                break;
            }
            room -= 1;
            let Facts { name: own, is_harmless, is_neutral, .. } = self.key(key);
            if is_neutral & may_pass_over & self.is_known_clean(value) {
                continue;
            }
            if !is_harmless && let Some(cleaned) = self.changed_key(key, place) {
                edits.push((key, cleaned));
                is_renamed = true;
            }
            let scanner = self.masker.engine.policy.scanner();
            let (name, columns) = members.name(scanner, own, value, |label| self.name(label));
            let mut inner =
                place.child(if is_harmless { Step::Key(key.inside()) } else { Step::Hidden }, name);
            inner.is_trusted = self.trusts(key);
            edits.extend(
                self.value_under(key.inside(), value, &inner, columns)
                    .map(|cleaned| (value, cleaned)),
            );
        }
        if end.is_none() && !is_renamed {
            return (!edits.is_empty()).then_some(Tree::Edited(object, edits));
        }
        let Tree::Object(mut members) = Tree::Edited(object, edits).opened() else { return None };
        members.truncate(end.unwrap_or(usize::MAX));
        keys::keep_apart(&mut members, self.limits.string_bytes);
        Some(Tree::Object(members))
    }

    /// Cleans a key in which something may be found. One that reads as a field's name is no free text.
    #[inline(never)]
    fn changed_key<'v>(&mut self, key: Value<'v>, object: &Place<'_>) -> Option<Tree<'v>> {
        let mut place = object.child(Step::Hidden, Name::PLAIN);
        place.is_trusted = is_field_name(key.inside()) || self.trusts(key);
        self.value(key, &place)
    }

    /// Whether `fields.allow` keeps this member by name, and it is no message.
    #[inline]
    fn trusts(&self, key: Value<'_>) -> bool {
        self.kept_names.iter().any(|name| key.is(name)) && !key.is("message") && !key.is("msg")
    }
}
