//! Settings that people write in more than one way.

use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;

use mcp_hush_detect::Group;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, U64Deserializer};
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor};

use crate::level::Level;

/// Whether a policy is applied or only tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Changes are made.
    Enforce,
    /// Everything is forwarded unchanged, and what would change is reported.
    Monitor,
}

/// What becomes of a finding, from the mildest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Action {
    Off,
    Partial,
    Hash,
    Replace,
}

/// What becomes of a log that no allowlist entry matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Otherwise {
    Keep,
    Omit,
    Drop,
}

/// What becomes of a word outside the vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum UnknownWords {
    Keep,
    Mask,
}

/// Which findings are masked on a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    All,
    Credentials,
    Off,
}

/// A setting that is one of a few words.
pub(super) trait Keywords: Copy + 'static {
    const NAMES: &[&str];
    const MEANINGS: &[Self];

    fn named(word: &str) -> Option<Self> {
        let place = Self::NAMES.iter().position(|name| name.eq_ignore_ascii_case(word))?;
        Some(Self::MEANINGS[place])
    }
}

macro_rules! words {
    ($($type:ident { $($name:literal => $variant:ident),* })*) => {$(
        impl Keywords for $type {
            const NAMES: &[&str] = &[$($name),*];
            const MEANINGS: &[Self] = &[$(Self::$variant),*];
        }
    )*};
}

words! {
    Mode { "enforce" => Enforce, "monitor" => Monitor }
    Action { "replace" => Replace, "hash" => Hash, "partial" => Partial, "off" => Off }
    Otherwise { "keep" => Keep, "omit" => Omit, "drop" => Drop }
    UnknownWords { "keep" => Keep, "mask" => Mask }
    Scope { "all" => All, "credentials" => Credentials, "off" => Off }
    Group { "credentials" => Credentials, "personal" => Personal, "internal" => Internal }
}

impl Keywords for Level {
    const NAMES: &[&str] = &Level::NAMES;
    const MEANINGS: &[Self] = &Level::ALL;

    fn named(word: &str) -> Option<Self> {
        Self::meant_by(word.as_bytes())
    }
}

impl Keywords for bool {
    const NAMES: &[&str] = &["true", "false", "on", "off", "yes", "no"];
    const MEANINGS: &[Self] = &[true, false, true, false, true, false];
}

/// One of the [`Keywords`] of `T`, in any letter case, where `false` also means `off`.
#[derive(Clone, Copy)]
pub(super) struct Keyword<T>(pub(super) T);

/// A limit, or `off`.
#[derive(Clone, Copy)]
pub(super) struct OrOff<T>(pub(super) Option<T>);

/// One name, or a list of them.
pub(super) struct Names(pub(super) Vec<String>);

/// Where the hash key is kept.
#[derive(serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct KeyPlace {
    /// The environment variable that holds the key.
    pub(super) env: Option<String>,
    /// The file that holds the key, relative to this one.
    pub(super) file: Option<PathBuf>,
}

/// A [`KeyPlace`]. Someone may have written the key itself instead, so errors quote nothing.
pub(super) struct HashKeySetting(pub(super) KeyPlace);

struct Reader<T>(PhantomData<T>);

macro_rules! read_with_visitor {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<'de, $($generics)*> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(Reader::<Self>(PhantomData))
            }
        }
    )*};
}

read_with_visitor! {
    [T: Keywords] Keyword<T>;
    [T: Deserialize<'de>] OrOff<T>;
    [] Names;
    [] HashKeySetting;
}

impl<T: Keywords> Visitor<'_> for Reader<Keyword<T>> {
    type Value = Keyword<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "one of {}", T::NAMES.join(", "))
    }

    fn visit_str<E: Error>(self, word: &str) -> Result<Keyword<T>, E> {
        T::named(word).map(Keyword).ok_or_else(|| E::invalid_value(Unexpected::Str(word), &self))
    }

    fn visit_bool<E: Error>(self, on: bool) -> Result<Keyword<T>, E> {
        let meaning = T::named(if on { "on" } else { "off" });
        meaning.map(Keyword).ok_or_else(|| E::invalid_value(Unexpected::Bool(on), &self))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Reader<OrOff<T>> {
    type Value = OrOff<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a limit, or off")
    }

    fn visit_str<E: Error>(self, word: &str) -> Result<OrOff<T>, E> {
        match bool::named(word) {
            Some(false) => Ok(OrOff(None)),
            _ => Err(E::invalid_value(Unexpected::Str(word), &self)),
        }
    }

    fn visit_bool<E: Error>(self, on: bool) -> Result<OrOff<T>, E> {
        self.visit_str(if on { "true" } else { "false" })
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<OrOff<T>, E> {
        T::deserialize(U64Deserializer::new(number)).map(|limit| OrOff(Some(limit)))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<OrOff<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(|limit| OrOff(Some(limit)))
    }
}

impl<'de> Visitor<'de> for Reader<Names> {
    type Value = Names;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a preset, a path, or a list of them")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Names, E> {
        Ok(Names(vec![name.into()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Names, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Names)
    }
}

impl<'de> Visitor<'de> for Reader<HashKeySetting> {
    type Value = HashKeySetting;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("{env: NAME} or {file: PATH}; the key itself doesn't belong in a policy")
    }

    fn visit_str<E: Error>(self, _: &str) -> Result<HashKeySetting, E> {
        Err(E::invalid_type(Unexpected::Other("text"), &self))
    }

    fn visit_u64<E: Error>(self, _: u64) -> Result<HashKeySetting, E> {
        self.visit_str("")
    }

    fn visit_u128<E: Error>(self, _: u128) -> Result<HashKeySetting, E> {
        self.visit_str("")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<HashKeySetting, A::Error> {
        KeyPlace::deserialize(MapAccessDeserializer::new(map)).map(HashKeySetting)
    }
}

#[cfg(feature = "schema")]
mod schema {
    use std::borrow::Cow;

    use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
    use serde_json::{Value, json};

    use super::{HashKeySetting, KeyPlace, Keyword, Keywords, Names, OrOff};

    macro_rules! inline_schemas {
        ($([$($generics:tt)*] $type:ty => |$generator:pat_param| $schema:expr;)*) => {$(
            impl<$($generics)*> JsonSchema for $type {
                fn inline_schema() -> bool {
                    true
                }

                fn schema_name() -> Cow<'static, str> {
                    std::any::type_name::<Self>().into()
                }

                fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                    $schema
                }
            }
        )*};
    }

    fn words<T: Keywords>() -> Vec<Value> {
        let switches = [("on", true), ("off", false)];
        let booleans = switches.into_iter().filter(|(word, _)| T::named(word).is_some());
        T::NAMES.iter().map(|name| json!(name)).chain(booleans.map(|(_, on)| json!(on))).collect()
    }

    inline_schemas! {
        [T: Keywords] Keyword<T> => |_| json_schema!({ "enum": words::<T>() });
        [T: JsonSchema] OrOff<T> => |generator| json_schema!({
            "anyOf": [generator.subschema_for::<T>(), { "enum": ["off", false] }]
        });
        [] Names => |_| json_schema!({ "type": ["string", "array"], "items": { "type": "string" } });
        [] HashKeySetting => |generator| KeyPlace::json_schema(generator);
    }
}
