//! The verdict on a name, and how it passes on to what the value holds.

use crate::lexicon::meaning::{Field, Kind, Payload, Role};

/// A shorter list of bytes is no key.
const KEY_BYTES: usize = 8;

/// A year, a month and a day.
const DATE_NUMBERS: usize = 3;

/// How surely a value belongs to a name, from the surest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Binding {
    /// A JSON member, a quoted assignment, a table's cell, the text of an element.
    Delimited,
    /// `name=value` or `--name value`.
    AfterEquals,
    /// `name: value` or `name = value`, which prose and code also have.
    AfterColon,
    /// The next item of a list, or "name is value".
    Adjacent,
    /// A word that follows in a sentence.
    InSentence,
}

/// The verdict of [`Scanner::name`](crate::Scanner::name) on a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// As one aligned word it is copied in one move, where seven bytes would stall the processor.
#[repr(align(8))]
pub struct Name {
    pub(crate) kind: Kind,
    pub(crate) binding: Binding,
    pub(crate) role: Role,
    pub(crate) payload: Payload,
    /// It is a command-line option, whose neighbour is surely its value.
    pub(crate) is_option: bool,
    /// No unknown word follows the phrase that gave it its kind.
    pub(crate) is_exact: bool,
    /// It is one word, as `secret` is, and so may label a thing that is none.
    pub(crate) is_one_word: bool,
}

impl Name {
    /// A longer string is no header's, option's or variable's name.
    pub const LONGEST: usize = 64;

    /// No name, or one that says nothing.
    pub const PLAIN: Self = Self::of(Kind::Plain);

    pub(crate) const fn of(kind: Kind) -> Self {
        Self {
            kind,
            binding: Binding::Delimited,
            role: Role::None,
            payload: Payload::Never,
            is_option: false,
            is_exact: true,
            is_one_word: false,
        }
    }

    pub(crate) const fn bound(self, binding: Binding) -> Self {
        Self { binding, ..self }
    }

    pub(crate) const fn with_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// Whether it may make a credential of its value.
    #[inline]
    pub const fn is_credential(self) -> bool {
        !matches!(
            self.kind,
            Kind::Plain
                | Kind::Descriptive
                | Kind::Content
                | Kind::Version
                | Kind::Id
                | Kind::Personal(_)
        )
    }

    /// Whether it may make a finding of its value.
    #[inline]
    pub const fn is_sensitive(self) -> bool {
        self.is_credential()
            || matches!(self.kind, Kind::Personal(_))
            || matches!(self.role, Role::Subject)
    }

    /// Whether a string or a number under it is judged by its own text alone, whatever else its
    /// record holds.
    #[inline]
    pub fn is_neutral(self) -> bool {
        !self.is_sensitive() && self.payload == Payload::Never && !self.role.may_name_scalar()
    }

    /// Whether a [neutral](Self::is_neutral) member of an object under it stays so.
    #[inline]
    pub fn passes_nothing_on(self) -> bool {
        !self.is_sensitive() && self.payload != Payload::Members
    }

    /// Whether the other members of its record could matter to it.
    #[inline]
    pub fn has_role(self) -> bool {
        self.role != Role::None || self.kind == Kind::KeyPart
    }

    /// Whether it has no say about its value or its record.
    pub(crate) fn is_idle(self) -> bool {
        self.is_neutral() && self.role == Role::None
    }

    /// Whether it says that its record describes a person.
    pub(crate) fn describes_person(self) -> bool {
        matches!(self.kind, Kind::Personal(field) if !matches!(field, Field::MaybeAddress | Field::MaybePerson))
    }

    /// Whether each item of its list is a row, to which its record's columns apply.
    #[inline]
    pub fn holds_rows(self) -> bool {
        self.role == Role::Rows
    }

    /// The name that counts for a cell under this name, which also stands in `column`: the surer one.
    #[inline]
    #[must_use]
    pub fn in_column(self, column: Option<&Self>) -> Self {
        let rank = |name: Self| {
            (
                matches!(name.kind, Kind::Password | Kind::Secret),
                name.is_credential(),
                name.is_sensitive(),
            )
        };
        column.copied().filter(|&it| it.is_sensitive() && rank(it) >= rank(self)).unwrap_or(self)
    }

    /// The same name, for a list that [holds rows](Self::holds_rows).
    pub(crate) fn of_rows(self) -> Self {
        Self { role: Role::Rows, ..self }
    }

    /// Whether it names an id, a time or a size.
    pub fn is_id(self) -> bool {
        self.kind == Kind::Id
    }

    /// The name that counts for the member `key` of an object that stands under `self`.
    #[inline]
    #[must_use]
    pub fn member(self, key: Self) -> Self {
        let says_nothing =
            self.kind == Kind::Plain && self.role == Role::None && self.payload == Payload::Never;
        if says_nothing { key } else { self.pass_on(key) }
    }

    fn pass_on(self, key: Self) -> Self {
        use Kind::{Content, InsideSecret, Key, Personal, Plain, VagueSecret};

        let kind = match (self.kind, key.kind, key.role) {
            (Kind::SecretMap, ..) => Kind::Password,
            (Personal(Field::Any), Plain | Kind::Descriptive | Kind::Id, _) => self.kind,
            (.., Role::Name | Role::DisplayName) if self.role == Role::Subject => {
                Personal(Field::MaybePerson)
            }
            (Plain | Kind::Descriptive | Kind::Id | Kind::Version | Content, own, _) => own,
            (Personal(Field::MaybeAddress), _, Role::AddressPart) => Personal(Field::Address),
            (_, Content, _) | (Personal(Field::Address), Plain, _) => self.kind,
            (Kind::Password | Kind::Secret | InsideSecret, Plain | Key, _) => InsideSecret,
            (Kind::Cookie, Plain | Key, _) => Kind::Token,
            (Kind::Token | Kind::Authorization | VagueSecret, Plain | Key, _) => VagueSecret,
            (_, own, _) => own,
        };
        let is_payload = self.payload == Payload::Members && key.role != Role::Name;
        Self { kind, payload: if is_payload { Payload::Always } else { key.payload }, ..key }
    }

    /// The name that counts for each item of a list that stands under `self`.
    #[inline]
    #[must_use]
    pub fn item(self) -> Self {
        let payload =
            if self.payload == Payload::Members { Payload::Always } else { Payload::Never };
        let role = if self.role == Role::Subject { self.role } else { Role::None };
        let kind = match self.kind {
            // `auth=("ada", "…")`
            Kind::Token => Kind::InsideSecret,
            Kind::Id | Kind::Version => Kind::Plain,
            kind => kind,
        };
        Self { kind, role, payload, ..self }
    }

    /// The name that counts for a value that merely follows it in a list, which may as well be a
    /// list of field names.
    #[inline]
    #[must_use]
    pub const fn neighbour(self) -> Option<Self> {
        let binding = if self.is_option { Binding::AfterEquals } else { Binding::Adjacent };
        let name = Self { is_option: self.is_option, ..Self::of(self.kind).bound(binding) };
        if name.is_sensitive() { Some(name) } else { None }
    }

    /// The size from which a value under it is a copy of a request or a result, if it ever is.
    /// `large` is the policy's size for that.
    #[inline]
    pub fn payload_from(self, is_container: bool, large: usize) -> Option<usize> {
        // `{}` and `""` hold nothing.
        let any = if is_container { 3 } else { 1 };
        match self.payload {
            Payload::Never | Payload::Members => None,
            Payload::IfLargeOrContainer if is_container => Some(any),
            Payload::IfLarge | Payload::IfLargeOrContainer => Some(large),
            Payload::Always => Some(any),
        }
    }

    /// From how many items a list of numbers under it is one value: a key's bytes, or a date.
    #[inline]
    pub(crate) fn numbers_from(self) -> Option<usize> {
        match self.kind {
            Kind::Personal(Field::Birth) => Some(DATE_NUMBERS),
            Kind::Password | Kind::Secret | Kind::Token | Kind::InsideSecret => Some(KEY_BYTES),
            // A model's `tokens` are numbers too, and so are the `keys` of a map.
            Kind::VagueSecret | Kind::Key => Some(2 * KEY_BYTES),
            _ => None,
        }
    }
}

impl Default for Name {
    fn default() -> Self {
        Self::PLAIN
    }
}
