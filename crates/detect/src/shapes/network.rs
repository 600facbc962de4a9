//! IP and hardware addresses.

use std::net::Ipv6Addr;
use std::ops::Range;

use super::context::{continues, name_before};
use crate::finding::Finding;
use crate::lexicon::network::{ADDRESS_NAMES, RELEASE_WORDS, VERSION_ENDINGS, VERSION_WORDS};
use crate::registry::DetectorId;
use crate::text::alphabet::{ALNUM, DIGITS, HEX, WORD};
use crate::text::bytes::{before, byte_at};
use crate::text::mix::Mix;

/// Eight full groups, the last two written as IPv4, with a port and a label's last letters.
const LONGEST_RUN: usize = 64;

/// Six pairs of hex digits and what separates them.
const MAC_LENGTH: usize = 17;

/// Room for four words.
const PHRASE: usize = 40;

/// The IPv4 address that starts at `start`.
pub(super) fn ipv4(text: &[u8], start: usize) -> Option<Range<usize>> {
    let (mut octets, mut end) = ([0u8; 4], start);
    for (place, octet) in octets.iter_mut().enumerate() {
        let from =
            if place == 0 { end } else { (byte_at(text, end) == b'.').then_some(end + 1)? };
        end = DIGITS.end(text, from, 4);
        if !(1..=3).contains(&(end - from)) || end - from == 2 && text[from] == b'0' {
            return None;
        }
        let value = text[from..end].iter().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'));
        *octet = value.try_into().ok()?;
    }
    let follows_number = before(text, start) == b'.'
        && (DIGITS.has(before(text, start - 1))
            || octets[0] < 10 && ALNUM.has(before(text, start - 1)));
    if matches!(octets[0], 0 | 127 | 255) || follows_number || ALNUM.has(byte_at(text, end)) {
        return None;
    }
    // No version starts like these, so a port may follow a dot, as in tcpdump's output.
    let is_sure = matches!(octets, [192, 168, ..] | [172, 16..32, ..] | [169, 254, ..]);
    (is_sure || !is_version(text, start..end, octets)).then_some(start..end)
}

fn is_version(text: &[u8], Range { start, end }: Range<usize>, octets: [u8; 4]) -> bool {
    let is_small = octets[0] < 32 && octets[1] < 32;
    let (next, second) = (byte_at(text, end), byte_at(text, end + 1));
    let has_port = next == b':' && second.is_ascii_digit();
    let goes_on = match next {
        b'.' if second.is_ascii_digit() => {
            is_small || byte_at(text, DIGITS.end(text, end + 1, 6)) == b'.'
        }
        b'-' => {
            is_small && ALNUM.has(second) && !text[end + 1..].starts_with(&text[start..start + 3])
        }
        b'.' | b'+' | b'~' | b'_' => is_small && ALNUM.has(second),
        _ => false,
    };
    if has_port || goes_on {
        return goes_on;
    }
    let name = name_before(text, start);
    match text[..start] {
        [.., b'=' | b'>' | b'<' | b'~', b'='] | [.., b'~'] => is_small,
        // A product in a user agent, or a directory of a package cache.
        [.., last, b'/'] if ALNUM.has(last) => {
            let product = name_before(text, start - 1);
            !ADDRESS_NAMES.ends(product)
                && octets[0] != 10
                && (is_small
                    || product[0].is_ascii_uppercase() && Mix::of(product).has_both_cases())
        }
        [.., last, b'-' | b'_'] if last.is_ascii_alphabetic() || is_small && octets[0] != 10 => {
            is_small && !ADDRESS_NAMES.ends(name_before(text, start - 1))
        }
        [.., epoch, b':'] if epoch.is_ascii_digit() && is_small && octets[0] != 10 => true,
        _ if VERSION_ENDINGS.ends(name) || VERSION_WORDS.has(name) => true,
        _ => {
            // In a table of pods or hosts, a private address follows such a name too.
            let is_package = name.first().is_some_and(u8::is_ascii_alphabetic)
                && (name.contains(&b'-') && (octets[0] != 10 || name.ends_with(b"-"))
                    || name.starts_with(b"lib"));
            is_small
                && (is_package || speaks_of_versions(text, start))
                && !ADDRESS_NAMES.ends(name)
                && octets[..2] != [10, 0]
        }
    }
}

/// Whether the words before `start` are about releases or standards.
fn speaks_of_versions(text: &[u8], start: usize) -> bool {
    let lead = &text[start.saturating_sub(PHRASE)..start];
    let words = lead.rsplit(|byte| !byte.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    lead.ends_with("§".as_bytes()) || words.take(4).any(|word| RELEASE_WORDS.has(word))
}

/// The IPv6 or hardware address in a run of hex digits, colons and dots.
pub(super) fn with_colons(
    text: &[u8],
    Range { mut start, mut end }: Range<usize>,
) -> Option<Finding> {
    if end - start > LONGEST_RUN || end - start < 5 {
        return None;
    }
    // Times and positions in source files have fewer colons than any address without `::`.
    let colons = text[start..end].iter().filter(|&&byte| byte == b':').count();
    if colons < 5 && !text[start..end].windows(2).any(|pair| pair == b"::") {
        return None;
    }
    // The run may have taken in the last letters of a label, as in `source:fe80::1`.
    if ALNUM.has(before(text, start)) || text[start] == b':' && text[start + 1] != b':' {
        start += text[start..end].iter().position(|&byte| byte == b':')? + 1;
    }
    if WORD.has(byte_at(text, end)) {
        end = start + text[start..end].iter().rposition(|&byte| !HEX.has(byte))?;
    }
    start += text[start..end].iter().take_while(|&&byte| byte == b'.').count();
    while let [.., b'.'] | [.., b'0'..=b'9' | b'A'..=b'f', b':'] = text[start..end] {
        end -= 1;
    }
    let run = &text[start..end];
    // BSD's `arp` drops leading zeros, and netfilter logs two addresses and a type as one.
    let is_short = || {
        let mut groups = run.split(|&byte| byte == b':');
        groups.clone().count() == 6
            && Mix::of(run).has_letter()
            && groups.all(|group| matches!(group.len(), 1 | 2) && HEX.spells(group))
    };
    let is_frame = text[..start].ends_with(b"MAC=") && run.len() % 3 == 2;
    if (run.len() == MAC_LENGTH || is_frame) && is_pairs(run, b':') || is_short() {
        return is_assigned(run).then(|| Finding::shape(start..end, DetectorId::MAC));
    }
    let length = ipv6(run).or_else(|| {
        let port = run.iter().rposition(|byte| !byte.is_ascii_digit())?;
        ipv6(&run[..port])
    })?;
    Some(Finding::shape(start..start + length, DetectorId::IP))
}

/// The length of `run` if it is an address, and no slice such as `1::2` or path such as `f64::E`.
fn ipv6(run: &[u8]) -> Option<usize> {
    let groups = run.split(|&byte| byte == b':' || byte == b'.').filter(|group| !group.is_empty());
    let first = groups.clone().next()?;
    let is_full = groups.clone().any(|group| group.len() >= 3);
    let count = groups.count();
    let is_likely = match run {
        [b':', ..] => count >= 2,
        _ => {
            count >= 3 && is_full
                || matches!(first, [b'2' | b'3', _, _, _] if count >= 2)
                || matches!(first, [b'f' | b'F', _, _, _])
        }
    };
    let is_mask = first.eq_ignore_ascii_case(b"ffff") && run[0] != b':';
    if !is_likely || is_mask || !Mix::of(run).has_digit() && count < 4 {
        return None;
    }
    let address: Ipv6Addr = str::from_utf8(run).ok()?.parse().ok()?;
    let address = address.to_canonical();
    (!address.is_loopback() && !address.is_unspecified()).then_some(run.len())
}

fn is_pairs(bytes: &[u8], separator: u8) -> bool {
    bytes
        .chunks(3)
        .all(|pair| HEX.spells(&pair[..2]) && pair.get(2).is_none_or(|&b| b == separator))
}

/// All zeros and the broadcast address say nothing about a machine.
fn is_assigned(mac: &[u8]) -> bool {
    let all = |digit: u8| mac.iter().all(|&byte| !HEX.has(byte) || byte | 0x20 == digit);
    !all(b'0') && !all(b'f')
}

/// A word such as `0A-23-F5-67-89-AC`. With no letter it may be a date and a time.
#[inline]
pub(super) fn dashed_mac(text: &[u8], word: &Range<usize>) -> Option<Range<usize>> {
    let mac = &text[word.clone()];
    (mac.len() == MAC_LENGTH
        && is_pairs(mac, b'-')
        && is_assigned(mac)
        && (Mix::of(mac).has_letter() || !is_time(mac)))
    .then(|| word.clone())
}

fn is_time(pairs: &[u8]) -> bool {
    let most: [&[u8]; 6] = [b"99", b"31", b"31", b"23", b"59", b"59"];
    !pairs.starts_with(b"00") && pairs.chunks(3).zip(most).all(|(pair, most)| pair[..2] <= *most)
}

/// Cisco's form, `0a23.f567.89ac`, starting at `start`.
pub(super) fn dotted_mac(text: &[u8], start: usize) -> Option<Range<usize>> {
    let mac = text.get(start..)?.get(..14)?;
    (mac.chunks(5).all(|group| HEX.spells(&group[..4]) && group.get(4).is_none_or(|&b| b == b'.'))
        && !WORD.has(before(text, start))
        && before(text, start) != b'.'
        && !continues(text, start + mac.len())
        && is_assigned(mac))
    .then(|| start..start + mac.len())
}
