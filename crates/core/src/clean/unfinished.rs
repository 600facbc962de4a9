//! What one log leaves open for the next, since a program may log a text one line at a time: a record
//! or a table in data that is a string, and a private key in any member.

use mcp_hush_detect::Context;

/// A program logs one such text at a time, but other members may seem to start one.
const MOST_MEMBERS: usize = 4;
/// How many logs without the member may stand between two of its lines.
const MOST_LOGS_BETWEEN: u8 = 4;
/// Only so much of a key is kept and compared.
const KEY_BYTES: usize = 64;

struct Member {
    key: Vec<u8>,
    context: Context,
    /// How many logs have begun since it was last seen.
    age: u8,
}

/// The members whose latest strings were left open. Data that is a string has the empty key.
#[derive(Default)]
pub(crate) struct Unfinished(Vec<Member>);

impl Unfinished {
    #[inline]
    pub(crate) fn has_message(&self) -> bool {
        self.0.iter().any(|member| member.key.is_empty())
    }

    #[inline]
    pub(super) fn has_members(&self) -> bool {
        self.0.iter().any(|member| !member.key.is_empty())
    }

    /// Forgets the members that have been missing for too long.
    #[inline]
    pub(super) fn begin_log(&mut self) {
        self.0.retain_mut(|member| {
            member.age += 1;
            member.age <= MOST_LOGS_BETWEEN + 1
        });
    }

    /// Takes out what the last string under `key` has left open.
    #[inline]
    pub(super) fn take(&mut self, key: &[u8]) -> Context {
        let place = self.0.iter().position(|member| member.key == shortened(key));
        place.map_or_else(Context::default, |place| self.0.remove(place).context)
    }

    /// Keeps what a string under `key` has left open, if anything.
    #[inline]
    pub(super) fn keep(&mut self, key: &[u8], context: Context) {
        if context.is_open() {
            if self.0.len() == MOST_MEMBERS {
                self.0.remove(0);
            }
            self.0.push(Member { key: shortened(key).into(), context, age: 0 });
        }
    }
}

fn shortened(key: &[u8]) -> &[u8] {
    &key[..key.len().min(KEY_BYTES)]
}
