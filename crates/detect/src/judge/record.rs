//! What the members of one record say about each other: `name` about `value`, `email` about `name`.
//!
//! A member may be a clue, and a member may await one. The reader of text and the walk through
//! JSON both follow these rules, so they judge a record alike.

use super::columns;
use super::name::Name;
use super::names::Names;
use super::personal;
use crate::lexicon::keys::{BLOCK_TYPES, CONTROLS, METHODS};
use crate::lexicon::meaning::{Field, Kind, Payload, Role};

/// The shortest key in use has 128 bits, which base64 writes in this many bytes.
const KEY_PART_BYTES: usize = 22;

/// The clues that a record's members have given.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The name that its `name` or `key` holds.
    label: Option<Name>,
    /// The names of the parameters of its SQL statement, or of its columns.
    parameters: Vec<Name>,
    /// Whether those are columns, which apply to each row.
    has_columns: bool,
    /// The name of the field that its `text` is typed into.
    element: Option<Name>,
    is_cookie: bool,
    is_person: bool,
    is_secret: bool,
    is_manifest: bool,
    is_web_key: bool,
    is_code_grant: bool,
    is_message: bool,
    is_block: bool,
}

impl Record {
    /// Whether a clue could change what becomes of a member. A list or an object has no `value`.
    #[inline]
    pub fn depends_on_siblings(key: Name, value: Option<&[u8]>) -> bool {
        match (key.role, value) {
            (Role::Name | Role::DisplayName, Some(value)) => {
                personal::reads_as_name(value) || value.contains(&b'\\')
            }
            (Role::Code, Some(value)) => value.len() >= 12,
            (Role::Params | Role::Bindings | Role::Rows, None) => true,
            (Role::None, Some(value)) => key.kind == Kind::KeyPart && value.len() >= KEY_PART_BYTES,
            (Role::Value | Role::Input | Role::Data | Role::Block | Role::Outcome, _) => true,
            _ => false,
        }
    }

    /// Whether the strings in a list under `key` are clues. A validator gives a field's place as a
    /// list of steps.
    pub fn takes_items(key: Name) -> bool {
        matches!(key.role, Role::Label | Role::Columns)
    }

    /// Takes note of a member with a string or a number, or of a string in a member's list. Says
    /// whether that was a new clue.
    pub(crate) fn note(&mut self, names: &Names, key: Name, value: &[u8]) -> bool {
        let clue = match key.role {
            _ if key.describes_person() => &mut self.is_person,
            Role::Type if BLOCK_TYPES.has(value) => &mut self.is_block,
            Role::Uri => &mut self.is_block,
            Role::CookieFlag => &mut self.is_cookie,
            Role::KeyType => &mut self.is_web_key,
            Role::Resource if value == b"Secret" => &mut self.is_secret,
            Role::ApiVersion if value == b"v1" => &mut self.is_manifest,
            Role::GrantType if value == b"authorization_code" => &mut self.is_code_grant,
            Role::JsonRpc if value.starts_with(b"2") => &mut self.is_message,
            Role::Method if METHODS.has(value) => &mut self.is_message,
            Role::Columns => {
                columns::push(&mut self.parameters, names.judge(value));
                self.has_columns = true;
                return false;
            }
            Role::Element if self.element.is_none() && value.len() <= Name::LONGEST => {
                self.element =
                    Some(names.judge(without_control(value))).filter(|name| name.is_credential());
                return self.element.is_some();
            }
            Role::Statement if self.parameters.is_empty() => {
                self.parameters = columns::of_statement(names, value);
                return !self.parameters.is_empty();
            }
            Role::Name | Role::Label | Role::Type
                if self.label.is_none() && value.len() <= Name::LONGEST =>
            {
                self.label = Some(names.judge(value)).filter(|name| name.neighbour().is_some());
                // A `type` of `token` or `session` says what the record is, not what its value is.
                self.label.take_if(|name| key.role == Role::Type && name.kind != Kind::Password);
                return self.label.is_some();
            }
            _ => return false,
        };
        !std::mem::replace(clue, true)
    }

    /// The name that the clues give to a member that [depends](Self::depends_on_siblings) on them,
    /// if they give any.
    #[inline]
    pub fn name(&self, member: Name) -> Option<Name> {
        let as_payload = |payload| Some(Name { payload, ..member });
        let labelled =
            || self.label.map(|it| Name { is_exact: it.is_exact, ..member.with_kind(it.kind) });
        match member.role {
            Role::Input | Role::Data | Role::Block if self.is_block => as_payload(Payload::Always),
            Role::Block => self.element.map(|element| member.with_kind(element.kind)),
            Role::Value if self.is_cookie && self.label.is_none() => {
                Some(member.with_kind(Kind::Cookie))
            }
            Role::Value | Role::Input => labelled(),
            Role::Name | Role::DisplayName if self.is_person => {
                Some(member.with_kind(Kind::Personal(Field::MaybePerson)))
            }
            Role::None if self.is_web_key && member.kind == Kind::KeyPart => {
                Some(member.with_kind(Kind::Secret))
            }
            Role::Data | Role::Bindings if self.has_columns => {
                Some(Name { role: Role::Rows, ..member })
            }
            Role::Data if self.is_secret => Some(member.with_kind(Kind::SecretMap)),
            // `kubectl` prints a secret's data before its kind, which may be many lines off.
            Role::Data if self.is_manifest => Some(member.with_kind(Kind::VagueSecret)),
            Role::Data => labelled(),
            Role::Code if self.is_code_grant => Some(member.with_kind(Kind::Token)),
            Role::Params if self.is_message => as_payload(Payload::Members),
            Role::Outcome if self.is_message => as_payload(Payload::Always),
            Role::Params | Role::Bindings | Role::Rows if !self.parameters.is_empty() => {
                Some(member)
            }
            _ => None,
        }
    }

    /// The names of the items of a member's list by their places, or of each [row](Name::holds_rows).
    pub fn columns(&self, member: Name) -> &[Name] {
        if matches!(member.role, Role::Params | Role::Bindings | Role::Rows)
            || member.role == Role::Data && self.has_columns
        {
            &self.parameters
        } else {
            &[]
        }
    }
}

/// The `Password` of `Password input field`.
fn without_control(mut description: &[u8]) -> &[u8] {
    while let Some(space) = memchr::memrchr(b' ', description)
        && CONTROLS.has(&description[space + 1..])
    {
        description = &description[..space];
    }
    description
}
