//! Reads JSON with comments, TOML and YAML into a tree.

use std::path::Path;

use anyhow::{Result, anyhow};
use granit_parser::{Event, ScalarStyle, StructureStyle};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};

use super::tree::{Member, Node, Value};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Json,
    Toml,
    Yaml,
}

impl Syntax {
    pub(super) fn of(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("toml") => Self::Toml,
            Some("yaml" | "yml") => Self::Yaml,
            _ => Self::Json,
        }
    }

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
                Ok(parsed.value.as_ref().map(from_json).unwrap_or_default())
            }
            Self::Toml => {
                let document = toml_edit::Document::parse(text).map_err(|error| {
                    let before = text.bytes().take(error.span().map_or(0, |span| span.start));
                    let line = before.filter(|&byte| byte == b'\n').count() + 1;
                    anyhow!("line {line}: not TOML: {}", error.message())
                })?;
                Ok(from_toml(document.as_item()))
            }
            Self::Yaml => from_yaml(text)
                .map_err(|e| anyhow!("line {}: not YAML: {}", e.marker().line(), e.info())),
        }
    }

    pub(super) fn quote(self, text: &str) -> String {
        match self {
            Self::Json | Self::Yaml => serde_json::Value::from(text).to_string(),
            Self::Toml => toml_edit::Value::from(text).to_string(),
        }
    }

    /// How a member with the key `args` starts.
    pub(super) fn args_key(self) -> &'static str {
        match self {
            Self::Json => "\"args\": ",
            Self::Toml => "args = ",
            Self::Yaml => "args: ",
        }
    }
}

fn from_json(json: &ast::Value<'_>) -> Node {
    let value = match json {
        ast::Value::NullKeyword(_) => Value::Nothing,
        ast::Value::StringLit(text) => Value::Text(text.value.to_string()),
        ast::Value::Array(array) => Value::List(array.elements.iter().map(from_json).collect()),
        ast::Value::Object(object) => {
            let members = object.properties.iter().map(|property| Member {
                key: property.name.as_str().to_owned(),
                key_span: property.name.start()..property.name.end(),
                node: from_json(&property.value),
            });
            Value::Table(members.collect())
        }
        _ => Value::Other,
    };
    Node { span: json.start()..json.end(), value, is_bracketed: true, is_indirect: false }
}

fn from_toml(item: &toml_edit::Item) -> Node {
    let value = if let Some(table) = item.as_table_like() {
        let members = table.iter().map(|(key, item)| Member {
            key: key.to_owned(),
            key_span: table.key(key).and_then(toml_edit::Key::span).unwrap_or_default(),
            node: from_toml(item),
        });
        Value::Table(members.collect())
    } else if let Some(array) = item.as_array() {
        Value::List(array.iter().map(|value| from_toml(&value.clone().into())).collect())
    } else {
        item.as_str().map_or(Value::Other, |text| Value::Text(text.to_owned()))
    };
    let span = item.span().unwrap_or_default();
    Node { span, value, is_bracketed: item.is_value(), is_indirect: false }
}

/// Aliases are not followed, so none can multiply the work. The parser bounds the depth.
fn from_yaml(text: &str) -> Result<Node, granit_parser::ScanError> {
    // The stream, then each open list or map. A map's keys and values alternate until it ends.
    let mut open = vec![(Node::default(), Vec::new())];
    for event in granit_parser::Parser::new_from_str(text) {
        let (event, span) = event?;
        let span = span.byte_range().unwrap_or_default();
        let node = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_null = matches!(style, ScalarStyle::Plain { .. })
                    && matches!(&*value, "" | "~" | "null");
                let is_block =
                    matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. })
                        || text[span.clone()].contains('\n');
                let value = if is_null { Value::Nothing } else { Value::Text(value.into()) };
                let is_indirect = anchor_id != 0 || tag.is_some() || is_block;
                Node { span, value, is_bracketed: false, is_indirect }
            }
            Event::Alias { .. } => {
                Node { span, value: Value::Other, is_bracketed: false, is_indirect: true }
            }
            Event::SequenceStart { style, anchor_id, .. }
            | Event::MappingStart { style, anchor_id, .. } => {
                let (is_bracketed, is_indirect) = (style == StructureStyle::Flow, anchor_id != 0);
                open.push((
                    Node { span, value: Value::Other, is_bracketed, is_indirect },
                    Vec::new(),
                ));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let (start, children) = open.pop().expect("the parser pairs its events");
                let is_list = matches!(event, Event::SequenceEnd { .. });
                let value = if is_list { Value::List(children) } else { paired(children) };
                Node { span: start.span.start..span.end, value, ..start }
            }
            _ => continue,
        };
        open.last_mut().expect("the stream stays open").1.push(node);
    }
    Ok(open.swap_remove(0).1.into_iter().next().unwrap_or_default())
}

fn paired(keys_and_values: Vec<Node>) -> Value {
    let mut nodes = keys_and_values.into_iter();
    let members = std::iter::from_fn(|| {
        let (key, node) = (nodes.next()?, nodes.next()?);
        Some(Member { key: key.text().unwrap_or_default().into(), key_span: key.span, node })
    });
    Value::Table(members.collect())
}
