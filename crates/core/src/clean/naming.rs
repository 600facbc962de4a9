//! The name that each member and item of a JSON value counts under. The rules are the detectors'.

use mcp_hush_detect::{Name, Record, Scanner};

use crate::json::{Kind, Value};

/// The name of a list's item: that of the list, or that of the item before it, as in
/// `["--api-key", "…"]`. `judge` gives a string's meaning as a name.
#[inline]
pub(super) fn item<'v>(
    list: Name,
    previous: Option<Value<'v>>,
    item: Value<'_>,
    judge: impl FnOnce(Value<'v>) -> Name,
) -> Name {
    let is_name =
        |label: &Value<'_>| label.kind() == Kind::String && label.inside().len() <= Name::LONGEST;
    let label = previous
        .filter(|label| !list.is_sensitive() && item.kind() == Kind::String && is_name(label));
    label.and_then(|label| judge(label).neighbour()).unwrap_or(list.item())
}

/// The names that the first row of a list of rows gives to the cells of the others, if it does.
#[inline]
pub(super) fn heading(scanner: &Scanner, list: Value<'_>) -> Option<Vec<Name>> {
    let is_strings = |row: &Value<'_>| row.items().all(|cell| cell.kind() == Kind::String);
    let row = list.items().next().filter(|row| row.kind() == Kind::Array && is_strings(row))?;
    scanner.heading(row.items().map(|cell| cell.text_up_to(Name::LONGEST)))
}

/// Names the members of one object.
pub(super) struct Members<'v> {
    object: Value<'v>,
    outer: Name,
    /// Read when the first member needs it.
    record: Option<Record>,
}

impl<'v> Members<'v> {
    #[inline]
    pub(super) fn new(object: Value<'v>, outer: Name) -> Self {
        Self { object, outer, record: None }
    }

    /// The name that counts for a member whose key means `key`, and those of its items by place.
    #[inline(always)]
    pub(super) fn name(
        &mut self,
        scanner: &Scanner,
        key: Name,
        value: Value<'_>,
        judge: impl FnMut(Value<'v>) -> Name,
    ) -> (Name, &[Name]) {
        let name = self.outer.member(key);
        if !name.has_role() || !Record::depends_on_siblings(name, scalar(value).as_deref()) {
            return (name, &[]);
        }
        let record = self.record.get_or_insert_with(|| clues(scanner, self.object, judge));
        (record.name(name).unwrap_or(name), record.columns(name))
    }
}

/// No clue is longer, but for a statement, and only the start of a value is judged for one.
const CLUE_BYTES: usize = 16 << 10;

fn scalar(value: Value<'_>) -> Option<std::borrow::Cow<'_, [u8]>> {
    match value.kind() {
        Kind::String => Some(value.text_up_to(CLUE_BYTES)),
        _ => (!value.is_container()).then(|| value.raw().into()),
    }
}

#[inline(never)]
fn clues<'v>(
    scanner: &Scanner,
    object: Value<'v>,
    mut judge: impl FnMut(Value<'v>) -> Name,
) -> Record {
    let mut record = Record::default();
    for (key, value) in object.members() {
        let key = judge(key);
        if key.has_role() || key.is_sensitive() {
            let items = value.items().filter(|_| Record::takes_items(key));
            items
                .chain([value])
                .filter_map(scalar)
                .for_each(|text| scanner.note(&mut record, key, &text));
        }
    }
    record
}
