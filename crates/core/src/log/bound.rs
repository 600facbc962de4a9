//! Brings cleaned data under `limits.data_bytes`, and sets the marker.

use crate::clean::{Cleaner, OMITTED_KEY, Place, cut};
use crate::event::Reason;
use crate::json::{Kind, Tree, Value, encoded_width};

/// `,"payload_omitted":true`
const MARKER_BYTES: usize = OMITTED_KEY.len() + 8;
/// A value that can't have this much is left out: a shorter stub tells the reader nothing.
const SMALLEST_SHARE: usize = 48;

const ITEMS_KEY: &str = "items";
const MESSAGE_KEY: &str = "message";

/// The member that holds data of this kind once it is an object.
pub(super) fn wrapper_key(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Object => None,
        Kind::Array => Some(ITEMS_KEY),
        _ => Some(MESSAGE_KEY),
    }
}

#[inline]
pub(super) fn data<'a>(
    sent: Value<'a>,
    cleaned: Option<Tree<'a>>,
    cleaner: &mut Cleaner<'_>,
) -> Option<Tree<'a>> {
    let limit = cleaner.limits.data_bytes;
    if cleaned.is_none() && !cleaner.omitted && sent.span().len() <= limit {
        return None;
    }
    let mut data = cleaned.unwrap_or(Tree::Same(sent));
    if !cleaner.omitted {
        if data.size() <= limit {
            return Some(data);
        }
        data = compact(data);
        if data.size() <= limit {
            return Some(data);
        }
    }
    let lacks_marker =
        |object: Value<'_>| object.members().next().is_some() && object.get(OMITTED_KEY).is_none();
    if matches!(data, Tree::Same(object) | Tree::Edited(object, _) if lacks_marker(object))
        && data.size() <= limit - MARKER_BYTES
    {
        return Some(Tree::Flagged(data.into(), OMITTED_KEY));
    }
    let mut members = match data.opened() {
        Tree::Object(members) => members,
        items @ Tree::Array(_) => vec![(Tree::text(ITEMS_KEY), items)],
        message => vec![(Tree::text(MESSAGE_KEY), message)],
    };
    members.retain(|(key, _)| !key.is(OMITTED_KEY));
    let mut data = within(Tree::Object(members), limit - MARKER_BYTES, cleaner, "data");
    if let Tree::Object(members) = &mut data {
        members.push((Tree::text(OMITTED_KEY), Tree::Literal("true")));
    }
    Some(data)
}

/// Cleans `_meta`, and bounds it like data.
pub(super) fn meta<'a>(sent: Value<'a>, cleaner: &mut Cleaner<'_>) -> Option<Tree<'a>> {
    let (cleaned, limit) = (cleaner.meta(sent), cleaner.limits.data_bytes);
    let cleaned = cleaned.or_else(|| (sent.span().len() > limit).then_some(Tree::Same(sent)))?;
    Some(within(cleaned, limit, cleaner, "_meta"))
}

fn within<'a>(object: Tree<'a>, limit: usize, cleaner: &mut Cleaner<'_>, label: &str) -> Tree<'a> {
    if object.size() <= limit {
        return object;
    }
    cleaner.leave_out(Reason::Size, &Place::root(label));
    fit(compact(object), limit).unwrap_or(Tree::Object(Vec::new()))
}

/// The same value without the white space and the needless escapes that it was sent with.
fn compact(tree: Tree<'_>) -> Tree<'_> {
    match tree {
        Tree::Same(value) if !value.is_container() && !value.is_escaped() => tree,
        tree => match tree.opened() {
            Tree::Array(items) => Tree::Array(items.into_iter().map(compact).collect()),
            Tree::Object(members) => {
                Tree::Object(members.into_iter().map(|(k, v)| (compact(k), compact(v))).collect())
            }
            other => other,
        },
    }
}

/// As much of a value as `budget` bytes can hold.
fn fit(tree: Tree<'_>, budget: usize) -> Option<Tree<'_>> {
    if tree.size() <= budget {
        return Some(tree);
    }
    let inside = budget.checked_sub(2)?;
    // Every entry is charged for a comma, and the last has none.
    match tree.opened() {
        Tree::Text(mut text) => {
            let mut used = 0;
            let fitting = text.iter().take_while(|&&byte| {
                used += encoded_width(byte);
                used <= inside
            });
            let length = fitting.count();
            cut(&mut text, length);
            Some(Tree::Text(text))
        }
        Tree::Array(items) => {
            let entries = items.into_iter().map(|item| ((), 1, item)).collect();
            Some(Tree::Array(share(entries, inside + 1, true).map(|((), item)| item).collect()))
        }
        Tree::Object(members) => {
            let entries = members.into_iter().map(|(key, value)| {
                let cost = key.size() + 2;
                (key, cost, value)
            });
            Some(Tree::Object(share(entries.collect(), inside + 1, false).collect()))
        }
        _ => None,
    }
}

/// Divides `budget` among entries, each a key, its cost and a value. Small ones stay whole, and
/// the large ones get equal parts of the rest. If not all can stay, a list keeps its start
/// (`in_order`) and an object its smallest members.
fn share<'a, K>(
    entries: Vec<(K, usize, Tree<'a>)>,
    mut budget: usize,
    in_order: bool,
) -> impl Iterator<Item = (K, Tree<'a>)> {
    let mut entries: Vec<_> = entries
        .into_iter()
        .enumerate()
        .map(|(index, (key, cost, value))| (index, key, cost, value.size(), value))
        .collect();
    if !in_order {
        entries.sort_by_key(|&(_, _, cost, size, _)| cost + size);
    }
    let least = SMALLEST_SHARE.min(budget / 2);
    let affordable = entries.iter().map_while(|&(_, _, cost, size, _)| {
        budget = budget.checked_sub(cost + size.min(least))?;
        Some(())
    });
    let count = affordable.count();
    entries.truncate(count);
    entries.sort_by_key(|&(_, _, _, size, _)| size);
    let mut kept = Vec::with_capacity(count);
    for (served, (index, key, _, size, value)) in entries.into_iter().enumerate() {
        let reserved = size.min(least);
        let value = fit(value, reserved + budget / (count - served));
        budget = budget + reserved - value.as_ref().map_or(0, Tree::size);
        kept.extend(value.map(|value| (index, key, value)));
    }
    kept.sort_by_key(|&(index, ..)| index);
    kept.into_iter().map(|(_, key, value)| (key, value))
}
