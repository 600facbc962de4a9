//! Ties each line of a run to the one before it.
//!
//! A line ends in a seal: `hash`, which anyone can check and which shows damage, and under a key
//! also `mac`, which shows forgery. The hash covers the line's own bytes up to the seal, so it
//! doesn't depend on how any library prints JSON.

use hmac::{Hmac, Mac};
use sha2::{Digest, Sha256};

pub(super) type Hash = [u8; 32];

/// What a run's first record is tied to.
pub(super) const ORIGIN: Hash = [0; 32];

const HASH_MEMBER: &str = r#","hash":""#;
const MAC_MEMBER: &str = r#"","mac":""#;
const END: &str = r#""}"#;

/// The same key makes pseudonyms of text that a server chooses. This label is not valid UTF-8, so
/// no server can have a part of a seal computed for it that way.
const LABEL: &[u8] = b"\xffmcp-hush audit\xff";

pub(super) struct Key(Hmac<Sha256>);

impl Key {
    pub(super) fn new(secret: &[u8]) -> Self {
        let hmac = Hmac::new_from_slice(secret).expect("HMAC takes a key of any length");
        Self(Mac::chain_update(hmac, LABEL))
    }

    pub(super) fn sign(&self, hash: &Hash) -> Hash {
        self.0.clone().chain_update(hash).finalize().into_bytes().into()
    }
}

/// A line taken apart.
pub(super) struct Sealed<'a> {
    /// A JSON object without its closing brace.
    pub(super) content: &'a str,
    pub(super) hash: Hash,
    pub(super) mac: Option<Hash>,
}

impl<'a> Sealed<'a> {
    pub(super) fn new(content: &'a str, previous: &Hash, key: Option<&Key>) -> Self {
        let hash = link(previous, content);
        Self { content, hash, mac: key.map(|key| key.sign(&hash)) }
    }

    /// Accepts nothing after the seal, where it would be outside the hash.
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let decode = |digits: &str| <Hash as hex::FromHex>::from_hex(digits).ok();
        let (content, seal) = line.strip_suffix(END)?.rsplit_once(HASH_MEMBER)?;
        let (hash, mac) = match seal.split_once(MAC_MEMBER) {
            Some((hash, mac)) => (hash, Some(decode(mac)?)),
            None => (seal, None),
        };
        Some(Self { content, hash: decode(hash)?, mac })
    }

    pub(super) fn follows(&self, previous: &Hash) -> bool {
        link(previous, self.content) == self.hash
    }

    pub(super) fn append_to(&self, lines: &mut String) {
        lines.extend([self.content, HASH_MEMBER, &hex::encode(self.hash)]);
        if let Some(mac) = self.mac {
            lines.extend([MAC_MEMBER, &hex::encode(mac)]);
        }
        lines.extend([END, "\n"]);
    }
}

fn link(previous: &Hash, content: &str) -> Hash {
    Sha256::new().chain_update(previous).chain_update(content).finalize().into()
}
