//! Tokens with no mark, known by the lengths and alphabets of their parts.

use std::ops::Range;

use super::random::{is_inside_blob, is_wordy};
use super::vendors;
use crate::finding::{Basis, Finding};
use crate::registry::{Detector, DetectorId, Group};
use crate::text::alphabet::{ALNUM, Alphabet, BASE64, DIGITS, HEX, HEX_DASH, UPPER, URL64};
use crate::text::bytes::{before, byte_at};
use crate::text::mix::Mix;
use Part::{Run, Text};

#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    Text(&'static str),
    /// From the first to the second number of bytes.
    Run(Alphabet, usize, usize),
}

/// `lead` ends where a long word starts, and `rest` goes on from there.
#[derive(Debug)]
pub(super) struct Layout {
    pub(super) id: &'static str,
    pub(super) lead: &'static [Part],
    pub(super) rest: &'static [Part],
}

const fn layout(id: &'static str, lead: &'static [Part], rest: &'static [Part]) -> Layout {
    Layout { id, lead, rest }
}

const fn exactly(alphabet: Alphabet, length: usize) -> Part {
    Run(alphabet, length, length)
}

pub(super) const LAYOUTS: &[Layout] = &[
    layout("telegram_bot_token", &[Run(DIGITS, 6, 12), Text(":")], &[Run(URL64, 33, 38)]),
    layout(
        "discord_bot_token",
        &[Run(URL64, 23, 28), Text("."), Run(URL64, 6, 7), Text(".")],
        &[Run(URL64, 25, 40)],
    ),
    layout("facebook_app_token", &[Run(DIGITS, 15, 17), Text("|")], &[Run(URL64, 27, 40)]),
    layout("sanctum_token", &[Run(DIGITS, 1, 9), Text("|")], &[Run(ALNUM, 40, 48)]),
    layout(
        "asana_token",
        &[exactly(DIGITS, 1), Text("/"), Run(DIGITS, 13, 17), Text(":")],
        &[exactly(ALNUM, 32)],
    ),
    layout(
        "asana_workspace_token",
        &[Text("2/"), Run(DIGITS, 13, 17), Text("/"), Run(DIGITS, 13, 17), Text(":")],
        &[exactly(ALNUM, 32)],
    ),
    layout("ghost_admin_key", &[exactly(HEX, 24), Text(":")], &[exactly(HEX, 64)]),
    layout("fal_key", &[exactly(HEX_DASH, 36), Text(":")], &[exactly(HEX, 32)]),
    layout("rancher_token", &[Text("token-"), exactly(ALNUM, 5), Text(":")], &[Run(ALNUM, 54, 64)]),
    layout(
        "bitwarden_token",
        &[Text("0."), exactly(HEX_DASH, 36), Text(".")],
        &[Run(ALNUM, 28, 32), Text(":"), Run(BASE64, 22, 24)],
    ),
    layout("zhipu_key", &[exactly(HEX, 32), Text(".")], &[exactly(ALNUM, 16)]),
    layout("close_key", &[], &[Text("api_"), exactly(ALNUM, 22), Text("."), Run(ALNUM, 20, 24)]),
    layout("truenas_key", &[], &[Run(DIGITS, 1, 3), Text("-"), exactly(ALNUM, 64)]),
    layout(
        "airtable_token",
        &[],
        &[Text("pat"), exactly(ALNUM, 14), Text("."), Run(ALNUM, 32, 64)],
    ),
    layout("mailchimp_key", &[], &[exactly(HEX, 32), Text("-us"), Run(DIGITS, 1, 2)]),
    layout(
        "mailgun_signing_key",
        &[],
        &[exactly(HEX, 32), Text("-"), exactly(HEX, 8), Text("-"), exactly(HEX, 8)],
    ),
    layout("deepl_free_key", &[], &[exactly(HEX_DASH, 36), Text(":fx")]),
    layout("ngrok_token", &[], &[exactly(ALNUM, 27), Text("_"), Run(ALNUM, 20, 22)]),
    layout("maxmind_key", &[], &[exactly(ALNUM, 6), Text("_"), exactly(ALNUM, 29), Text("_mmk")]),
    layout(
        "rapidapi_key",
        &[],
        &[
            exactly(HEX, 10),
            Text("msh"),
            exactly(HEX, 15),
            Text("p"),
            exactly(HEX, 6),
            Text("jsn"),
            exactly(HEX, 12),
        ],
    ),
    layout("stellar_seed", &[], &[Text("S"), exactly(UPPER, 55)]),
];

/// The length of a UUID, the commonest long word in logs.
const UUID: usize = 36;

/// Longer words are all indexed as one of this length.
const LONGEST: usize = 80;

/// Which layouts are worth trying, one bit for each.
struct Index {
    /// By the byte before the word.
    by_sign: [u32; 256],
    by_length: [u32; LONGEST + 1],
    /// Those with no lead, which may follow any byte.
    leadless: u32,
}

static INDEX: Index = {
    let mut index = Index { by_sign: [0; _], by_length: [0; _], leadless: 0 };
    let mut row = 0;
    while row < LAYOUTS.len() {
        match LAYOUTS[row].lead {
            [.., Text(sign)] => index.by_sign[sign.as_bytes()[0] as usize] |= 1 << row,
            _ => index.leadless |= 1 << row,
        }
        let (mut parts, mut least, mut most) = (LAYOUTS[row].rest, 0, 0);
        while let [part, later @ ..] = parts {
            (least, most) = match *part {
                Text(text) if !URL64.has(text.as_bytes()[0]) => break,
                Text(text) => (least + text.len(), most + text.len()),
                Run(_, low, high) => (least + low, most + high),
            };
            parts = later;
        }
        while least <= most && least <= LONGEST {
            index.by_length[least] |= 1 << row;
            least += 1;
        }
        row += 1;
    }
    index
};

pub(super) fn detectors() -> impl Iterator<Item = Detector> {
    let about = "a token known by the lengths of its parts";
    LAYOUTS.iter().map(move |layout| Detector::new(layout.id, Group::Credentials, about))
}

#[inline]
pub(super) fn in_long_word(text: &[u8], word: &Range<usize>) -> Option<Finding> {
    let mut candidates = (INDEX.by_sign[usize::from(before(text, word.start))] | INDEX.leadless)
        & INDEX.by_length[word.len().min(LONGEST)];
    // Every part that could hold a UUID has more after it.
    if word.len() == UUID
        && text[word.start + 8] == b'-'
        && text[word.start + 13] == b'-'
        && byte_at(text, word.end) != b':'
        && Mix::of(&text[word.clone()]).is_hex()
    {
        return None;
    }
    while candidates != 0 {
        let row = candidates.trailing_zeros() as usize;
        if let Some(range) = LAYOUTS[row].find(text, word) {
            return Some(Finding::new(
                range,
                DetectorId::vendor(vendors::COUNT + row),
                Basis::Lookalike,
            ));
        }
        candidates &= candidates - 1;
    }
    None
}

impl Layout {
    #[inline(never)]
    fn find(&self, text: &[u8], word: &Range<usize>) -> Option<Range<usize>> {
        let start = self.lead.iter().rev().try_fold(word.start, |end, part| match *part {
            Text(part) => text[..end].ends_with(part.as_bytes()).then(|| end - part.len()),
            Run(alphabet, least, most) => {
                Some(alphabet.start(text, end, most)).filter(|start| end - start >= least)
            }
        })?;
        let end = self.rest.iter().try_fold(word.start, |start, part| match *part {
            Text(part) => text[start..].starts_with(part.as_bytes()).then(|| start + part.len()),
            Run(alphabet, least, most) => {
                Some(alphabet.end(text, start, most)).filter(|end| end - start >= least)
            }
        })?;
        // Telegram's URLs put `bot` right before the token.
        let starts = !ALNUM.has(before(text, start)) || text[..start].ends_with(b"bot");
        let secret = &text[word.start..end];
        // A digest or a UUID may follow a number by chance, but has one letter case.
        let is_cased = |part: &Part| matches!(part,  Run(alphabet, _, 38..) if alphabet.has(b'z'));
        let looks_random = !self.rest.iter().any(is_cased) || Mix::of(secret).has_both_cases();
        (starts
            && !URL64.has(byte_at(text, end))
            && looks_random
            && !is_wordy(secret)
            && !is_inside_blob(text, start))
        .then_some(start..end)
    }
}
