//! JSON with comments and TOML, read into one tree that knows where each value stands.

use std::ops::Range;

use anyhow::{Context, Result, anyhow};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Json,
    Toml,
}

pub(super) struct Node {
    pub(super) span: Range<usize>,
    pub(super) value: Value,
}

pub(super) enum Value {
    Text(String),
    List(Vec<Node>),
    Table { members: Vec<Member>, braced: bool },
    Other,
}

pub(super) struct Member {
    pub(super) key: String,
    pub(super) key_start: usize,
    pub(super) node: Node,
}

impl Syntax {
    /// Errors give a line number and never the line, which may hold a secret.
    pub(super) fn parse(self, text: &str) -> Result<Node> {
        match self {
            Self::Json => {
                let options = ParseOptions {
                    allow_missing_commas: false,
                    allow_loose_object_property_names: false,
                    allow_single_quoted_strings: false,
                    ..ParseOptions::default()
                };
                let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options)
                    .map_err(|e| anyhow!("line {}: not JSON: {}", e.line_display(), e.kind()))?;
                Ok(from_json(&parsed.value.context("it is empty")?))
            }
            Self::Toml => {
                let document = toml_edit::Document::parse(text).map_err(|error| {
                    let before = text.bytes().take(error.span().map_or(0, |span| span.start));
                    let line = before.filter(|&byte| byte == b'\n').count() + 1;
                    anyhow!("line {line}: not TOML: {}", error.message())
                })?;
                Ok(from_toml(document.as_item()))
            }
        }
    }

    pub(super) fn quote(self, text: &str) -> String {
        match self {
            Self::Json => serde_json::Value::from(text).to_string(),
            Self::Toml => toml_edit::Value::from(text).to_string(),
        }
    }
}

impl Node {
    pub(super) fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub(super) fn members(&self) -> &[Member] {
        if let Value::Table { members, .. } = &self.value { members } else { &[] }
    }

    /// Of two members with one key, clients take the last.
    pub(super) fn member(&self, key: &str) -> Option<&Member> {
        self.members().iter().rfind(|member| member.key == key)
    }
}

fn from_json(json: &ast::Value<'_>) -> Node {
    let value = match json {
        ast::Value::StringLit(text) => Value::Text(text.value.to_string()),
        ast::Value::Array(array) => Value::List(array.elements.iter().map(from_json).collect()),
        ast::Value::Object(object) => {
            let members = object.properties.iter().map(|property| Member {
                key: property.name.as_str().to_owned(),
                key_start: property.start(),
                node: from_json(&property.value),
            });
            Value::Table { members: members.collect(), braced: true }
        }
        _ => Value::Other,
    };
    Node { span: json.start()..json.end(), value }
}

fn from_toml(item: &toml_edit::Item) -> Node {
    let value = if let Some(table) = item.as_table_like() {
        let members = table.iter().map(|(key, item)| Member {
            key: key.to_owned(),
            key_start: table.key(key).and_then(toml_edit::Key::span).map_or(0, |span| span.start),
            node: from_toml(item),
        });
        Value::Table { members: members.collect(), braced: item.is_inline_table() }
    } else if let Some(array) = item.as_array() {
        Value::List(array.iter().map(|value| from_toml(&value.clone().into())).collect())
    } else {
        item.as_str().map_or(Value::Other, |text| Value::Text(text.to_owned()))
    };
    Node { span: item.span().unwrap_or_default(), value }
}
