//! The words that stand around a secret, or in its place.

use super::list::Words;

/// Words that report on a value or give its type.
pub(crate) const STATES: &Words = &Words::new(
    "null nil none undefined nan true false yes no on off n/a empty unset set not missing \
     present absent required optional ok valid invalid incorrect wrong expired revoked unknown \
     enabled disabled provided configured loaded found changed updated accepted rejected denied \
     failed error success skipped mismatch unchanged redacted masked hidden filtered omitted \
     removed scrubbed sensitive string str bytes text int number bool boolean object any \
     varchar secretstr include omit same-origin bearer basic default auto granted allowed \
     pending oauth2 unauthorized forbidden placeholder todo done passed \
     falsch ungültig inválida fehlt leer incorrecta incorrecto incorreta requerida obligatoria \
     obrigatória obligatoire erforderlich manquant requis invalide",
);

/// Words of a validator's message about a value.
pub(crate) const COMPLAINTS: &Words = &Words::new(
    "must should cannot can't required invalid incorrect missing not too enter expired please \
     expected",
);

/// The first words of a stand-in such as `YOUR_API_KEY`.
pub(crate) const INSTRUCTIONS: &Words = &Words::new("your insert replace");

/// Tags of YAML that refer to a secret kept elsewhere.
pub(crate) const TAGS: &Words = &Words::new("!vault !secret !Ref !Sub !ENV");

/// Endings of the names of variables that hold a secret: `$db_password`.
pub(crate) const SECRET_ENDINGS: &Words =
    &Words::new("password passwd pass pwd pw secret token key credentials");

/// Passwords that are also words of ordinary logs, beside those of the vocabulary.
pub(crate) const DEFAULT_PASSWORDS: &Words = &Words::new(
    "changeme changeit change-me change_me minioadmin keycloak wordpress 12345678 123456789 \
     1234567890 00000000",
);

/// Schemes that are known under any name. An authorization header may have any other.
pub(crate) const SCHEMES: &Words =
    &Words::new("bearer basic token digest negotiate ntlm apikey oauth");

/// The schemes that are no word of a prompt or a password, so that credentials surely follow them.
pub(crate) const SURE_SCHEMES: &Words = &Words::new("bearer");

/// What follows the cookie itself in `Set-Cookie`.
pub(crate) const COOKIE_ATTRIBUTES: &Words =
    &Words::new("path domain expires max-age samesite priority version");

/// Verbs after which a sentence gives the value: "the password is …".
pub(crate) const COPULAS: &Words = &Words::new("is was now es est ist lautet");

/// Words that may come before one of those, or before "to": "has been changed to …".
pub(crate) const AUXILIARIES: &Words = &Words::new("set to changed reset by has been with value");

/// Words before the owner of a secret: "password for ada: …".
pub(crate) const OWNERSHIP: &Words = &Words::new("for für para pour");

/// Words after which a random value is something else than the secret: "token issued to …".
pub(crate) const OTHER_SUBJECTS: &Words = &Words::new(
    "for in at on of from to by with and or id ids uuid session request trace user client account \
     commit hash digest fingerprint sha file job version name project tenant",
);

/// Words that a wallet's seed phrase never has.
pub(crate) const NOT_SEED_WORDS: &Words = &Words::new("the and was for");

/// The levels that start a new message in a logger's column.
pub(crate) const LEVELS: &Words = &Words::new("debug info warning error critical");

/// What may follow a number in a measure.
pub(crate) const UNITS: &Words = &Words::new(
    "ns us µs ms s sec m min h d b kb kib mb mib gb gib tb k x px hz khz mhz ghz bps kbps mbps \
     st nd rd th",
);

/// What Node.js prints in brackets in place of a value: `[Function: name]`.
pub(crate) const NODE_LABELS: &Words = &Words::new("Function AsyncFunction Getter Setter Circular");

/// Functions whose first argument is the password that they hash or encrypt.
pub(crate) const HASHERS: &Words = &Words::new(
    "crypt digest md5 sha1 sha2 sha256 sha512 bcrypt hashpw encrypt aes_encrypt pgp_sym_encrypt",
);

/// What a secret is hashed, encoded or kept with.
pub(crate) const ALGORITHMS: &Words = &Words::new(
    "md5 sha1 sha-1 sha256 sha-256 sha512 sha-512 base64 aes128 aes-128 aes256 aes-256 argon2 \
    argon2id bcrypt scrypt pbkdf2 1password",
);
