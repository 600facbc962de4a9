//! The grammar: where each part of a JSON text ends. It keeps no list of them.

use fearless_simd::{Level, Simd, dispatch};
use smallvec::SmallVec;

use super::string;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Null,
    Bool,
    Number,
    /// `NaN`, `Infinity` or `-Infinity`.
    NotFinite,
    String,
    Array,
    Object,
    /// An array or object whose contents aren't listed: too deep, too many, or not needed.
    Unparsed,
}

/// In ASCII each closing bracket stands two places after its opening one.
pub(super) fn closer_of(opener: u8) -> u8 {
    opener + 2
}

/// The texts of the items of a valid `text`, if it is an array. It takes no memory for them.
pub(super) fn elements(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut next = text.starts_with(b"[").then_some(1);
    std::iter::from_fn(move || {
        let at = next.take()?;
        dispatch!(Level::new(), simd => {
            let mut reader = Reader { simd, text, is_nonstandard: false };
            let start = reader.space(at);
            let end = reader.skip_container(start)?;
            next = Some(reader.space(end) + 1);
            Some(&text[start..end])
        })
    })
}

/// Each method takes the position where its part starts, and returns where it ends. All are
/// inlined, so that the reader stays in registers and uses its caller's vector instructions.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a, S> {
    pub(super) simd: S,
    pub(super) text: &'a [u8],
    /// Whether it has met something that only a lenient client would accept.
    pub(super) is_nonstandard: bool,
}

impl<S: Simd> Reader<'_, S> {
    /// Validates a value of any depth without listing it, in a byte for each level.
    #[inline(always)]
    pub(super) fn skip_container(&mut self, mut at: usize) -> Option<usize> {
        let mut closers = SmallVec::<[u8; 32]>::new();
        loop {
            match *self.text.get(at)? {
                opener @ (b'{' | b'[') => {
                    let closer = closer_of(opener);
                    at = self.space(at + 1);
                    if self.text.get(at) != Some(&closer) {
                        closers.push(closer);
                        at = self.entry(at, closer)?;
                        continue;
                    }
                    at += 1;
                }
                _ => at = self.scalar(at)?.2,
            }
            loop {
                let Some(&closer) = closers.last() else { return Some(at) };
                at = self.space(at);
                match *self.text.get(at)? {
                    b',' => break at = self.entry(self.space(at + 1), closer)?,
                    byte if byte == closer => closers.pop(),
                    _ => return None,
                };
                at += 1;
            }
        }
    }

    /// Where the value of the entry at `at` starts.
    #[inline(always)]
    fn entry(&mut self, at: usize, closer: u8) -> Option<usize> {
        if closer == b'}' { Some(self.key(at)?.2) } else { Some(at) }
    }

    /// Whether the key has escapes, where it ends, and where its value starts.
    #[inline(always)]
    pub(super) fn key(&mut self, at: usize) -> Option<(bool, usize, usize)> {
        if self.text.get(at) != Some(&b'"') {
            return None;
        }
        let (end, escaped) = string::skip(self.simd, self.text, at + 1, &mut self.is_nonstandard)?;
        if let Some([b':', b'!'..=0xff]) = self.text.get(end..end + 2) {
            return Some((escaped, end, end + 1));
        }
        let colon = self.space(end);
        (self.text.get(colon) == Some(&b':')).then(|| (escaped, end, self.space(colon + 1)))
    }

    #[inline(always)]
    pub(super) fn scalar(&mut self, at: usize) -> Option<(Kind, bool, usize)> {
        if self.text[at] == b'"' {
            let (end, escaped) =
                string::skip(self.simd, self.text, at + 1, &mut self.is_nonstandard)?;
            return Some((Kind::String, escaped, end));
        }
        let (kind, end) = match self.number(at) {
            Some(end) => (Kind::Number, end),
            None => self.word(at)?,
        };
        Some((kind, false, end))
    }

    #[inline(always)]
    fn word(&mut self, at: usize) -> Option<(Kind, usize)> {
        let (kind, length) = match &self.text[at..] {
            rest if rest.starts_with(b"true") => (Kind::Bool, 4),
            rest if rest.starts_with(b"false") => (Kind::Bool, 5),
            rest if rest.starts_with(b"null") => (Kind::Null, 4),
            rest if rest.starts_with(b"NaN") => (Kind::NotFinite, 3),
            rest if rest.starts_with(b"Infinity") => (Kind::NotFinite, 8),
            rest if rest.starts_with(b"-Infinity") => (Kind::NotFinite, 9),
            _ => return None,
        };
        self.is_nonstandard |= kind == Kind::NotFinite;
        Some((kind, at + length))
    }

    #[inline(always)]
    fn number(&self, mut at: usize) -> Option<usize> {
        at += usize::from(self.text[at] == b'-');
        at = if self.text.get(at) == Some(&b'0') { at + 1 } else { self.digits(at)? };
        if self.text.get(at) == Some(&b'.') {
            at = self.digits(at + 1)?;
        }
        if matches!(self.text.get(at), Some(b'e' | b'E')) {
            let signed = matches!(self.text.get(at + 1), Some(b'+' | b'-'));
            at = self.digits(at + 1 + usize::from(signed))?;
        }
        Some(at)
    }

    #[inline(always)]
    fn digits(&self, start: usize) -> Option<usize> {
        let mut at = start;
        // Eight bytes are tested at once, since the lengths of numbers can't be predicted.
        while let Some(bytes) = self.text.get(at..).and_then(<[u8]>::first_chunk) {
            let values = u64::from_le_bytes(*bytes) ^ u64::from_ne_bytes([b'0'; 8]);
            let above_nine = values | values.wrapping_add(u64::from_ne_bytes([6; 8]));
            let count = (above_nine & u64::from_ne_bytes([0xf0; 8])).trailing_zeros() as usize / 8;
            at += count;
            if count < bytes.len() {
                return (at > start).then_some(at);
            }
        }
        while self.text.get(at).is_some_and(u8::is_ascii_digit) {
            at += 1;
        }
        (at > start).then_some(at)
    }

    #[inline(always)]
    pub(super) fn space(&self, mut at: usize) -> usize {
        while let Some(&byte) = self.text.get(at)
            && byte <= b' '
            && matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
        {
            at += 1;
        }
        at
    }
}
