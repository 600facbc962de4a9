//! Cryptocurrency addresses.

use std::ops::Range;

use crate::shapes::random::is_random;
use crate::text::alphabet::{ALNUM, HEX};
use crate::text::mix::Mix;
use sha2::{Digest, Sha256};

const BASE58: &[u8] = b"123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
const BECH32: &[u8] = b"qpzry9x8gf2tvdw0s3jn54khce6mua7l";

/// The address that `word` is, if its checksum says so.
pub(in crate::shapes) fn whole(text: &[u8], word: &Range<usize>) -> Option<Range<usize>> {
    let address = &text[word.clone()];
    let is_valid = match (address, address.len()) {
        // Ethereum's checksum is in the letter case, which no other hex of this length mixes.
        ([b'0', b'x', hex @ ..], 42) => HEX.spells(hex) && Mix::of(hex).has_both_cases(),
        ([b'b', b'c', b'1', ..] | [b't', b'b', b'1', ..], 42..=62) => is_bech32(address, 2),
        ([b'l', b't', b'c', b'1', ..], 43..=63) => is_bech32(address, 3),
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

fn place(alphabet: &[u8], byte: u8) -> Option<u32> {
    memchr::memchr(byte, alphabet).map(|place| place as u32)
}

/// Whether `address` spells `N` bytes, the last four from the double SHA-256 of the others.
fn is_base58_check<const N: usize>(address: &[u8]) -> bool {
    let mut bytes = [0u8; N];
    if !ALNUM.spells(address) || !is_random(address) {
        return false;
    }
    for &digit in address {
        let Some(mut carry) = place(BASE58, digit) else { return false };
        for byte in bytes.iter_mut().rev() {
            carry += u32::from(*byte) * 58;
            (*byte, carry) = (carry as u8, carry >> 8);
        }
    }
    let (payload, check) = bytes.split_at(N - 4);
    Sha256::digest(Sha256::digest(payload)).starts_with(check)
}

/// The check of BIP 173 or BIP 350, for a name of `name` bytes before the `1`.
fn is_bech32(address: &[u8], name: usize) -> bool {
    const GENERATOR: [u32; 5] = [0x3b6a_57b2, 0x2650_8e6d, 0x1ea1_19fa, 0x3d42_33dd, 0x2a14_62b3];
    let step = |sum: u32, value: u32| {
        let terms = GENERATOR.iter().enumerate().filter(|(bit, _)| (sum >> (25 + bit)) & 1 == 1);
        terms.fold(((sum & 0x1ff_ffff) << 5) ^ value, |sum, (_, term)| sum ^ term)
    };
    let letters = address[..name].iter().map(|&byte| u32::from(byte));
    let expanded =
        letters.clone().map(|byte| byte >> 5).chain([0]).chain(letters.map(|byte| byte & 31));
    let sum = address[name + 1..]
        .iter()
        .try_fold(expanded.fold(1, step), |sum, &byte| Some(step(sum, place(BECH32, byte)?)));
    matches!(sum, Some(1 | 0x2bc8_30a3))
}
