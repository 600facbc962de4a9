//! Seeded made-up values, and templates that hold them.

use std::ops::RangeInclusive;

use super::phrases::{GIVEN_NAMES, LEAKS, MESSAGES, NOUNS, SURNAMES, VERBS, WORDS};
use super::planted::Planted;

const HEX: &str = "0123456789abcdef";
const DIGITS: &str = "0123456789";
const BASE32: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const BASE62: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// Any fixed number will do: it makes every run see the same bytes.
const SEED: u64 = 0x6875_7368;

/// The source of everything random in a workload.
pub(super) struct Faker {
    rng: fastrand::Rng,
    pub(super) planted: Planted,
}

impl Faker {
    pub(super) fn new() -> Self {
        Self { rng: fastrand::Rng::with_seed(SEED), planted: Planted::default() }
    }

    pub(super) fn number(&mut self, range: RangeInclusive<usize>) -> usize {
        self.rng.usize(range)
    }

    pub(super) fn percent(&mut self, chance: u8) -> bool {
        self.rng.u8(..100) < chance
    }

    pub(super) fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.rng.usize(..items.len())]
    }

    /// Fills one of `templates`.
    pub(super) fn one_of(&mut self, templates: &[&str]) -> String {
        let template = self.pick(templates);
        self.fill(template)
    }

    /// Replaces each `$name` with a fresh value. A `~` ends a name and prints nothing.
    pub(super) fn fill(&mut self, template: &str) -> String {
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let end = part.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(part.len());
            let (name, rest) = part.split_at(end);
            text += &self.value(name);
            text += rest.strip_prefix('~').unwrap_or(rest);
        }
        text
    }

    fn value(&mut self, name: &str) -> String {
        match name {
            "word" => self.one_of(WORDS),
            "noun" => self.one_of(NOUNS),
            "verb" => self.one_of(VERBS),
            "title" => capitalised(self.one_of(NOUNS)),
            "d" => self.number(1..=9).to_string(),
            "n" => self.number(1..=999).to_string(),
            "big" => self.number(1_000..=9_999_999).to_string(),
            "ms" => self.fill("$n.$d$d"),
            "version" => self.fill("$d.$n.$d"),
            "clock" => {
                let [hour, minute, second] = [23, 59, 59].map(|most| self.number(0..=most));
                format!("{hour:02}:{minute:02}:{second:02}.{}", self.random(DIGITS, 3))
            }
            "date" => self.fill("2026-0$d-1$d"),
            "time" => self.fill("$date~T$clock~Z"),
            "epoch" => format!("179{}", self.random(DIGITS, 7)),
            "method" => self.one_of(&["GET", "GET", "GET", "POST", "POST", "PUT", "DELETE"]),
            "status" => self.one_of(&["200", "200", "200", "201", "204", "304", "404", "503"]),
            "file" => self.one_of(&["$noun.ts", "$noun_$noun.py", "$word.rs", "$noun-$n.json"]),
            "path" => self.one_of(&["/srv/app/$noun/$file", "src/$noun/$file", "/var/$noun/$file"]),
            "route" => {
                self.one_of(&["/v$d/$noun~s/$big", "/$noun~s?page=$d&sort=$noun", "/health"])
            }
            "host" => {
                self.one_of(&["$noun-$d.internal", "api.$word$noun.dev", "localhost:8$d$d$d"])
            }
            "url" => self.fill("https://$host$route"),
            "ip" => self.fill("10.$d.$d$d.1$d$d"),
            "hex" => self.random(HEX, 8),
            "random" => self.random(BASE62, 32),
            "span" => self.random(HEX, 16),
            "trace" => self.random(HEX, 32),
            "commit" => self.random(HEX, 40),
            "digest" => self.random(HEX, 64),
            "uuid" => {
                let [a, b, c, d, e] = [8, 4, 3, 3, 12].map(|length| self.random(HEX, length));
                format!("{a}-{b}-4{c}-a{d}-{e}")
            }
            "message" => self.one_of(MESSAGES),
            "leak" => self.one_of(LEAKS),
            "password" | "apikey" | "person" => {
                let secret = self.secret(name);
                self.planted.named.add(&secret);
                secret
            }
            _ => {
                let secret = self.secret(name);
                self.planted.shaped.add(&secret);
                secret
            }
        }
    }

    fn secret(&mut self, name: &str) -> String {
        match name {
            "email" => format!("{}{}", self.one_of(SURNAMES), self.fill(".$n@$word$noun.io")),
            "phone" => format!("+44 20 7{} {}", self.random(DIGITS, 3), self.random(DIGITS, 4)),
            "card" => with_luhn_digit(format!("4{}", self.random(DIGITS, 14))),
            "github" => format!("ghp_{}", self.random(BASE62, 36)),
            "aws" => format!("AKIA{}", self.random(BASE32, 16)),
            "stripe" => format!("sk_live_{}", self.random(BASE62, 24)),
            "google" => format!("AIza{}", self.random(BASE62, 35)),
            "slack" => {
                let [team, bot] = [12, 12].map(|length| self.random(DIGITS, length));
                format!("xoxb-{team}-{bot}-{}", self.random(BASE62, 24))
            }
            "jwt" => {
                let [claims, signature] = [48, 43].map(|length| self.random(BASE62, length));
                format!("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIx{claims}.{signature}")
            }
            // The peers' rules find this after `Bearer` and in a URL.
            "opaque" => format!("q7{}", self.random(BASE62, 26)),
            "password" => self.fill("$title-$word-$big"),
            "apikey" => self.fill("$random"),
            "person" => {
                format!("{} {}", self.one_of(GIVEN_NAMES), capitalised(self.one_of(SURNAMES)))
            }
            _ => panic!("no value is called ${name}"),
        }
    }

    fn random(&mut self, alphabet: &str, length: usize) -> String {
        (0..length).map(|_| char::from(*self.pick(alphabet.as_bytes()))).collect()
    }
}

fn capitalised(mut word: String) -> String {
    word[..1].make_ascii_uppercase();
    word
}

fn with_luhn_digit(digits: String) -> String {
    let values = digits.bytes().rev().map(|digit| usize::from(digit - b'0'));
    let weighted = values.zip([2, 1].into_iter().cycle()).map(|(value, weight)| value * weight);
    let sum: usize = weighted.map(|product| product / 10 + product % 10).sum();
    format!("{digits}{}", (10 - sum % 10) % 10)
}
