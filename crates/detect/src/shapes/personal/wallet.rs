//! Cryptocurrency addresses.

use std::ops::Range;

use bech32::primitives::decode::UncheckedHrpstring;
use bech32::{Bech32, Bech32m};

use crate::shapes::random::is_random;
use crate::text::alphabet::HEX;
use crate::text::mix::Mix;

/// The address that `word` is, if its checksum says so.
pub(in crate::shapes) fn whole(text: &[u8], word: &Range<usize>) -> Option<Range<usize>> {
    let address = &text[word.clone()];
    let is_valid = match (address, address.len()) {
        // Ethereum's checksum is in the letter case, which no other hex of this length mixes.
        ([b'0', b'x', hex @ ..], 42) => HEX.spells(hex) && Mix::of(hex).has_both_cases(),
        ([b'b', b'c', b'1', ..] | [b't', b'b', b'1', ..], 42..=62) => is_bech32(address),
        ([b'l', b't', b'c', b'1', ..], 43..=63) => is_bech32(address),
        // Bitcoin, Litecoin, Dogecoin, Tron and Dash.
        ([b'1' | b'3' | b'L' | b'M' | b'D' | b'T' | b'X', ..], 26..=35) => {
            is_base58_check::<25>(address)
        }
        _ => false,
    };
    is_valid.then(|| word.clone())
}

/// The private key in wallet import format that `word` is, if its checksum says so.
pub(in crate::shapes) fn private_key(text: &[u8], word: &Range<usize>) -> Option<Range<usize>> {
    let key = &text[word.clone()];
    let is_valid = match (key[0], key.len()) {
        (b'5', 51) => is_base58_check::<37>(key),
        (b'K' | b'L', 52) => is_base58_check::<38>(key),
        _ => false,
    };
    is_valid.then(|| word.clone())
}

/// Whether `address` spells `N` bytes, of which the last four are a checksum.
fn is_base58_check<const N: usize>(address: &[u8]) -> bool {
    is_random(address) && bs58::decode(address).with_check(None).onto(&mut [0; N]).is_ok()
}

/// The check of BIP 173 or BIP 350.
fn is_bech32(address: &[u8]) -> bool {
    let parsed = str::from_utf8(address).ok().and_then(|text| UncheckedHrpstring::new(text).ok());
    parsed.is_some_and(|it| it.has_valid_checksum::<Bech32>() || it.has_valid_checksum::<Bech32m>())
}
