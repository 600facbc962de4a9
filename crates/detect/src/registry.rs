//! The one list of detectors.

use std::borrow::Cow;

/// The kind of data that a detector finds. A policy may set one action for a whole group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// Anything that grants access.
    Credentials,
    /// Data about a person.
    Personal,
    /// Details of the machine and its network.
    Internal,
}

/// One kind of finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Detector {
    /// The name shown in a mask and used in a policy: `[a-z0-9_]+`.
    pub id: Cow<'static, str>,
    /// The group that it belongs to.
    pub group: Group,
    /// What it finds, in a few words.
    pub about: &'static str,
}

impl Detector {
    pub(crate) const fn new(id: &'static str, group: Group, about: &'static str) -> Self {
        Self { id: Cow::Borrowed(id), group, about }
    }
}

/// A position in [`Scanner::detectors`](crate::Scanner::detectors): first the detectors listed
/// here, then one for each row of the vendor tables, then the user's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DetectorId(u32);

macro_rules! detectors {
    ($($name:ident $id:literal $group:ident $about:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name,)* }
        pub(crate) const DETECTORS: &[Detector] = &[$(Detector::new($id, Group::$group, $about),)*];
        impl DetectorId {
            $(#[doc = concat!("Finds ", $about, ".")]
            pub const $name: Self = Self(Position::$name as u32);)*
        }
    };
}

// Where two find the same text, the earlier one names the mask.
detectors! {
    KNOWN_VALUE "known_value" Credentials "a secret learned from the environment, a file, a request or earlier output",
    URL_PASSWORD "url_password" Credentials "the password in a URL or a DSN",
    PRIVATE_KEY "private_key" Credentials "a private key in PEM, OpenSSH, PGP or PuTTY form",
    JWT "jwt" Credentials "a JSON Web Token, signed or encrypted, whole or cut off",
    ENCODED "encoded_credentials" Credentials "JSON in base64 that holds a key or a password",
    WALLET_KEY "wallet_key" Credentials "a Bitcoin private key in wallet import format",
    TOKEN "token" Credentials "a short prefix with a long random body, or a bare 40-character key",
    EMAIL "email" Personal "an email address",
    IBAN "iban" Personal "an international bank account number",
    CARD "card" Personal "a payment card number, or track data",
    SSN "ssn" Personal "a US social security or taxpayer number",
    NATIONAL_ID "national_id" Personal "an identity, tax, health, passport or licence number",
    BANK_ACCOUNT "bank_account" Personal "an account or routing number after its label",
    BIRTH_DATE "birth_date" Personal "a date after words such as `born on`",
    PHONE "phone" Personal "a phone number",
    WALLET "wallet" Personal "a cryptocurrency address",
    STREET "street_address" Personal "a house number with its street, or a post office box",
    MAC "mac" Internal "a hardware address",
    IP "ip" Internal "an IPv4 or IPv6 address that is not loopback or unspecified",
    HOME "home" Internal "the user name in a home directory's path",
    AUTHORIZATION "authorization" Credentials "the credentials of an authorization header",
    COOKIE "cookie" Credentials "the values of a cookie header",
    SESSION_ID "session_id" Credentials "a random value under a session's name",
    URL_SECRET "url_secret" Credentials "the signature, key or code in a URL's query",
    SECRET "secret" Credentials "a value under a secret-looking name",
    PERSONAL_FIELD "personal_field" Personal "a value under a personal name, such as `last_name`",
    // A custom rule may have the id of a detector from here on, so a new one goes at the end.
    PERSON "person" Personal "a person's name, in a record of a person or in a sentence",
    WORD "word" Personal "a word outside the vocabulary, under `words: {otherwise: mask}`",
}

impl DetectorId {
    /// No detector, and not in the list: a copy of a request or a result, to be left out.
    pub const PAYLOAD: Self = Self(u32::MAX);

    pub(crate) const fn at(index: usize) -> Self {
        Self(index as u32)
    }

    /// The detector of a row of the vendor tables.
    pub(crate) const fn vendor(row: usize) -> Self {
        Self::at(DETECTORS.len() + row)
    }

    /// Its position in [`Scanner::detectors`](crate::Scanner::detectors).
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its group, unless it is a vendor's, a custom one or [`PAYLOAD`](Self::PAYLOAD).
    pub(crate) fn listed_group(self) -> Option<Group> {
        DETECTORS.get(self.index()).map(|detector| detector.group)
    }
}
