//! What a name can mean.

/// What a name promises. The weaker the promise, the more its value has to look like a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Plain,
    /// Describes something, as `type` and `user` do, and so is no part of a secret around it.
    Descriptive,
    /// Stands for whatever is around it, as `value` does.
    Content,
    /// Its dotted numbers are no addresses.
    Version,
    /// An id, a digest, a file or a cursor: what only looks like a token or a card is none.
    Id,
    /// A person chose the value, so it may be any word.
    Password,
    /// `pass` and `pwd`, which test runners and shells also print.
    Pass,
    /// Surely a credential: `api_key`.
    Secret,
    /// A token that a model has to send back: `confirm_token`.
    Handle,
    /// A credential, unless the value is a word: `token`.
    Token,
    /// An unknown name inside `credentials` or `password`.
    InsideSecret,
    /// Every member is a credential, whatever its name: the data of a Kubernetes secret.
    SecretMap,
    /// A credential if the value is random: `stripe_key`, `signature`.
    VagueSecret,
    /// A bare `key`, which maps and caches also have.
    Key,
    /// A private member of a JSON Web Key, if the value is long enough: `d`.
    KeyPart,
    /// A credential only in a URL's query: `code`.
    Query,
    /// A few secret digits.
    Pin,
    Session,
    Authorization,
    Cookie,
    Personal(Field),
}

/// A kind of personal data that its name gives away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    /// Surely a person's name: `last_name`.
    Person,
    /// A person's name if it reads like one: `name`, in a record of a person.
    MaybePerson,
    Birth,
    /// Surely a postal address: `street`.
    Address,
    /// A postal address if it reads like one: `address`.
    MaybeAddress,
    Email,
    CardCode,
    Card,
    Phone,
    Ssn,
    Iban,
    NationalId,
    Account,
    /// Anything at all: the policy's `personal_names`.
    Any,
}

/// What a key has to do with the other members of its record. `judge/record.rs` has the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    None,
    /// `name`: of the record's value, or of a person.
    Name,
    DisplayName,
    /// It holds the name of the record's value: `key`, `field`.
    Label,
    /// It describes the element of a page into which the record's `text` is typed.
    Element,
    /// Only a cookie has it: `httpOnly`.
    CookieFlag,
    Type,
    /// `kind`, as in Kubernetes.
    Resource,
    ApiVersion,
    /// The `kty` of a JSON Web Key.
    KeyType,
    GrantType,
    JsonRpc,
    Method,
    Uri,
    /// It holds SQL.
    Statement,
    Value,
    Input,
    Data,
    /// The contents of a block of a tool's result.
    Block,
    Code,
    Params,
    /// `result` or `error`.
    Outcome,
    Bindings,
    /// The names of a table's columns, and a list of its rows.
    Columns,
    Rows,
    /// It holds a person, or that person's name: `customer`.
    Subject,
    /// A part of a postal address: `city`.
    AddressPart,
}

/// When a value is a copy of a request or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Payload {
    Never,
    /// Each of its members is one, except `name`: the `params` of a message.
    Members,
    IfLarge,
    IfLargeOrContainer,
    Always,
}

impl Role {
    /// Whether a clue in its record may give a name to a string or a number under it.
    pub(crate) const fn may_name_scalar(self) -> bool {
        matches!(
            self,
            Self::Name
                | Self::DisplayName
                | Self::Code
                | Self::Value
                | Self::Input
                | Self::Data
                | Self::Block
                | Self::Outcome
        )
    }
}
