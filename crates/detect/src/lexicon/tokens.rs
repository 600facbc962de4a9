//! The words in and around tokens.

use super::list::Words;

/// Prefixes that APIs give to the ids of their objects, and that tools give to digests and files.
pub(crate) const OBJECT_PREFIXES: &Words = &Words::new(
    "acct agent asst assistant batch bpc build cache call cfile ch \
    chatcmpl chunk cmpl cntr container conv cs ctc cus diff doc dpl ev eval evalrun event evt fc file \
    ft ftjob gen id ii img in index item job md5 mcp mcpl message modr msg msgbatch node obj order \
    org pi plan pm pod price prj prod proj py re req request resp rs run seti sha sha1 sha256 \
    sha384 sha512 si span srvtoolu step sub task team temp test thread tmp tool toolu tooluse trace \
    tx txn upload user vs vsfb ws",
);

/// Parts of a prefix that announce a credential.
pub(crate) const SECRET_PARTS: &Words = &Words::new(
    "sk ak rk pk pat sat key keys apikey api token tok tkn secret sec auth \
    oauth live priv private pwd pw access refresh bearer cred",
);

/// What only a JSON document with credentials has.
pub(crate) const CREDENTIAL_MEMBERS: &str = r#""kty" "auths" service_account private_key password" secret" Secret" api_key" apiKey" access_token" refresh_token""#;

/// Endings of such parts.
pub(crate) const SECRET_PART_ENDINGS: &Words = &Words::new("token secret");

/// What may stand between a vendor's name and its key.
pub(crate) const KEY_WORDS: &Words = &Words::new(
    "api key apikey token apitoken secret access private auth app client \
    license personal pat is",
);
